//! Tells spoken words from other sounds.

use std::array::from_fn;

use super::layout::BANDS;
use super::spectrogram::{DECIBEL, Spectrogram};
use super::voice::{Frame, Voice};
use crate::base::thinning::thinned;

/// The clips of a class that are looked at.
const CLIPS: usize = 15;
/// Words lie about 3 dB from the voice's nearest sound; barks, cries and whistles 5 dB or more.
const FARTHEST: f32 = 4.2 * DECIBEL;
/// In four frames a word's spectrum changes by more than this, and a machine's by less.
const LEAST_CHANGE: f32 = 4.3 * DECIBEL;
/// A knock or a tick has fewer loud frames than this.
const FEWEST_FRAMES: f32 = 7.0;
/// A background class holds talk if this share of its clips is speech, and this share fills the window.
const TALKATIVE: f32 = 0.25;

/// The speech in a data set whose events are words.
pub(super) struct Speech<'a> {
    /// The classes that fire.
    pub events: usize,
    /// The clips of those of them that are words.
    pub words: Vec<&'a Spectrogram>,
    /// The background class with the most running speech, if any has much.
    pub background: Option<usize>,
}

impl<'a> Speech<'a> {
    /// Gives `None` unless two thirds of the events are words. Each class is given by its clips.
    pub fn find(
        voice: &Voice,
        classes: &[Vec<&'a Spectrogram>],
        is_background: &[bool],
    ) -> Option<Self> {
        let shares = spoken_shares(voice, classes);
        let present = (0..classes.len()).filter(|&class| !classes[class].is_empty());
        let (mut backgrounds, mut words): (Vec<_>, Vec<_>) =
            present.partition(|&class| is_background[class]);
        let events = words.len();
        words.retain(|&class| shares[class] >= 0.5);
        // Made-up talk would swamp a class of single words, which would then take in keywords too.
        let runs_on = |clips: &[&Spectrogram]| {
            clips.iter().filter(|clip| clip.is_lasting()).count() as f32
                >= TALKATIVE * clips.len() as f32
        };
        backgrounds.retain(|&class| shares[class] >= TALKATIVE && runs_on(&classes[class]));
        let amount = |class: &usize| (shares[*class] * classes[*class].len() as f32) as usize;
        (3 * words.len() >= 2 * events.max(1)).then(|| Self {
            events,
            words: words.iter().flat_map(|&class| &classes[class]).copied().collect(),
            background: backgrounds.into_iter().max_by_key(amount),
        })
    }
}

/// The share of each class's clips that hold speech.
fn spoken_shares(voice: &Voice, classes: &[Vec<&Spectrogram>]) -> Vec<f32> {
    let sounds: Vec<Frame> = voice.sounds().map(|frame| shape(&frame)).collect();
    let share = |clips: &Vec<&Spectrogram>| {
        let clips = thinned(clips, CLIPS);
        let votes = clips.iter().filter(|clip| is_word(clip, &sounds, voice.pace));
        votes.count() as f32 / clips.len().max(1) as f32
    };
    classes.iter().map(share).collect()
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
