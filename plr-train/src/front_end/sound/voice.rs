//! A made-up voice: a Markov chain over the bands of speech, which `scripts/fit-voice` fitted to
//! LibriSpeech (Panayotov, Chen, Povey and Khudanpur; CC BY 4.0). That script gives the file's layout.

use std::array::from_fn;
use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::{BANDS, SoundLayout};
use super::spectrogram::DECIBEL;

/// How far a speaker's loudest frames, with their bands together, lie above the mean band.
const CREST: f32 = 30.0 * DECIBEL;
/// A state lasts two frames, and fades into its neighbours.
const FADES: [f32; STATE_FRAMES] = [0.25, 0.75, 0.75, 0.25];
pub(super) const STATE_FRAMES: usize = 4;
const TEXTURE_FRAMES: usize = 1 << 14;

pub(super) type Frame = [f32; BANDS];

struct Chain {
    /// The mean of the speakers' spectra, and a factor of their covariance.
    spectrum: Frame,
    spread: [Frame; BANDS],
    states: Vec<[Frame; STATE_FRAMES]>,
    /// Where each state's successors start.
    starts: Vec<usize>,
    successors: Vec<usize>,
    /// A long draw of what the states' means leave out.
    texture: Vec<Frame>,
}

static CHAIN: LazyLock<Chain> = LazyLock::new(|| Chain::read(include_bytes!("voice.bin")));

fn take<const N: usize>(file: &mut &[u8]) -> [u8; N] {
    *file.split_off(..N).and_then(<[u8]>::first_chunk).expect("the embedded file is whole")
}

fn times(matrix: &[Frame; BANDS], vector: &Frame) -> Frame {
    matrix.each_ref().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum())
}

/// Nearly normal values: each is the sum of three uniform ones.
fn normal(rng: &mut ChaCha8Rng) -> Frame {
    from_fn(|_| (0..3).map(|_| rng.random_range(-1.0..1.0_f32)).sum())
}

impl Chain {
    fn read(mut file: &[u8]) -> Self {
        let file = &mut file;
        let count = u32::from_le_bytes(take(file)) as usize;
        let mut floats = || from_fn(|_| f32::from_le_bytes(take(file)));
        let spectrum = floats();
        let [spread, decay, fresh] = from_fn(|_| from_fn(|_| floats()));
        let mut bytes = || take(file).map(|byte| f32::from(byte.cast_signed()));
        let states = (0..count).map(|_| from_fn(|_| bytes())).collect();
        let starts: Vec<_> = (0..=count).map(|_| u32::from_le_bytes(take(file)) as usize).collect();
        let successors =
            (0..starts[count]).map(|_| u16::from_le_bytes(take(file)).into()).collect();

        let (mut rng, mut last) = (ChaCha8Rng::seed_from_u64(0), [0.0; BANDS]);
        let next = |_| {
            let (kept, added) = (times(&decay, &last), times(&fresh, &normal(&mut rng)));
            last = from_fn(|band| kept[band] + added[band]);
            last
        };
        let texture = (0..TEXTURE_FRAMES).map(next).collect();
        Self { spectrum, spread, states, starts, successors, texture }
    }

    /// Two frames for each of `states` but the last, with `spectrum` added to them.
    fn say(&self, states: &[usize], spectrum: &Frame, rng: &mut ChaCha8Rng) -> Vec<Frame> {
        let first = rng.random_range(0..TEXTURE_FRAMES);
        let frame = |at: usize| {
            let (earlier, later) = (&self.states[states[at / 2]], &self.states[states[at / 2 + 1]]);
            let (fading, rising) = (2 + at % 2, at % 2);
            let mut frame = self.texture[(first + at) % TEXTURE_FRAMES];
            for band in 0..BANDS {
                frame[band] += spectrum[band]
                    + FADES[fading] * earlier[fading][band]
                    + FADES[rising] * later[rising][band];
            }
            frame
        };
        (0..2 * (states.len() - 1)).map(frame).collect()
    }

    /// At least so many frames of one speaker, whose mean band lies at `level`.
    fn speak(&self, frames: usize, level: f32, rng: &mut ChaCha8Rng) -> Vec<Frame> {
        let own = times(&self.spread, &normal(rng));
        let mut choices = &self.successors[..];
        let next = |_| {
            let state = *choices.choose(rng).expect("a state that occurs has a successor");
            choices = &self.successors[self.starts[state]..self.starts[state + 1]];
            state
        };
        let states = Vec::from_iter((0..=frames.div_ceil(2)).map(next));
        self.say(&states, &from_fn(|band| level + self.spectrum[band] + own[band]), rng)
    }
}

/// The voice as a model's bands and frames hear it.
pub(super) struct Voice {
    /// For each of the model's bands, the chain's band below it and the share of the next one.
    places: [(usize, f32); BANDS],
    /// The chain's frames in one of the model's.
    pub pace: f32,
}

impl Voice {
    pub fn new(layout: &SoundLayout) -> Self {
        let places = layout.places_among_usual_bands().map(|place| {
            let below = (place as usize).min(BANDS - 2);
            (below, place - below as f32)
        });
        Self { places, pace: layout.usual_frames_in_a_hop() }
    }

    fn heard(&self, frame: &Frame) -> Frame {
        let mut heard = [0.0; BANDS];
        for (level, &(below, share)) in heard.iter_mut().zip(&self.places) {
            *level = frame[below] + share * (frame[below + 1] - frame[below]);
        }
        heard
    }

    /// The levels of so many frames of running speech, whose loudest reach about `peak`.
    pub fn speak(&self, frames: usize, peak: f32, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let own = |frame: usize| (frame as f32 * self.pace) as usize;
        let speech = CHAIN.speak(own(frames) + 1, peak - CREST, rng);
        Vec::from_iter((0..frames).map(|frame| self.heard(&speech[own(frame)]))).into_flattened()
    }

    /// The mean spectrum of a speaker whose loudest frames reach about `peak`.
    pub fn spectrum(&self, peak: f32) -> Frame {
        self.heard(&CHAIN.spectrum).map(|level| level + peak - CREST)
    }

    /// The frames of each state, less the speaker's spectrum.
    pub fn states(&self) -> impl Iterator<Item = [Frame; STATE_FRAMES]> {
        CHAIN.states.iter().map(|state| state.each_ref().map(|frame| self.heard(frame)))
    }

    /// Two frames for each of `states` but the last, less the speaker's spectrum.
    pub fn say(&self, states: &[usize], rng: &mut ChaCha8Rng) -> Vec<Frame> {
        CHAIN.say(states, &[0.0; BANDS], rng).iter().map(|frame| self.heard(frame)).collect()
    }

    /// The spectra of all the voice's sounds that are not faint.
    pub fn sounds(&self) -> impl Iterator<Item = Frame> {
        let middle =
            |state: &[Frame; STATE_FRAMES]| from_fn(|band| (state[1][band] + state[2][band]) / 2.0);
        let is_loud = |frame: &Frame| frame.iter().sum::<f32>() > -2.5 * DECIBEL * BANDS as f32;
        let loud = CHAIN.states.iter().map(middle).filter(is_loud);
        loud.map(|frame| self.heard(&from_fn(|band| frame[band] + CHAIN.spectrum[band])))
    }
}
