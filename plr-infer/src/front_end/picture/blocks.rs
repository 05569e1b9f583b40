//! The short way for a whole grey picture that shrinks by the same whole number both ways.

use core::ops::RangeInclusive;

use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};

/// The ratios that have code of their own. Larger ones are as fast the usual way.
pub(super) const RATIOS: RangeInclusive<usize> = 2..=4;

/// Turns `ratio` rows into one.
#[inline(always)]
pub(super) fn shrink(ratio: usize, rows: &[u8], out: &mut [u8]) {
    match ratio {
        2 => shrink_by::<2>(rows, out),
        3 => shrink_by::<3>(rows, out),
        _ => shrink_by::<4>(rows, out),
    }
}

#[inline(always)]
fn shrink_by<const RATIO: usize>(rows: &[u8], out: &mut [u8]) {
    let width = out.len();
    let area = (RATIO * RATIO) as u32;
    // Exact for sums of up to 16 bytes, and no core has to divide.
    let inverse = 0x1_0000_u32.div_ceil(area);
    let blocks: &[[u8; RATIO]] = rows.as_chunks().0;
    let row = |at: usize| blocks.get(at.min(RATIO - 1) * width..).or_bug();
    let columns = row(0).iter().zip(row(1)).zip(row(2).iter().zip(row(3)));
    for (out, ((first, second), (third, fourth))) in opaque_slice(out).iter_mut().zip(columns) {
        let sum = area / 2
            + total(first)
            + total(second)
            + if RATIO > 2 { total(third) } else { 0 }
            + if RATIO > 3 { total(fourth) } else { 0 };
        *out = ((sum * inverse) >> 16) as u8;
        keep_rolled();
    }
}

/// The sum of two to four pixels, written out because opt-level s unrolls no loop.
#[inline(always)]
pub(super) fn total<const RATIO: usize>(block: &[u8; RATIO]) -> u32 {
    // A narrower block counts the pixels that it lacks as zero.
    let at = |x: usize| block.get(x).map_or(0, |&pixel| u32::from(pixel));
    at(0) + at(1) + at(2) + at(3)
}
