//! Speech that is no keyword, from the made-up voice and from the user's words cut anew.
//!
//! The voice has the variety of real speech. The cuts have its texture, and the user's speakers and
//! microphones, so that a model cannot tell keywords by those.

use std::ops::Range;

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::jitter::to_bytes;
use super::layout::BANDS;
use super::resynthesis::Transcripts;
use super::spectrogram::{DECIBEL, Spectrogram, mix};
use super::voice::Voice;

/// A word of fewer frames than this, played backwards, may well be a keyword.
const REVERSIBLE: f32 = 26.0;

pub(super) struct Negatives {
    pub voice: Voice,
    /// Some of the user's keywords.
    pub words: Vec<Spectrogram>,
    /// The frames in a window.
    pub frames: usize,
    /// The background class that holds real speech, and so this too. Without one, this is junk.
    pub class: Option<usize>,
    pub transcripts: Transcripts,
}

fn frames_in(levels: &[f32]) -> usize {
    levels.len() / BANDS
}

fn levels_of(word: &Spectrogram, frames: Range<usize>, peak: f32) -> Vec<f32> {
    let bytes = &word.bytes[frames.start * BANDS..frames.end * BANDS];
    bytes.iter().map(|&byte| f32::from(byte) + peak - word.peak).collect()
}

fn reversed(levels: &[f32]) -> Vec<f32> {
    levels.chunks(BANDS).rev().flatten().copied().collect()
}

/// Appends `more`, and softens the joint.
fn join(levels: &mut Vec<f32>, more: &[f32]) {
    let joint = levels.len();
    levels.extend(more);
    if joint > 0 && !more.is_empty() {
        for at in joint..joint + BANDS {
            let step = (levels[at] - levels[at - BANDS]) / 3.0;
            levels[at - BANDS] += step;
            levels[at] -= step;
        }
    }
}

/// Lets speech start and die away, as a word does.
fn faded(mut levels: Vec<f32>) -> Vec<f32> {
    let frames = frames_in(&levels);
    for (at, frame) in levels.chunks_mut(BANDS).enumerate() {
        let drop = (8 * 2_usize.saturating_sub(at)).max(4 * (at + 6).saturating_sub(frames));
        frame.iter_mut().for_each(|level| *level -= drop as f32 * DECIBEL);
    }
    levels
}

impl Negatives {
    fn word(&self, rng: &mut ChaCha8Rng) -> &Spectrogram {
        self.words.choose(rng).expect("some keywords")
    }

    /// A number of frames, from a range in frames of 16 ms.
    fn length(&self, usual: Range<f32>, rng: &mut ChaCha8Rng) -> usize {
        (rng.random_range(usual) / self.voice.pace).ceil() as usize
    }

    /// So many frames of running speech by the voice alone.
    pub fn talk(&self, frames: usize, rng: &mut ChaCha8Rng) -> Spectrogram {
        let like = self.word(rng);
        in_room(like, &self.voice.speak(frames, like.peak, rng), 0, frames, 0..frames)
    }

    /// A clip of any kind, somewhat longer than a window.
    pub fn clip(&self, rng: &mut ChaCha8Rng) -> Spectrogram {
        let (like, frames) = (self.word(rng), self.frames * 5 / 4 + 2);
        let alone = |levels: &[f32]| {
            let length = frames_in(levels);
            in_room(like, levels, frames / 2, frames + length, frames / 2..frames / 2 + length)
        };
        match rng.random_range(0..100) {
            0..45 => self.talk(frames, rng),
            45..57 => alone(&faded(self.voice.speak(self.length(12.0..50.0, rng), like.peak, rng))),
            57..70 => in_room(like, &self.shuffled(frames, like.peak, rng), 0, frames, 0..frames),
            70..82 => {
                let (part, _) = part_of(like, rng);
                let mut levels = self.voice.speak(frames / 2, like.peak, rng);
                join(&mut levels, &part);
                let event = frames / 2..frames_in(&levels);
                join(&mut levels, &self.voice.speak(frames / 2, like.peak, rng));
                in_room(like, &levels, 0, frames_in(&levels), event)
            }
            82..92 => {
                let (part, is_start) = part_of(like, rng);
                let rest = self.voice.speak(self.length(8.0..28.0, rng), like.peak, rng);
                let (mut first, second) = if is_start { (part, rest) } else { (rest, part) };
                join(&mut first, &second);
                alone(&faded(first))
            }
            92..95 if like.event.len() as f32 * self.voice.pace >= REVERSIBLE => {
                alone(&reversed(&levels_of(like, like.event.clone(), like.peak)))
            }
            _ => alone(&faded(self.shuffled(self.length(20.0..50.0, rng), like.peak, rng))),
        }
    }

    /// Short cuts of the words in a new order, half of them backwards.
    fn shuffled(&self, frames: usize, peak: f32, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let mut levels = Vec::new();
        while frames_in(&levels) < frames {
            let word = self.word(rng);
            let length = self.length(4.0..12.0, rng).min(word.event.len().div_ceil(3));
            let start = rng.random_range(word.event.start..=word.event.end - length);
            let cut = levels_of(word, start..start + length, peak);
            join(&mut levels, &if rng.random() { reversed(&cut) } else { cut });
        }
        levels.truncate(frames * BANDS);
        levels
    }

    /// `word` with other speech behind or beside it, so that speech alone rules out no keyword.
    pub fn in_company(&self, word: &Spectrogram, rng: &mut ChaCha8Rng) -> Spectrogram {
        let (frames, pause) = (word.frames(), self.length(4.0..14.0, rng));
        let (span, below) = match rng.random_range(0..4) {
            0 => (0..word.event.start.saturating_sub(pause), 0.0..10.0),
            1 => ((word.event.end + pause).min(frames)..frames, 0.0..10.0),
            _ => (0..frames, 14.0..30.0),
        };
        let peak = word.peak - rng.random_range(below) * DECIBEL;
        let mut levels = levels_of(word, 0..frames, word.peak);
        mix(&mut levels[span.start * BANDS..], self.voice.speak(span.len(), peak, rng).into_iter());
        Spectrogram { bytes: to_bytes(&levels), event: word.event.clone(), ..*word }
    }
}

/// The start or the end of `word`, up to a little over half of it, and whether it is the start.
fn part_of(word: &Spectrogram, rng: &mut ChaCha8Rng) -> (Vec<f32>, bool) {
    let Range { start, end } = word.event;
    let length = (word.event.len() as f32 * rng.random_range(0.3..0.6)).ceil() as usize;
    let is_start = rng.random();
    let frames = if is_start { start..start + length } else { end - length..end };
    (levels_of(word, frames, word.peak), is_start)
}

/// So many `frames` of the quiet around the word `like`, with `speech` from the frame `start` on.
fn in_room(
    like: &Spectrogram,
    speech: &[f32],
    start: usize,
    frames: usize,
    event: Range<usize>,
) -> Spectrogram {
    let quiet = |at: isize| {
        let frame = like.frame(-1 - at).or_else(|| like.frame(like.frames() as isize + at));
        frame.filter(|_| !like.is_lasting()).unwrap_or(&[0; BANDS])
    };
    let mut levels = Vec::with_capacity(frames * BANDS);
    (0..frames as isize).for_each(|at| levels.extend(quiet(at).iter().map(|&x| f32::from(x))));
    mix(&mut levels[start * BANDS..], speech.iter().copied());
    Spectrogram { bands: BANDS, bytes: to_bytes(&levels), event, peak: like.peak }
}
