//! Fits a signal's front end: each channel's scale, the filters, and each feature's stretch.

use plr_infer::format::signal::{Channel, SignalFields};
use plr_infer::format::{FrontEnd, Readings};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::copies::Copies;
use super::jitter::Jitter;
use super::junk::Junk;
use super::layout::SignalLayout;
use super::section::SignalSection;
use super::spread::{DEVIATIONS, Spread};
use crate::base::error::Error;
use crate::base::signal_features::SignalFeatures;
use crate::base::thinning::thinned;
use crate::data::set::schema::Schema;
use crate::data::set::windows::Window;
use crate::front_end::filters::training::{TrainingSet, train};
use crate::front_end::traits::{Fitting, Section, least_change};

/// A feature that hardly varies in training is stretched no more than this, in sixteenths.
const MOST_GAIN: f32 = 128.0;
/// For anomalies it is stretched less, so that a fault or a new normal far away does not saturate it.
const MOST_GAIN_FOR_ANOMALIES: f32 = 32.0;
/// Stretches are fitted to this many windows.
const STRETCH_WINDOWS: usize = 600;
/// The final filters see each window this often, within bounds on their multiplications.
const PASSES: usize = 40;
const PRODUCTS: (f32, f32) = (4e9, 4e10);
const FEWEST_VISITS: usize = 4000;
const HEAD_UNITS: usize = 64;

/// The windows that a front end may learn from.
pub(super) struct TrainingWindows<'a> {
    pub windows: &'a [Window<'a, f32>],
    pub labels: &'a [usize],
    pub classes: usize,
    pub schema: &'a Schema,
}

struct Fitter<'a> {
    source: &'a TrainingWindows<'a>,
    how: &'a Fitting,
    copies: Copies,
    channels: Vec<[u8; 4]>,
    fences: Vec<u8>,
}

pub(super) fn fit(
    layout: &SignalLayout,
    source: &TrainingWindows<'_>,
    how: &Fitting,
) -> Result<SignalSection, Error> {
    let scale = |spread: Spread| {
        let Spread { mut low, mut high, mean, deviation } = spread;
        if how.for_anomalies && low == high {
            (low, high) = (low - least_change(mean), high + least_change(mean));
        }
        let (channel, fence) = Channel::fit(low, high, mean, DEVIATIONS * deviation);
        (channel.to_bytes(), fence)
    };
    let (channels, fences) = Spread::of_channels(source.windows).into_iter().map(scale).unzip();
    let jitter = Jitter::new(source.schema, layout.cut.channels, layout.cut.step);
    let copies = Copies { jitter, junk: Junk::new(source.windows, source.labels) };
    let fitter = Fitter { source, how, copies, channels, fences };
    let filters = match layout.features.filters {
        Some(_) => fitter.filters(layout)?,
        None => Vec::new(),
    };
    let section = fitter.stretched(layout, &filters);
    Ok(section.with_copies(fitter.copies, how.jitter > 0.0))
}

impl Fitter<'_> {
    fn section(&self, layout: &SignalLayout, stretch: &[u8], filters: &[u8]) -> SignalSection {
        let fields = SignalFields { channels: &self.channels, stretch, filters, ..layout.fields() };
        SignalSection::new(&fields, self.fences.clone())
    }

    fn jittered(&self, place: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let window = self.source.windows[place];
        let mut readings = vec![0.0; window.values().len()];
        self.copies.jittered(window, self.how.jitter, rng, &mut readings);
        readings
    }

    /// The section in which all features have the same spread, since the solver scales them alike.
    fn stretched(&self, layout: &SignalLayout, filters: &[u8]) -> SignalSection {
        let plain = self.section(layout, &[], filters);
        let input = plain.input();
        let mut work = vec![0; input.workspace_words()];
        let mut rng = ChaCha8Rng::seed_from_u64(self.how.seed);
        let places: Vec<usize> = (0..self.source.windows.len()).collect();
        let mut sixteenths = Vec::new();
        for &place in thinned(&places, STRETCH_WINDOWS).iter().cycle().take(STRETCH_WINDOWS) {
            let readings = self.jittered(place, &mut rng);
            let mut keep = |value: i32| sixteenths.push(value as f32);
            (input.unstretched(Readings::Floats(&readings), &mut work, &mut keep))
                .expect("a window that suits the front end");
        }
        let most_gain = if self.how.for_anomalies { MOST_GAIN_FOR_ANOMALIES } else { MOST_GAIN };
        let stretch = |feature: usize| {
            let spread = Spread::of(sixteenths[feature..].iter().step_by(layout.count()).copied());
            let gain = 256.0 * 128.0 / (DEVIATIONS * spread.deviation);
            [(spread.mean / 16.0).round() as u8, gain.clamp(1.0, most_gain).round() as u8]
        };
        let stretches: Vec<u8> = (0..layout.stretched()).flat_map(stretch).collect();
        self.section(layout, &stretches, filters)
    }

    /// The place of each window, as often as filters draw it. With balance, every class is drawn
    /// about equally often.
    fn drawn_places(&self) -> Vec<usize> {
        let labels = self.source.labels;
        let mut sizes = vec![0; self.source.classes];
        labels.iter().for_each(|&label| sizes[label] += 1);
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let times =
            |place: usize| if self.how.balance { largest / sizes[labels[place]] } else { 1 };
        (0..labels.len()).flat_map(|place| std::iter::repeat_n(place, times(place))).collect()
    }

    /// The bytes of filters that are trained beside the layout's other features.
    fn filters(&self, layout: &SignalLayout) -> Result<Vec<u8>, Error> {
        let others = layout.with(SignalFeatures { filters: None, ..layout.features });
        let section = (others.count() > 0).then(|| self.stretched(&others, &[]));
        let input: Option<FrontEnd<'_>> = section.as_ref().map(SignalSection::input);
        let channels: Vec<Channel> =
            self.channels.iter().copied().map(Channel::from_bytes).collect();
        let places = self.drawn_places();
        let draw = |at: usize, rng: &mut ChaCha8Rng, out: &mut [u8]| {
            let readings = self.jittered(places[at], rng);
            let (frames, beside) = out.split_at_mut(readings.len());
            for ((byte, &value), channel) in
                frames.iter_mut().zip(&readings).zip(channels.iter().cycle())
            {
                *byte = channel.byte_of(value);
            }
            if let Some(input) = &input {
                let mut work = vec![0; input.workspace_words()];
                let features = input.of_window(Readings::Floats(&readings), &mut work);
                beside.copy_from_slice(features.expect("a window that suits the front end").0);
            }
        };
        let design = layout.design();
        // Jitter and the other features take about as long as a hundred products a value.
        let products = (design.products() + 100 * design.channels * design.frames) as f32;
        let wanted = (PASSES * self.source.windows.len()) as f32;
        let visits = wanted.clamp(PRODUCTS.0 / products, PRODUCTS.1 / products).min(10.0 * wanted);
        let training_set = TrainingSet {
            labels: &Vec::from_iter(places.iter().map(|&place| self.source.labels[place])),
            is_negative: &[],
            classes: self.source.classes,
            beside: section.as_ref().map_or(0, Section::features),
            hidden: HEAD_UNITS,
            visits: ((self.how.effort * visits) as usize).max(FEWEST_VISITS),
            seed: self.how.seed,
            draw: &draw,
        };
        Ok(design.bytes(&train(&design, &training_set)?))
    }
}
