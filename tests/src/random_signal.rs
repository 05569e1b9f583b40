//! Models of signals with random contents, and readings for them.

use std::borrow::Cow;

use plr_infer::Timing;
use plr_infer::format::filters::{self, LayerFields, Pooling};
use plr_infer::format::signal::{Channel, SignalFields};
use plr_infer::format::sound::{Analysis, SoundFields};
use plr_infer::format::{Fields, FrontEnd};
use plr_train::unstable::{Sample, Values};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::device::pieces;
use crate::random_model::{RandomModel, pixels};

/// The size of the readings that the models are scaled for.
pub const REACH: f32 = 2000.0;

/// A layer of filters, unpacked.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its sizes and shifts.
    pub sizes: LayerFields<'static>,
    /// Each unit's word.
    pub words: Vec<i32>,
    /// The codes, by unit.
    pub codes: Vec<u8>,
}

/// The front end `signal`, unpacked. Change it at will.
#[derive(Clone, Debug)]
pub struct RandomSignal {
    /// The timing, and which features there are. Its slices are not used.
    pub sizes: SignalFields<'static>,
    /// Each channel's scaling and fence.
    pub channels: Vec<(Channel, u8)>,
    /// A centre and a gain for each of the first features.
    pub stretch: Vec<u8>,
    /// The filters.
    pub layers: Vec<Layer>,
    /// How they are pooled.
    pub pooling: Pooling,
}

impl RandomSignal {
    /// A front end that has no features yet.
    pub fn new(channels: usize, window: u32, step: u32) -> Self {
        let channel = |at| {
            let centre = 100.0 * (at % 3) as f32;
            Channel::fit(centre - REACH, centre + REACH, centre, 500.0 + 90.0 * at as f32)
        };
        Self {
            sizes: SignalFields { timing: Timing::new(50.0, window, step), ..Default::default() },
            channels: (0..channels).map(channel).collect(),
            stretch: Vec::new(),
            layers: Vec::new(),
            pooling: Pooling::Mean { shift: 0 },
        }
    }

    /// The shape that tells people's activities apart in 4 kB.
    pub fn activities() -> Self {
        let mut signal = Self::new(6, 128, 64).with_layer([16, 8, 2, 4]).with_layer([40, 5, 2, 2]);
        signal.sizes.lags = 6;
        signal.sizes.pairs = true;
        signal
    }

    /// The spectrum of one channel, as for a machine's vibration.
    pub fn vibration() -> Self {
        let mut signal = Self::new(1, 1024, 512).with_spectrum(128, 64);
        signal.stretch = [128, 16].repeat(64);
        signal
    }

    /// Adds a spectrum with these frames and bands.
    #[must_use]
    pub fn with_spectrum(mut self, frame: u32, bands: u32) -> Self {
        (self.sizes.spectrum_frame, self.sizes.spectrum_bands) = (frame, bands);
        self
    }

    /// Any mixture of features, in any sizes.
    pub fn varied(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let channels = rng.random_range(1..=7);
        let window = rng.random_range([12..60, 60..140, 128..400][seed as usize % 3].clone());
        let mut signal = Self::new(channels, window, 1);
        // Each bit of this turns one kind of feature on.
        let kinds = seed % 31 + 1;
        let mut frames = window;
        let mut strides = 1;
        for _ in 0..(kinds & 1) * rng.random_range(1..=3) {
            let length = rng.random_range(1..=frames.min(9)) as u8;
            let stride = rng.random_range(1..=length.min(3));
            let bits = *[2, 4, 8].choose(&mut rng).expect("a choice");
            signal = signal.with_layer([8 * rng.random_range(1..=5), length, stride, bits]);
            frames = (frames - u32::from(length)) / u32::from(stride) + 1;
            strides *= u32::from(stride);
        }
        let shift = rng.random_range(0..=2);
        signal.pooling = if rng.random() { Pooling::Max } else { Pooling::Mean { shift } };
        let sizes = &mut signal.sizes;
        sizes.timing.step = rng.random_range(1..window * 5 / 4).next_multiple_of(strides);
        sizes.pairs = kinds & 2 != 0 && channels > 1;
        sizes.rotation = sizes.pairs && kinds & 8 == 0;
        if kinds & 4 != 0 && window >= 128 {
            sizes.spectrum_frame = if window >= 256 && rng.random() { 256 } else { 128 };
            sizes.spectrum_bands = 1 << rng.random_range(0..=6);
        }
        if kinds & 8 != 0 {
            sizes.shape_points = rng.random_range(1..=window.min(64));
        }
        if kinds & 16 != 0 || kinds & 9 == 0 && !sizes.pairs && sizes.spectrum_frame == 0 {
            sizes.lags = rng.random_range(1..=window.ilog2().min(6));
        }
        if rng.random() {
            signal.stretch = vec![rng.random_range(90..160), rng.random_range(8..40)];
        }
        signal
    }

