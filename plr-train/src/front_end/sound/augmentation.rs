//! What only a section that was just fitted knows: how to make more clips.

use std::sync::Arc;

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::jitter::Jitter;
use super::negatives::Negatives;
use super::spectrogram::Spectrogram;
use super::spectrograms::Spectrograms;

/// The share of keywords that are heard in the company of other speech.
const IN_COMPANY: f64 = 0.15;
/// The share of keywords that the made-up voice says again.
const RESYNTHESIZED: f64 = 0.5;
/// The share of junk that is made-up speech, where that is junk.
const SPOKEN_JUNK: f64 = 0.6;

pub(super) struct AugmentationData {
    pub spectrograms: Arc<Spectrograms>,
    pub jitter: Jitter,
    /// Speech that is no keyword, if the classes are words.
    pub negatives: Option<Negatives>,
}

impl AugmentationData {
    /// The bands of a version of `clip`.
    pub fn vary(&self, clip: &Spectrogram, strength: f32, rng: &mut ChaCha8Rng) -> Vec<u8> {
        let Some(negatives) = &self.negatives else { return self.jitter.vary(clip, strength, rng) };
        let said = rng
            .random_bool(RESYNTHESIZED)
            .then(|| negatives.transcripts.say(clip, &negatives.voice, rng))
            .flatten();
        let clip = said.as_ref().unwrap_or(clip);
        if !clip.is_lasting() && rng.random_bool(IN_COMPANY) {
            return self.jitter.vary(&negatives.in_company(clip, rng), strength, rng);
        }
        self.jitter.vary(clip, strength, rng)
    }

    /// The bands of something that must never fire.
    pub fn junk(&self, like: &Spectrogram, rng: &mut ChaCha8Rng) -> Vec<u8> {
        match &self.negatives {
            Some(negatives) if negatives.class.is_none() && rng.random_bool(SPOKEN_JUNK) => {
                self.jitter.vary(&negatives.clip(rng), 1.0, rng)
            }
            _ => self.jitter.junk(like, rng),
        }
    }
}
