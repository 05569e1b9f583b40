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
const FADES: [f32; 4] = [0.25, 0.75, 0.75, 0.25];
const TEXTURE_FRAMES: usize = 1 << 14;

type Frame = [f32; BANDS];

struct Chain {
    /// The mean of the speakers' spectra, and a factor of their covariance.
    spectrum: Frame,
    spread: [Frame; BANDS],
    states: Vec<[Frame; 4]>,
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

    /// So many frames of one speaker, whose mean band lies at `level`.
    fn speak(&self, frames: usize, level: f32, rng: &mut ChaCha8Rng) -> Vec<Frame> {
        let own = times(&self.spread, &normal(rng));
        let first = rng.random_range(0..TEXTURE_FRAMES);
        let frame = |at: usize| {
            let texture = &self.texture[(first + at) % TEXTURE_FRAMES];
            from_fn(|band| level + self.spectrum[band] + own[band] + texture[band])
        };
        let mut speech: Vec<Frame> = (0..frames + 6).map(frame).collect();
        let mut choices = &self.successors[..];
        for at in (0..frames + 2).step_by(2) {
            let state = *choices.choose(rng).expect("a state that occurs has a successor");
            for ((out, mean), fade) in speech[at..].iter_mut().zip(&self.states[state]).zip(FADES) {
                out.iter_mut().zip(mean).for_each(|(out, mean)| *out += fade * mean);
            }
            choices = &self.successors[self.starts[state]..self.starts[state + 1]];
        }
        // The frames at either end lack a state's share.
        speech[2..][..frames].to_vec()
    }
}

/// The voice as a model's bands and frames hear it.
pub(super) struct Voice {
    /// Where each of the model's bands lies among the chain's.
    places: Frame,
    /// The chain's frames in one of the model's.
    pub pace: f32,
}

impl Voice {
    pub fn new(layout: &SoundLayout) -> Self {
        Self { places: layout.places_among_usual_bands(), pace: layout.usual_frames_in_a_hop() }
    }

    fn heard(&self, frame: &Frame) -> Frame {
        self.places.map(|place| {
            let below = (place as usize).min(BANDS - 2);
            frame[below] + (place - below as f32) * (frame[below + 1] - frame[below])
        })
    }

    /// The levels of so many frames of running speech, whose loudest reach about `peak`.
    pub fn speak(&self, frames: usize, peak: f32, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let own = |frame: usize| (frame as f32 * self.pace) as usize;
        let speech = CHAIN.speak(own(frames) + 1, peak - CREST, rng);
        (0..frames).flat_map(|frame| self.heard(&speech[own(frame)])).collect()
    }

    /// The spectra of all the voice's sounds that are not faint.
    pub fn sounds(&self) -> impl Iterator<Item = Frame> {
        let middle = |state: &[Frame; 4]| from_fn(|band| (state[1][band] + state[2][band]) / 2.0);
        let is_loud = |frame: &Frame| frame.iter().sum::<f32>() > -2.5 * DECIBEL * BANDS as f32;
        let loud = CHAIN.states.iter().map(middle).filter(is_loud);
        loud.map(|frame| self.heard(&from_fn(|band| frame[band] + CHAIN.spectrum[band])))
    }
}
