//! Adds one source row to the sums of a target row, by the loop that suits its format.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::operands::across::Across;
use crate::arch::operands::packing::{Luma, Packing};
use crate::front_end::picture::blocks;
use crate::front_end::picture::pixel_format::PixelFormat;

/// Adds the pixels of a row from the given one on, to one sum a target or to three.
pub(super) type AddRow = fn(&Across, &[u8], usize, &mut [u32]);

/// The loop for `format`. Where that is a constant, no other loop is linked.
#[inline(always)]
pub(super) const fn for_format(format: PixelFormat) -> AddRow {
    match format {
        PixelFormat::Grey => add_grey,
        PixelFormat::Rgb565 => add_rgb565::<false>,
        PixelFormat::Rgb565BigEndian => add_rgb565::<true>,
        PixelFormat::Rgb888 | PixelFormat::Bgr888 => add_triples,
        PixelFormat::Yuv422 => add_yuv::<true>,
        PixelFormat::Uyvy => add_yuv::<false>,
    }
}

#[inline(always)]
pub(super) fn add_grey(across: &Across, row: &[u8], left: usize, sums: &mut [u32]) {
    let row = row.get(left..).or_bug();
    match across.whole_ratio() {
        Some(2) => add_blocks::<2>(across, row, sums),
        Some(3) => add_blocks::<3>(across, row, sums),
        Some(4) => add_blocks::<4>(across, row, sums),
        _ => Native::resize_row(Packing::Grey, across, row, 0, sums),
    }
}

#[inline(always)]
pub(super) fn add_triples(across: &Across, row: &[u8], left: usize, sums: &mut [u32]) {
    Native::resize_row(Packing::Triples, across, row, left, sums);
}

fn add_rgb565<const BIG_ENDIAN: bool>(across: &Across, row: &[u8], left: usize, sums: &mut [u32]) {
    Native::resize_row(Packing::Rgb565 { is_big_endian: BIG_ENDIAN }, across, row, left, sums);
}

fn add_yuv<const Y_FIRST: bool>(across: &Across, row: &[u8], left: usize, sums: &mut [u32]) {
    let luma = if Y_FIRST { Luma::First } else { Luma::Second };
    if sums.len() == across.targets() {
        Native::resize_row(Packing::Y(luma), across, row, left, sums);
    } else {
        Native::resize_row(Packing::Yuv(luma), across, row, left, sums);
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
