//! Adds one source row to the sums of a target row, by the loop that suits its format.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::operands::across::Across;
use crate::arch::portable::resize::add_pixels;
use crate::front_end::picture::frame::PixelFormat;
use crate::front_end::picture::resizer::blocks;
use crate::front_end::picture::resizer::pixels::{Rgb565, Yuv};

/// Adds the one byte of each pixel from `left` on, or the Y of YUV.
#[inline(always)]
pub(super) fn add_grey(
    across: &Across,
    format: PixelFormat,
    row: &[u8],
    left: usize,
    sums: &mut [u32],
) {
    if format == PixelFormat::Yuv422 {
        return Native::resize_row::<1, 2>(across, row, left, sums.as_chunks_mut().0);
    }
    let row = row.get(left..).or_bug();
    match across.whole_ratio() {
        Some(2) => add_blocks::<2>(across, row, sums),
        Some(3) => add_blocks::<3>(across, row, sums),
        Some(4) => add_blocks::<4>(across, row, sums),
        _ => Native::resize_row::<1, 1>(across, row, 0, sums.as_chunks_mut().0),
    }
}

/// Adds the red, green and blue of each pixel from `left` on.
#[inline(always)]
pub(super) fn add_colour(
    across: &Across,
    format: PixelFormat,
    row: &[u8],
    left: usize,
    sums: &mut [u32],
) {
    let sums = sums.as_chunks_mut().0;
    match format {
        // Grey frames are read as grey.
        PixelFormat::Rgb888 | PixelFormat::Grey => {
            Native::resize_row::<3, 3>(across, row, left, sums)
        }
        PixelFormat::Rgb565 | PixelFormat::Rgb565BigEndian => {
            let rotation = if format == PixelFormat::Rgb565 { 0 } else { 8 };
            add_pixels(across, &Rgb565 { row, rotation }, left, sums);
        }
        PixelFormat::Yuv422 => add_pixels(across, &Yuv(row), left, sums),
    }
}

/// Each target is exactly `RATIO` pixels.
#[inline(always)]
fn add_blocks<const RATIO: usize>(across: &Across, row: &[u8], sums: &mut [u32]) {
    let weight = across.pixel_weight();
    for (sum, block) in opaque_slice(sums).iter_mut().zip(row.as_chunks::<RATIO>().0) {
        *sum += weight * blocks::total(block);
        keep_rolled();
    }
}
