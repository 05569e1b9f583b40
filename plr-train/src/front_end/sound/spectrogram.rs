//! Bands over time, and the arithmetic of their bytes.

use std::ops::Range;
use std::sync::LazyLock;

use plr_infer::format::sound::STEPS_TO_DOUBLE;

const DOUBLING: f32 = STEPS_TO_DOUBLE as f32;
/// The steps of a band's byte in a decibel, very nearly.
pub(super) const DECIBEL: f32 = 2.0;
/// Frames that are this far below a clip's loudest are no part of what it holds.
const FAINT: f32 = 20.0 * DECIBEL;
/// How far above a clip's noise a frame must lie to stand out.
const CLEAR: f32 = 6.0 * DECIBEL;

/// Adds the powers of `second` to those of `first`, all on the scale of bytes.
#[inline]
pub(super) fn mix(first: &mut [f32], second: impl Iterator<Item = f32>) {
    for (first, second) in first.iter_mut().zip(second) {
        // A parabola stands for the 3 dB that equal powers gain, and that fade as they part.
        let nearness = (1.0 - (*first - second).abs() / (13.0 * DECIBEL)).max(0.0);
        *first = first.max(second) + 3.0 * DECIBEL * nearness * nearness;
    }
}

/// The byte of each frame's bands together.
fn frame_levels(bytes: &[u8], bands: usize) -> Vec<f32> {
    static POWERS: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| (byte as f32 / DOUBLING).exp2()));
    let power = |frame: &[u8]| frame.iter().map(|&byte| POWERS[usize::from(byte)]).sum::<f32>();
    bytes.chunks(bands).map(|frame| DOUBLING * power(frame).log2()).collect()
}

/// Frames of bands, oldest first.
#[derive(Clone, Debug)]
pub(super) struct Spectrogram {
    pub bands: usize,
    pub bytes: Vec<u8>,
    /// The frames that hold the word, or whatever else stands out.
    pub event: Range<usize>,
    /// The byte of the loudest frame's bands together.
    pub peak: f32,
}

impl Spectrogram {
    pub fn new(bytes: Vec<u8>, bands: usize) -> Self {
        let levels = frame_levels(&bytes, bands);
        let peak = levels.iter().copied().fold(0.0, f32::max);
        let mut sorted = levels.clone();
        sorted.sort_by(f32::total_cmp);
        let floor = sorted[sorted.len() / 5];
        // Loud noise around a word is no part of it, but where nothing stands out, all counts.
        let least = if peak - floor > 2.0 * CLEAR { floor + CLEAR } else { 0.0 };
        let stands_out = |&level: &f32| level >= least.max(peak - FAINT);
        let start = levels.iter().position(stands_out).unwrap_or(0);
        let end = levels.iter().rposition(stands_out).map_or(start, |last| last + 1);
        Self { bands, bytes, event: start..end, peak }
    }

    /// The frames of the event that are not faint.
    pub fn loud_frames(&self) -> impl Iterator<Item = usize> {
        let levels = frame_levels(&self.bytes, self.bands);
        self.event.clone().filter(move |&at| levels[at] >= self.peak - FAINT)
    }

    /// Whether it fills the window, as a hum does and a word does not.
    pub fn is_lasting(&self) -> bool {
        5 * self.event.len() > 4 * self.frames()
    }

    pub fn frames(&self) -> usize {
        self.bytes.len() / self.bands
    }

    /// The frame at `time`. Beyond its ends, the clip goes on with what precedes or follows its
    /// event, back and forth, or else with nothing. A lasting sound goes on with itself.
    pub fn frame(&self, time: isize) -> Option<&[u8]> {
        /// The frames around an event in which it may still be heard.
        const TAIL: usize = 5;
        let bounce = |beyond: usize, quiet: usize| {
            let place = beyond.checked_rem(2 * quiet)?;
            Some(place.min(2 * quiet - 1 - place))
        };
        let frames = self.frames();
        let (before, after) = match self.event.len() {
            length if length == frames => (frames, frames),
            _ => (
                self.event.start.saturating_sub(TAIL),
                frames.saturating_sub(self.event.end + TAIL),
            ),
        };
        let frame = match usize::try_from(time) {
            Ok(time) if time < frames => time,
            Ok(time) => frames - 1 - bounce(time - frames, after)?,
            Err(_) => bounce(time.unsigned_abs() - 1, before)?,
        };
        Some(&self.bytes[frame * self.bands..][..self.bands])
    }
}
