//! Whether two channels change together, against each other or apart.
//!
//! With u and v their changes over a lag, each divided by its mean size, the feature is the mean of
//! |u + v| − |u − v|. That is like a correlation, but needs no products and no root.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;

const LAGS: [u8; 2] = [2, LONGEST_LAG as u8];
pub(super) const LONGEST_LAG: usize = 8;
/// The changes of each channel that are held at once.
const BATCH: usize = 64;
/// The steps of a byte in a change of the mean size.
const STEPS: u32 = 16;
/// The bits after the point in the factor that scales a change.
const FACTOR_BITS: u32 = 14;

const fn pair_count(channels: usize) -> usize {
    channels * channels.saturating_sub(1) / 2
}

pub(super) const fn features(channels: usize) -> usize {
    LAGS.len() * pair_count(channels)
}

/// A batch and a factor for each channel, and a sum for each pair.
pub(super) const fn words(channels: usize) -> usize {
    channels * (BATCH / 4 + 1) + pair_count(channels)
}

/// Gives the pairs (0, 1), (0, 2) … (1, 2) … at the first lag, and then at the second. `levels`
/// holds one channel's `window` after another.
#[inline(always)]
pub(super) fn give(
    levels: &[i16],
    channels: usize,
    window: usize,
    mut scratch: &mut [u32],
    give: &mut dyn FnMut(i32),
) {
    let factors = scratch.split_off_mut(..opaque(channels)).or_bug();
    let sums = scratch.split_off_mut(..opaque(pair_count(channels))).or_bug();
    let batches = scratch.get_mut(..factors.len() * (BATCH / 4)).or_bug().as_chunks_mut().0;
    for &lag in LAGS.iter().take(opaque(LAGS.len())) {
        let lag = usize::from(lag);
        let count = window.wrapping_sub(lag);
        // Each sum starts at the most that can be taken from it, so that it is never negative, less
        // what the filling of the last word will add.
        let lift = (255 * count - count.wrapping_neg() % 4) as u32;
        for sum in &mut *sums {
            *sum = opaque(lift as usize) as u32;
            keep_rolled();
        }
        let mut first = 0;
        while first < count {
            let taken = (count - first).min(BATCH);
            let mut rest = levels;
            for (factor, batch) in factors.iter_mut().zip(&mut *batches) {
                let levels = rest.split_off(..window).or_bug();
                if first == 0 {
                    *factor = factor_for(levels, lag);
                }
                scale(levels.get(first..first + taken + lag).or_bug(), lag, *factor, batch);
                keep_rolled();
            }
            compare(batches, taken.div_ceil(4), sums);
            first += BATCH;
            keep_rolled();
        }
        for &mut sum in &mut *sums {
            give(16 * 128 + Native::quotient(64 * sum, count as u32) as i32 - 64 * 255);
            keep_rolled();
        }
    }
}

/// What turns a change into steps. Half a level is added to the mean size, for a still channel.
#[inline(always)]
fn factor_for(levels: &[i16], lag: usize) -> u32 {
    let count = levels.len().wrapping_sub(lag) as u32;
    Native::quotient((STEPS * count) << FACTOR_BITS, Native::distance(levels, lag) + count / 2)
}

/// Writes the changes as bytes. Byte b stands for b − 127.5 steps, so inverting it negates it.
#[inline(always)]
fn scale(levels: &[i16], lag: usize, factor: u32, batch: &mut [u32; BATCH / 4]) {
    // Each byte that fills the last word up adds 1 to every sum.
    if let Some(last) = batch.get_mut(levels.len().wrapping_sub(lag) / 4) {
        *last = 0x8080_8080;
    }
    let bytes: &mut [u8; BATCH] = bytemuck::cast_mut(batch);
    Native::scale_changes(levels, lag, factor as i32, bytes);
}

#[inline(always)]
fn compare(mut batches: &[[u32; BATCH / 4]], words: usize, sums: &mut [u32]) {
    let mut sums = sums.iter_mut();
    while let [first, later @ ..] = batches {
        for (second, sum) in later.iter().zip(&mut sums) {
            let agreement = Native::agreement(first.get(..words).or_bug(), second);
            *sum = sum.wrapping_add_signed(agreement);
            keep_rolled();
        }
        batches = later;
        keep_rolled();
    }
}
