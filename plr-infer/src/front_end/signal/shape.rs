//! A channel's levels themselves, on a grid in time.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;

/// Gives the mean of each of `points` spans. Span i ends before level (i + 1)·window/points.
#[inline(never)]
pub(super) fn give(mut levels: &[i16], gain: u8, points: u32, give: &mut dyn FnMut(i32)) {
    let window = levels.len() as u32;
    let shortest = Native::quotient(window, points);
    let spare = window - shortest * points;
    let mut owed = 0;
    for _ in 0..points {
        owed += spare;
        let is_longer = owed >= points;
        if is_longer {
            owed -= points;
        }
        let span = levels.split_off(..shortest as usize + usize::from(is_longer)).or_bug();
        let mut sum = 0_i32;
        for &level in span {
            sum = sum.wrapping_add(level.into());
            keep_rolled();
        }
        give(in_sixteenths(if span.len() > 1 { mean(sum, span.len()) } else { sum }, gain));
        keep_rolled();
    }
}

/// The mean of `count` levels, with halves rounded up.
#[inline(always)]
pub(super) fn mean(sum: i32, count: usize) -> i32 {
    // The division takes no negative numbers.
    const LIFT: i32 = 1 << 15;
    let count = count as i32;
    Native::quotient((sum + LIFT * count + count / 2) as u32, count as u32) as i32 - LIFT
}

/// A level's byte, in sixteenths and not yet clamped.
#[inline(always)]
pub(super) fn in_sixteenths(level: i32, gain: u8) -> i32 {
    16 * 128 + ((level * i32::from(gain)) >> 6)
}
