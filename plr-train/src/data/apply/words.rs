//! Finds the windows of a sound that stand for its label: one for each word or bark, or all of
//! them for a steady hum.

use crate::base::statistics::median;

/// Loudness is measured in this many blocks a window.
const BLOCKS: usize = 64;
/// A sound has pauses if a sixth of it has less than this share of the power of its loudest part.
const PAUSE: f64 = 0.1;
/// One or two words that fill under a quarter of a sound need pauses this much quieter. Otherwise
/// they are knocks in a steady sound.
const CLEAR_PAUSE: f64 = 0.003;
/// A word has at least this share of the power of a usual one.
const FAINTEST: f64 = 0.01;

pub(super) struct Words {
    /// Where the windows start that have a word in their middle.
    pub starts: Vec<usize>,
    /// The noises that stand out from the pauses, but are too faint for words.
    pub faint: usize,
}

/// Nothing, if the sound is steady. A clip of little more than a window is always one word.
pub(super) fn find(samples: &[i16], window: usize) -> Option<Words> {
    if samples.len() <= window {
        return Some(Words { starts: vec![0], faint: 0 });
    }
    let block = (window / BLOCKS).max(1);
    let powers: Vec<f64> = samples.chunks(block).map(power).collect();
    let smooth: Vec<f64> =
        (0..powers.len()).map(|at| around(&powers, at, BLOCKS / 8).sum()).collect();
    let mut loudest_first: Vec<usize> = (0..smooth.len()).collect();
    loudest_first.sort_by(|&a, &b| smooth[b].total_cmp(&smooth[a]));
    let peak = smooth[loudest_first[0]];
    let floor = smooth[loudest_first[smooth.len() * 5 / 6]];
    let start = |at: usize| {
        let middle = (centre(&powers, at) * block as f64) as usize + block / 2;
        middle.saturating_sub(window / 2).min(samples.len() - window)
    };
    let has_pauses = floor < PAUSE * peak;
    if 2 * samples.len() < 3 * window || has_pauses && 2 * samples.len() < 5 * window {
        return Some(Words { starts: vec![start(loudest_first[0])], faint: 0 });
    }
    let stands_out = |&at: &usize| {
        smooth[at] > 4.0 * floor && around(&smooth, at, BLOCKS / 2).all(|near| near <= smooth[at])
    };
    let noises = Vec::from_iter((0..smooth.len()).filter(stands_out));
    // People differ in loudness, so the loudest word is no measure.
    let usual_beside =
        |loud: f64| median(noises.iter().map(|&at| smooth[at]).filter(|&it| it >= FAINTEST * loud));
    let usual = usual_beside(usual_beside(peak)?)?;
    let (words, faint): (Vec<_>, Vec<_>) =
        noises.iter().partition(|&&at| smooth[at] >= FAINTEST * usual);
    let mut starts = Vec::from_iter(words.into_iter().map(start));
    starts.sort_unstable();
    starts.dedup_by(|next, kept| *next - *kept < window / 2);
    let are_few = starts.len() < 3 && 4 * starts.len() * window < samples.len();
    (floor < if are_few { CLEAR_PAUSE } else { PAUSE } * peak)
        .then_some(Words { starts, faint: faint.len() })
}

/// The variance, which an offset does not change.
fn power(block: &[i16]) -> f64 {
    let sum: i64 = block.iter().map(|&sample| i64::from(sample)).sum();
    let squares: i64 = block.iter().map(|&sample| i64::from(sample).pow(2)).sum();
    let count = block.len() as f64;
    (squares as f64 / count - (sum as f64 / count).powi(2)).max(0.0)
}

fn around(values: &[f64], at: usize, reach: usize) -> impl Iterator<Item = f64> {
    values[at.saturating_sub(reach)..values.len().min(at + reach + 1)].iter().copied()
}

/// The centre of the power within half a window of a block.
fn centre(powers: &[f64], at: usize) -> f64 {
    let near = || around(powers, at, BLOCKS / 2).zip(at.saturating_sub(BLOCKS / 2)..);
    let total: f64 = near().map(|(power, _)| power).sum();
    let moment: f64 = near().map(|(power, block)| power * block as f64).sum();
    if total > 0.0 { moment / total } else { at as f64 }
}