    /// Adds a layer of these units, length, stride and bits, whose values spread over a byte.
    #[must_use]
    pub fn with_layer(mut self, [units, length, stride, bits]: [u8; 4]) -> Self {
        let inputs = self.layers.last().map_or(self.channels.len(), |layer| layer.words.len());
        let mut fields = pixels(inputs as u32, length.into(), 1);
        fields.hidden = units.into();
        fields.bits = bits.into();
        let drawn = RandomModel::new(fields, self.layers.len() as u64);
        let sum_shift = drawn.fields.sum_shift as u8;
        let scale_shift = drawn.fields.scale_shift as u8;
        let sizes = LayerFields {
            length,
            stride,
            units,
            bits,
            sum_shift,
            scale_shift,
            ..Default::default()
        };
        self.layers.push(Layer { sizes, words: drawn.units, codes: drawn.codes });
        self
    }

    /// The fields of a model with this front end, 32 hidden units of 2 bits and 6 classes.
    pub fn fields(&self) -> Fields<'static> {
        let filters = self.filter_bytes();
        let channels: Vec<_> =
            self.channels.iter().map(|(channel, _)| channel.to_bytes()).collect();
        let mut section = Vec::new();
        SignalFields {
            channels: &channels,
            stretch: &self.stretch,
            filters: &filters,
            ..self.sizes
        }
        .write(&mut section);
        let mut fields = pixels(0, 0, 0);
        fields.section = section.leak();
        fields.fences = Vec::from_iter(self.channels.iter().map(|&(_, fence)| fence)).leak();
        fields.hidden = 32;
        fields.classes = 6;
        fields.bits = 2;
        fields
    }

    /// The same for sound, whose 20 bands take the place of the channels. Its window has `frames`.
    pub fn sound_fields(&self, halvings: u8, frames: usize) -> Fields<'static> {
        let edges =
            &[2, 4, 6, 8, 10, 13, 16, 19, 23, 27, 31, 36, 41, 47, 54, 61, 69, 78, 88, 99, 105, 112];
        let analysis = Analysis { halvings, hop: 256, edges };
        let window = analysis.span() + (frames - 1) * analysis.stride();
        let timing = Timing::new(16_000.0, window as u32, 4 * analysis.stride() as u32);
        let mut section = Vec::new();
        SoundFields { timing, analysis, filters: &self.filter_bytes() }.write(&mut section);
        let mut fields = self.fields();
        (fields.section, fields.fences) = (section.leak(), &[]);
        fields
    }

    fn filter_bytes(&self) -> Vec<u8> {
        let layers = self.layers.iter().map(|layer| LayerFields {
            words: &layer.words,
            codes: &layer.codes,
            ..layer.sizes
        });
        let mut filters = Vec::new();
        filters::write(&layers.collect::<Vec<_>>(), self.pooling, &mut filters);
        filters
    }

    /// The model file.
    pub fn file(&self) -> Vec<u8> {
        RandomModel::new(self.fields(), 1).file()
    }

    /// The values in a window, and in a step.
    pub fn values(&self) -> [usize; 2] {
        let Timing { window, step, .. } = self.sizes.timing;
        [window, step].map(|readings| readings as usize * self.channels.len())
    }

    /// What a device is given for a recording, in pushes of at most `block` values.
    pub fn pieces<'a, T: Clone>(&self, recording: &'a [T], block: usize) -> Vec<Sample<'a>>
    where
        Cow<'a, [T]>: Into<Values<'a>>,
    {
        pieces(recording, self.values(), block)
    }

    /// A window and `steps` more of tones and noise, of any strength within the training range.
    pub fn recording(&self, steps: usize, seed: u64) -> Vec<f32> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let channels = self.channels.len();
        let pitch = rng.random_range(0.05..1.0);
        let waves: Vec<[f32; 3]> = (0..channels)
            .map(|_| {
                [
                    rng.random_range(0.0..6.3),
                    rng.random_range(-6.0..-1.0),
                    rng.random_range(-0.3..0.3),
                ]
            })
            .collect();
        let [window, step] = self.values();
        let value = |at: usize| {
            let [phase, strength, offset] = waves[at % channels];
            let tone = (pitch * (at / channels) as f32 + phase).sin();
            REACH * (offset + strength.exp2() * (tone + rng.random_range(-0.4..0.4)))
        };
        (0..window + steps * step).map(value).collect()
    }
}

/// Shapes of signals and of sound, as the trainer makes them. Each `round` has six, of all kinds.
pub fn stream_shapes(rounds: std::ops::Range<u64>) -> Vec<Fields<'static>> {
    let mut shapes = Vec::new();
    for round in rounds {
        let mut rng = ChaCha8Rng::seed_from_u64(round);
        let mut signals =
            Vec::from_iter((0..4).map(|at| RandomSignal::varied(7 * (4 * round + at))));
        let bands = 128 >> (round % 6);
        let frame = (2 * bands).max(128);
        let channels = 1 + round as usize % 2;
        signals.push(
            RandomSignal::new(channels, rng.random_range(256..600), 128)
                .with_spectrum(frame, bands),
        );
        for signal in &mut signals {
            let features = FrontEnd::check(&signal.fields()).expect("a valid signal").features();
            signal.stretch = [128, 16].repeat(features);
            shapes.push(signal.fields());
        }
        let units = 8 * rng.random_range(1..=4);
        let mut sound = RandomSignal::new(20, 1, 1).with_layer([units, 3, 1, 4]);
        sound = sound.with_layer([2 * units, 3, 2, 2]);
        sound.pooling = Pooling::Max;
        shapes.push(sound.sound_fields(u8::from(round % 3 == 1), rng.random_range(6..14)));
    }
    shapes
}
