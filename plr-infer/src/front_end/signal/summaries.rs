//! A channel's mean, its extremes, and how much it changes at several lags.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;
use crate::dsp::log;
use crate::front_end::signal::shape::{in_sixteenths, mean};

/// The features of one channel.
pub(super) const fn features(lags: usize) -> usize {
    if lags > 0 { 3 + 2 * lags } else { 0 }
}

pub(super) const fn words(window: usize) -> usize {
    window
}

/// Gives the mean, and the logarithms of how far the highest and the lowest level lie from it. For
/// each lag it then gives the logarithm of the mean size of a change, and the share of rises.
/// Between two lags, the levels that were compared are replaced by their mean.
#[inline(always)]
pub(super) fn give(
    levels: &[i16],
    gain: u8,
    lags: u8,
    scratch: &mut [u32],
    give: &mut dyn FnMut(i32),
) {
    let smoothed: &mut [i32] = bytemuck::try_cast_slice_mut(scratch).or_bug();
    let mut smoothed = smoothed.get_mut(..levels.len()).or_bug();
    // Two more bits keep the means from rounding a quiet sensor's noise away.
    let [sum, lowest, highest] = Native::spread_out(levels, smoothed);
    let mean = mean(sum, levels.len());
    give(in_sixteenths(mean, gain));
    give(log2(1 + highest.abs_diff(mean)));
    give(log2(1 + lowest.abs_diff(mean)));
    for power in 0..opaque(lags.into()) {
        let lag = 1 << (power & 7);
        let [sizes, rises] = Native::compare_and_smooth(smoothed, lag);
        let count = smoothed.len().wrapping_sub(lag);
        give(log2(count as u32 + sizes) - log2(count as u32));
        give(Native::quotient(rises << 12, count as u32) as i32);
        smoothed = smoothed.get_mut(..count).or_bug();
        keep_rolled();
    }
}

#[inline(never)]
fn log2(value: u32) -> i32 {
    log::log2(value) as i32
}
