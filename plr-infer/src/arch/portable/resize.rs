//! Adds one source row to the sums of a resized row.
//!
//! A target takes a run of pixels whole, and hands the unused part of the last one to the next.

use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled, opaque_slice};
use crate::arch::operands::across::Across;
use crate::arch::operands::packing::Packing;
use crate::arch::portable::pixels::{Bytes, Pixels, Rgb565, Yuv};

/// Adds the pixels from `left` on.
#[inline(always)]
pub(in crate::arch) fn add_row(
    packing: Packing,
    across: &Across,
    row: &[u8],
    left: usize,
    sums: &mut [u32],
) {
    match packing {
        Packing::Grey => add_pixels(across, &Bytes::<1, 1> { row, first: 0 }, left, sums),
        Packing::Y(luma) => {
            add_pixels(across, &Bytes::<1, 2> { row, first: luma as usize }, left, sums)
        }
        Packing::Triples => add_pixels(across, &Bytes::<3, 3> { row, first: 0 }, left, sums),
        Packing::Rgb565 { is_big_endian } => {
            add_pixels(across, &Rgb565 { row, is_big_endian }, left, sums)
        }
        Packing::Yuv(luma) => add_pixels(across, &Yuv { row, luma }, left, sums),
    }
}

#[inline(always)]
fn add_pixels<const N: usize>(
    across: &Across,
    row: &impl Pixels<N>,
    mut x: usize,
    sums: &mut [u32],
) {
    let mut unused = 0_u32;
    let mut carried = [0; N];
    // Counting the targets first would take a division, which is slow and large on the M0.
    let mut rest = opaque_slice(sums);
    while let Some((sums, later)) = rest.split_first_chunk_mut::<N>() {
        rest = later;
        let is_longer = unused < across.remainder;
        unused = unused + if is_longer { across.length } else { 0 } - across.remainder;
        let end = x + across.whole + usize::from(is_longer);
        let last = row.at(end.wrapping_sub(1));
        let run = if IS_MICROCONTROLLER || end > x + 2 {
            row.total(x, end)
        } else {
            // The host's vector loops take long to start.
            let first = row.at(x);
            let has_first = u32::from(end == x + 2);
            core::array::from_fn(|at| first[at] * has_first + last[at] * u32::from(end > x))
        };
        for channel in 0..N {
            let handed_on = last[channel] * unused;
            let covered = run[channel] * across.length + carried[channel] - handed_on;
            sums[channel] += covered.wrapping_shr(across.shift) * across.height;
            carried[channel] = handed_on;
        }
        x = end;
        keep_rolled();
    }
}
