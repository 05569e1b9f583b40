//! Varies clips as speakers, rooms and microphones do. It works on the bands, which is a hundred
//! times cheaper than on the sound.

use std::f32::consts::PI;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::spectrogram::{DECIBEL, Spectrogram, mix};

/// The byte of a band that holds only the rounding of 16-bit samples.
const ROUNDING: f32 = 11.0 * DECIBEL;
/// How far the bands of white noise together lie above a typical one.
const ALL_BANDS: f32 = 16.0 * DECIBEL;
/// The gains, in decibels, that a model is trained to bear.
const GAINS: std::ops::Range<f32> = -24.0..12.0;
/// The frames that stay free between an event and the window's ends.
const MARGIN: f32 = 4.0;
/// The shares of speech that get a room's echo, and that lose a few bands.
const ECHOING: f64 = 0.25;
const MASKED: f64 = 0.3;
/// The length of a [`Jitter`]'s white noise.
pub(super) const HISS_WINDOWS: usize = 8;

/// Makes versions of clips, each `frames` long.
pub(super) struct Jitter {
    pub frames: usize,
    pub bands: usize,
    /// Recordings of background, which are mixed in.
    pub backgrounds: Vec<Spectrogram>,
    /// The bands of white noise, around 0 for the loudness of all together.
    pub hiss: Vec<f32>,
    /// Whether the clips are speech, which a room may echo.
    pub is_speech: bool,
    /// Whether the manner of speaking is varied too, since few speakers were recorded.
    pub adds_speakers: bool,
}

fn around(rng: &mut ChaCha8Rng, reach: f32) -> f32 {
    reach * rng.random_range(-1.0..1.0)
}

impl Jitter {
    /// A version of `clip` in which its event is whole.
    pub fn vary(&self, clip: &Spectrogram, strength: f32, rng: &mut ChaCha8Rng) -> Vec<u8> {
        if strength == 0.0 {
            return clip.bytes.clone();
        }
        let tempo = around(rng, 0.2 * strength).exp();
        let half = clip.event.len() as f32 / tempo / 2.0;
        let slack = (self.frames as f32 / 2.0 - half - MARGIN).max(2.0);
        let middle = self.frames as f32 / 2.0 + around(rng, slack);
        self.render(clip, tempo, middle, strength, rng)
    }

    /// What must never fire: noise, or a window that holds only the start or the end of `clip`.
    pub fn junk(&self, clip: &Spectrogram, rng: &mut ChaCha8Rng) -> Vec<u8> {
        let length = clip.event.len() as f32;
        // A part of a lasting sound is that sound.
        if clip.is_lasting() || rng.random_bool(0.25) {
            let mut levels = vec![0.0; self.frames * self.bands];
            if rng.random_bool(0.9) {
                self.add_noise(&mut levels, rng.random_range(15.0..115.0) * DECIBEL, rng);
            }
            return to_bytes(&levels);
        }
        let outside = length * (0.5 - rng.random_range(0.0..0.5));
        let middle = if rng.random_bool(0.6) { self.frames as f32 + outside } else { -outside };
        self.render(clip, 1.0, middle, 1.0, rng)
    }

    /// `clip` at this tempo, with the middle of its event at the frame `middle`.
    fn render(
        &self,
        clip: &Spectrogram,
        tempo: f32,
        middle: f32,
        strength: f32,
        rng: &mut ChaCha8Rng,
    ) -> Vec<u8> {
        let gain = rng.random_range(GAINS) * strength.min(1.0) * DECIBEL;
        let colour = self.colour(6.0 * strength, rng);
        // A voice's formants move with the length of the throat, the higher ones by more bands.
        let pitch = around(rng, 1.2 * strength);
        let last = (self.bands - 1) as f32;
        let sources: Vec<(usize, f32)> = (0..self.bands)
            .map(|band| (band as f32 + pitch * (0.4 + 0.6 * band as f32 / last)).clamp(0.0, last))
            .map(|source| (source.min(last - 1.0) as usize, source))
            .map(|(below, source)| (below, source - below as f32))
            .collect();
        let (sway, phase) = (around(rng, strength), around(rng, PI));
        // People draw out one syllable and hurry another.
        let (drawl, start) = if self.adds_speakers {
            (around(rng, 2.0 * strength), around(rng, PI))
        } else {
            (0.0, 0.0)
        };

        let mut levels = vec![0.0; self.frames * self.bands];
        let mut between = vec![0.0; self.bands];
        let centre = (clip.event.start + clip.event.end) as f32 / 2.0;
        for (at, out) in levels.chunks_mut(self.bands).enumerate() {
            let warp =
                sway * (phase + at as f32 / 4.0).sin() + drawl * (start + at as f32 / 8.0).sin();
            let time = centre + (at as f32 - middle) * tempo + warp;
            let earlier = time.floor();
            let (Some(first), Some(second)) =
                (clip.frame(earlier as isize), clip.frame(earlier as isize + 1))
            else {
                continue;
            };
            for ((level, &first), &second) in between.iter_mut().zip(first).zip(second) {
                *level =
                    f32::from(first) + (time - earlier) * (f32::from(second) - f32::from(first));
            }
            for ((out, &(below, share)), colour) in out.iter_mut().zip(&sources).zip(&colour) {
                let level = between[below] + share * (between[below + 1] - between[below]);
                *out = level + gain + colour;
            }
        }
        if self.adds_speakers {
            self.vary_delivery(&mut levels, clip.peak + gain, strength, rng);
            if rng.random_bool(MASKED) {
                self.mask_bands(&mut levels, rng);
            }
        }
        if self.is_speech && rng.random_bool(ECHOING) {
            self.add_echo(&mut levels, rng);
        }
        if rng.random_bool(0.6) {
            let below = rng.random_range(15.0..55.0) * DECIBEL;
            self.add_noise(&mut levels, clip.peak + gain - below, rng);
        }
        if rng.random_bool(0.8) {
            mix(&mut levels, self.hiss_from(rng).map(|hiss| hiss + ROUNDING + ALL_BANDS));
        }
        to_bytes(&levels)
    }

