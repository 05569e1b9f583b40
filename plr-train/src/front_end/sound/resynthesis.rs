//! Keywords said again by the made-up voice. That gives them the sounds of other speakers, and keeps
//! a model from taking all that is not made up for a keyword.

use std::array::from_fn;
use std::collections::HashMap;
use std::ops::Range;

use faer::{Accum, Mat};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::layout::BANDS;
use super::spectrogram::Spectrogram;
use super::voice::{Frame, STATE_FRAMES, Voice};
use crate::solver::linalg::multiply;

/// The frames on either side of a word, over which the voice fades in and out.
const MARGIN: usize = 3;
/// Each moment of a word may be said as any of so many states.
const NEAREST: usize = 6;
/// The speaker's spectrum and the states are found in turn, so many times.
const ROUNDS: usize = 3;
/// The voice's share of a version. The rest is the clip.
const SHARES: Range<f32> = 0.5..1.0;

/// A word as states of the voice.
struct Transcript {
    frames: Range<usize>,
    /// What the speaker and the microphone add to the states.
    spectrum: Frame,
    /// The nearest states at every second frame.
    states: Vec<[usize; NEAREST]>,
}

impl Transcript {
    /// `all` has a column for each state, whose squared lengths are `norms`.
    fn new(word: &Spectrogram, voice: &Voice, all: &Mat<f32>, norms: &[f32]) -> Self {
        let frames =
            word.event.start.saturating_sub(MARGIN)..word.frames().min(word.event.end + MARGIN);
        let moments = frames.len().div_ceil(2) + 1;
        let (mut spectrum, mut states) = (voice.spectrum(word.peak), Vec::new());
        let mut products = Mat::zeros(norms.len(), moments);
        for round in 1..=ROUNDS {
            let own = Mat::from_fn(all.nrows(), moments, |row, moment| {
                let frame = (2 * moment + row / BANDS).saturating_sub(2).min(frames.len() - 1);
                f32::from(word.bytes[(frames.start + frame) * BANDS + row % BANDS])
                    - spectrum[row % BANDS]
            });
            multiply(products.as_mut(), Accum::Replace, all.transpose(), own.as_ref(), -2.0);
            states = (0..moments).map(|at| nearest(norms, products.col_as_slice(at))).collect();
            if round == ROUNDS {
                break;
            }
            for (moment, near) in states.iter().enumerate() {
                for (level, row) in spectrum.iter_mut().zip(BANDS..) {
                    let said = near.iter().map(|&state| all[(row, state)]).sum::<f32>();
                    *level += (own[(row, moment)] - said / NEAREST as f32) / moments as f32;
                }
            }
        }
        Self { frames, spectrum, states }
    }
}

/// The places of the least sums of `norms` and `products`.
fn nearest(norms: &[f32], products: &[f32]) -> [usize; NEAREST] {
    let mut least = [(f32::MAX, 0); NEAREST];
    for (place, (norm, product)) in norms.iter().zip(products).enumerate() {
        if norm + product < least[NEAREST - 1].0 {
            least[NEAREST - 1] = (norm + product, place);
            least.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    least.map(|(_, place)| place)
}

/// Some words' transcripts, by the address of their bands, which `Spectrograms` keeps in place.
pub(super) struct Transcripts(HashMap<usize, Transcript>);

impl Transcripts {
    pub fn new(words: &[&Spectrogram], voice: &Voice) -> Self {
        let states = Vec::from_iter(voice.states());
        let level = |row: usize, state: usize| states[state][row / BANDS][row % BANDS];
        let all = Mat::from_fn(STATE_FRAMES * BANDS, states.len(), level);
        let norms = Vec::from_iter(all.col_iter().map(|state| state.squared_norm_l2()));
        let entry = |word: &&Spectrogram| {
            (word.bytes.as_ptr().addr(), Transcript::new(word, voice, &all, &norms))
        };
        Self(words.par_iter().map(entry).collect())
    }

    /// A new version of `word`, if it is one of those that were transcribed.
    pub fn say(
        &self,
        word: &Spectrogram,
        voice: &Voice,
        rng: &mut ChaCha8Rng,
    ) -> Option<Spectrogram> {
        let Transcript { frames, spectrum, states } = self.0.get(&word.bytes.as_ptr().addr())?;
        let states = Vec::from_iter(states.iter().filter_map(|near| near.choose(rng).copied()));
        let (said, share) = (voice.say(&states, rng), rng.random_range(SHARES));
        let mut version = word.clone();
        let own = version.bytes[frames.start * BANDS..frames.end * BANDS].chunks_mut(BANDS);
        for (at, (bytes, said)) in own.zip(said).enumerate() {
            let share = share * ((at + 1).min(frames.len() - at) as f32 / MARGIN as f32).min(1.0);
            let said: Frame = from_fn(|band| said[band] + spectrum[band]);
            for (byte, said) in bytes.iter_mut().zip(said) {
                *byte = (f32::from(*byte) + share * (said - f32::from(*byte)) + 0.5) as u8;
            }
        }
        Some(version)
    }
}
