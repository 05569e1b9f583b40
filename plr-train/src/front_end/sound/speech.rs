//! Tells spoken words from other sounds.

use std::array::from_fn;

use super::layout::BANDS;
use super::spectrogram::{DECIBEL, Spectrogram};
use super::voice::Voice;
use crate::base::thinning::thinned;

/// The clips of a class that are looked at.
const CLIPS: usize = 15;
/// Words lie about 3 dB from the voice's nearest sound; barks, cries and whistles 5 dB or more.
const FARTHEST: f32 = 4.2 * DECIBEL;
/// In four frames a word's spectrum changes by more than this, and a machine's by less.
const LEAST_CHANGE: f32 = 4.3 * DECIBEL;
/// A knock or a tick has fewer loud frames than this.
const FEWEST_FRAMES: f32 = 7.0;

type Frame = [f32; BANDS];

/// Whether most of these classes, each given by its clips, are words.
pub(super) fn are_words(voice: &Voice, classes: &[Vec<&Spectrogram>]) -> bool {
    let sounds: Vec<Frame> = voice.sounds().map(|frame| shape(&frame)).collect();
    let is_word = |clips: &&Vec<&Spectrogram>| {
        let clips = thinned(clips, CLIPS);
        let votes = clips.iter().filter(|clip| is_word(clip, &sounds, voice.pace));
        2 * votes.count() >= clips.len().max(1)
    };
    3 * classes.iter().filter(is_word).count() >= 2 * classes.len().max(1)
}

fn is_word(clip: &Spectrogram, sounds: &[Frame], pace: f32) -> bool {
    // Two frames together vary less with the pitch's phase.
    let pair = |at: usize| {
        let bytes = &clip.bytes[at * BANDS..];
        centred(from_fn(|band| (f32::from(bytes[band]) + f32::from(bytes[BANDS + band])) / 2.0))
    };
    let loud: Vec<Frame> =
        clip.loud_frames().filter(|at| at + 1 < clip.frames()).map(pair).collect();
    let lag = (4.0 / pace).ceil() as usize;
    if loud.len() as f32 * pace < FEWEST_FRAMES || loud.len() <= lag {
        return false;
    }
    let changes = loud.iter().zip(&loud[lag..]).map(|(a, b)| squared_distance(a, b));
    let change = (changes.sum::<f32>() / (loud.len() - lag) as f32).sqrt();
    let nearest = |frame: &Frame| {
        let shape = shape(frame);
        sounds.iter().map(|sound| squared_distance(sound, &shape)).fold(f32::MAX, f32::min).sqrt()
    };
    let some = thinned(&loud, 12);
    change > LEAST_CHANGE && some.iter().map(nearest).sum::<f32>() < FARTHEST * some.len() as f32
}

fn centred(frame: Frame) -> Frame {
    let mean = frame.iter().sum::<f32>() / BANDS as f32;
    frame.map(|level| level - mean)
}

/// A spectrum without what a microphone and a room decide: its level, its tilt and its faint bands.
fn shape(frame: &Frame) -> Frame {
    let floor = frame.iter().copied().fold(f32::MIN, f32::max) - 35.0 * DECIBEL;
    let frame = centred(frame.map(|level| level.max(floor)));
    let ramp = centred(from_fn(|band| band as f32));
    let along = |other: &Frame| ramp.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
    let tilt = along(&frame) / along(&ramp);
    from_fn(|band| frame[band] - tilt * ramp[band])
}

/// The mean over the bands.
fn squared_distance(first: &Frame, second: &Frame) -> f32 {
    first.iter().zip(second).map(|(a, b)| (a - b) * (a - b)).sum::<f32>() / BANDS as f32
}
