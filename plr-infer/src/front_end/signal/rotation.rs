//! Which way two channels go round each other, as the axes of a sensor do in a circle.
//!
//! With x and y their levels around the middle of their ranges, the feature is the sum of
//! x·y′ − y·x′ over that of x² + y², where ′ marks the level a lag later. For a steady circle, that
//! is the sine of the angle that it turns through in a lag. Played backwards, its sign changes.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;

pub(super) const LONGEST_LAG: usize = 8;
const LAGS: [u8; 2] = [2, LONGEST_LAG as u8];

pub(super) const fn features(channels: usize) -> usize {
    LAGS.len() * (channels * channels.saturating_sub(1) / 2)
}

/// Gives both lags of each of the pairs (0, 1), (0, 2) … (1, 2) …. `levels` holds one channel's
/// `window` after another.
#[inline(never)]
pub(super) fn give(mut levels: &[i16], window: usize, give: &mut dyn FnMut(i32)) {
    while let Some(first @ [_, ..]) = levels.split_off(..window) {
        let (first_middle, first_range) = extent(first);
        let mut later = levels;
        while let Some(second @ [_, ..]) = later.split_off(..window) {
            let (second_middle, second_range) = extent(second);
            // Levels then lie within ±256, so that no sum overflows.
            let mut shift = 0;
            while first_range.max(second_range) >> shift >= 512 {
                shift += 1;
                keep_rolled();
            }
            for &lag in LAGS.iter().take(opaque(LAGS.len())) {
                give(turning([first, second], [first_middle, second_middle], shift, lag.into()));
                keep_rolled();
            }
        }
    }
}

/// The middle of the levels' range, and that range.
#[inline(never)]
fn extent(levels: &[i16]) -> (i32, u32) {
    let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
    for &level in levels {
        (lowest, highest) = (lowest.min(level.into()), highest.max(level.into()));
        keep_rolled();
    }
    (lowest.wrapping_add(highest) >> 1, highest.abs_diff(lowest))
}

/// The feature in sixteenths.
#[inline(always)]
fn turning([xs, ys]: [&[i16]; 2], [x_middle, y_middle]: [i32; 2], shift: u32, lag: usize) -> i32 {
    let around = |level: i16, middle: i32| (i32::from(level) - middle).wrapping_shr(shift);
    // One is added for each reading, so that a still sensor's noise does not count as a circle.
    let (mut area, mut energy) = (0_i32, xs.len() as u32);
    let later = xs.get(lag..).or_bug().iter().zip(ys.get(lag..).or_bug());
    for ((&x, &y), (&next_x, &next_y)) in xs.iter().zip(ys).zip(later) {
        let (x, y) = (around(x, x_middle), around(y, y_middle));
        area += x * around(next_y, y_middle) - y * around(next_x, x_middle);
        energy += (x * x + y * y) as u32;
        keep_rolled();
    }
    let mut size = area.unsigned_abs();
    while size >= 1 << 20 {
        (size, energy) = (size >> 1, energy >> 1);
        keep_rolled();
    }
    16 * 128 + area.signum() * Native::quotient(size << 11, energy.max(1)).min(2048) as i32
}