    /// A microphone's and a room's gain for each band: a tilt and three ripples.
    fn colour(&self, decibels: f32, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let sizes = [1.0, 0.6, 0.4, 0.3].map(|share| around(rng, share * decibels * DECIBEL));
        let gain = |band: usize| {
            let angle = PI * (band as f32 + 0.5) / self.bands as f32;
            sizes
                .iter()
                .zip(1_u8..)
                .map(|(size, turns)| size * (angle * f32::from(turns)).cos())
                .sum()
        };
        (0..self.bands).map(gain).collect()
    }

    /// Changes the contrast between loud and faint, and lets stress and tone waver along the word.
    fn vary_delivery(&self, levels: &mut [f32], peak: f32, strength: f32, rng: &mut ChaCha8Rng) {
        let (contrast, pivot) = (around(rng, 0.2 * strength), peak - 20.0 * DECIBEL);
        let (tone, stress) = (self.colour(4.0 * strength, rng), around(rng, 4.0 * strength));
        let (pace, phase) = (rng.random_range(0.08..0.3), around(rng, PI));
        for (at, frame) in levels.chunks_mut(self.bands).enumerate() {
            let wave = (phase + pace * at as f32).sin();
            for (level, tone) in frame.iter_mut().zip(&tone) {
                // Digital silence stays silent.
                let change = contrast * (*level - pivot) + wave * (tone + stress * DECIBEL);
                *level += if *level == 0.0 { 0.0 } else { change };
            }
        }
    }

    /// Replaces up to three neighbouring bands by a line between those around them.
    fn mask_bands(&self, levels: &mut [f32], rng: &mut ChaCha8Rng) {
        let width = rng.random_range(2..5);
        let low = rng.random_range(0..self.bands - width);
        for frame in levels.chunks_mut(self.bands) {
            let slope = (frame[low + width] - frame[low]) / width as f32;
            (1..width).for_each(|at| frame[low + at] = frame[low] + slope * at as f32);
        }
    }

    /// A room in which sound dies away by 60 dB in 0.15 to 0.8 seconds.
    fn add_echo(&self, levels: &mut [f32], rng: &mut ChaCha8Rng) {
        let [decay, below] = [1.2..6.0, 5.0..18.0].map(|range| rng.random_range(range) * DECIBEL);
        let mut tail = vec![0.0; self.bands];
        for frame in levels.chunks_mut(self.bands) {
            let direct = frame.to_vec();
            mix(frame, tail.iter().copied());
            tail.iter_mut().for_each(|level| *level -= decay);
            mix(&mut tail, direct.into_iter().map(|level| level - below));
        }
    }

    fn hiss_from(&self, rng: &mut ChaCha8Rng) -> impl Iterator<Item = f32> {
        let first = rng.random_range(0..=self.hiss.len() / self.bands - self.frames);
        self.hiss[first * self.bands..].iter().copied()
    }

    /// Mixes in a recorded background or coloured noise, whose bands together reach `level`.
    fn add_noise(&self, levels: &mut [f32], level: f32, rng: &mut ChaCha8Rng) {
        if let Some(background) = self.backgrounds.choose(rng).filter(|_| rng.random_bool(0.5)) {
            let lift = level - background.peak;
            return mix(levels, background.bytes.iter().map(|&byte| f32::from(byte) + lift));
        }
        let slope = rng.random_range(-30.0..6.0) * DECIBEL / self.bands as f32;
        let mut colour = self.colour(6.0, rng);
        colour
            .iter_mut()
            .zip(0_u8..)
            .for_each(|(gain, band)| *gain += slope * (f32::from(band) - 6.0));
        let colour = colour.repeat(self.frames);
        mix(levels, self.hiss_from(rng).zip(colour).map(|(hiss, colour)| level + hiss + colour));
    }
}

pub(super) fn to_bytes(levels: &[f32]) -> Vec<u8> {
    levels.iter().map(|&level| (level + 0.5) as u8).collect()
}
