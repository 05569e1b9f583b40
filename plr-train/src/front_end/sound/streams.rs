//! The features of long sound, a step at a time, as a device would make them.

use plr_infer::format::FrontEnd;
use rand_chacha::ChaCha8Rng;

use super::augmentation::AugmentationData;
use super::jitter::{HISS_WINDOWS, Jitter};
use super::spectrogram::Spectrogram;
use super::spectrograms::spectrogram;
use crate::front_end::traits::Streamer;

pub(super) struct SoundStreamer<'a> {
    input: FrontEnd<'a>,
    fitted: &'a AugmentationData,
    /// Varies a whole stream at once.
    jitter: Jitter,
}

impl<'a> SoundStreamer<'a> {
    pub fn new(input: FrontEnd<'a>, fitted: &'a AugmentationData) -> Self {
        let jitter = Jitter {
            frames: (HISS_WINDOWS - 1) * fitted.jitter.frames,
            backgrounds: Vec::new(),
            hiss: fitted.jitter.hiss.clone(),
            ..fitted.jitter
        };
        Self { input, fitted, jitter }
    }

    fn features(&self, bands: &[u8]) -> Vec<u8> {
        let FrontEnd::Sound(sound) = self.input else { unreachable!("the section is of sound") };
        let mut work = vec![0; self.input.workspace_words()];
        let (mut all, mut one) = (Vec::new(), vec![0; self.input.features()]);
        (sound.stream_bands(bands, &mut work, &mut one, &mut |one| all.extend_from_slice(one)))
            .expect("the workspace that it asks for");
        all
    }
}

impl Streamer for SoundStreamer<'_> {
    fn recorded(&self, sound: &[i16]) -> Vec<u8> {
        self.features(&spectrogram(&self.fitted.spectrograms.layout.analysis(), sound).bytes)
    }

    fn can_speak(&self) -> bool {
        self.fitted.negatives.is_some()
    }

    fn speech_class(&self) -> Option<usize> {
        self.fitted.negatives.as_ref()?.class
    }

    fn made_up(&self, near_misses: bool, rng: &mut ChaCha8Rng) -> Vec<u8> {
        let Some(negatives) = &self.fitted.negatives else { return Vec::new() };
        let Jitter { frames, bands, .. } = self.jitter;
        let speech = if near_misses {
            let mut bytes = Vec::new();
            while bytes.len() < frames * bands {
                bytes.extend(negatives.clip(rng).bytes);
            }
            Spectrogram::new(bytes, bands)
        } else {
            negatives.talk(frames * 5 / 4, rng)
        };
        self.features(&self.jitter.vary(&speech, 1.0, rng))
    }
}
