//! The short way for a whole grey picture that shrinks by the same whole number both ways.

use core::ops::RangeInclusive;

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::portable::roots::ROOTS;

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

/// Halves a whole picture to rows of `width`. With `gamma`, it writes the means' square roots.
#[inline(always)]
pub(super) fn halve_picture(mut raw: &[u8], width: usize, gamma: bool, out: &mut [u8]) {
    let finish = |mean: u8| if gamma { ROOTS[usize::from(mean)] } else { mean };
    let mut rest = opaque_slice(out);
    while let Some((out @ [_, ..], later)) = rest.split_at_mut_checked(width) {
        let (upper, below) = raw.split_at_checked(2 * width).or_bug();
        let (lower, below) = below.split_at_checked(2 * width).or_bug();
        halve_row(upper, lower, finish, out);
        raw = below;
        rest = later;
        keep_rolled();
    }
}

#[inline(always)]
fn halve_row(upper: &[u8], lower: &[u8], finish: impl Fn(u8) -> u8, out: &mut [u8]) {
    const EVEN: u32 = 0x00FF_00FF;
    let mut done = 0;
    if Native::LOADS_ANYWHERE {
        // Two blocks at once, one in each half of a word.
        let pairs = |word: &[u8; 4]| {
            let word = u32::from_le_bytes(*word);
            (word & EVEN) + (word >> 8 & EVEN)
        };
        let words = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
        for (out, (upper, lower)) in out.as_chunks_mut().0.iter_mut().zip(words) {
            let sums = pairs(upper) + pairs(lower) + 0x0002_0002;
            *out = [finish((sums >> 2) as u8), finish((sums >> 18) as u8)];
        }
        done = out.len() & !1;
    }
    let blocks = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
    for (out, (upper, lower)) in out.iter_mut().zip(blocks).skip(done) {
        *out = finish(((total(upper) + total(lower) + 2) >> 2) as u8);
        keep_rolled();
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
