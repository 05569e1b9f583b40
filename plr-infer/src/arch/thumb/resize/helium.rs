//! Chooses among the loops of `helium.s`.

use crate::arch::operands::across::Across;
use crate::arch::operands::packing::{Luma, Packing};

type Loop = unsafe extern "C" fn(sums: *mut u32, first: usize, pixels: *const u8, &Across);

/// The loop of this name.
macro_rules! named {
    ($name:ident) => {{
        unsafe extern "C" {
            fn $name(sums: *mut u32, first: usize, pixels: *const u8, _: &Across);
        }
        $name as Loop
    }};
}

/// Adds the pixels from `left` on, unless no loop takes them.
///
/// # Safety
/// A target must cover at least one pixel, `sums` hold each target's channels, and `row` its pixels.
#[inline(always)]
pub(super) unsafe fn try_to_add(
    packing: Packing,
    across: &Across,
    row: &[u8],
    left: usize,
    sums: &mut [u32],
) -> bool {
    // Lanes have 16 bits, for offsets and for sums.
    let fits_lanes = across.whole < 128 && across.length <= 256 && across.pixels() < 1 << 14;
    if !fits_lanes || across.shift != 0 {
        return false;
    }
    // Offsets count from the start of a pair, so that they also tell where its U and V lie.
    let pixels = row.as_ptr().wrapping_add(packing.bytes() * (left & !1));
    let mut first = packing.bytes() * (left & 1);
    if let Packing::Y(luma) | Packing::Yuv(luma) = packing {
        first += luma as usize;
    }
    let add = match packing {
        Packing::Grey => named!(plr_infer_gather_grey),
        Packing::Y(_) => named!(plr_infer_gather_y),
        Packing::Triples => named!(plr_infer_gather_triples),
        Packing::Rgb565 { .. } if !pixels.cast::<u16>().is_aligned() => return false,
        Packing::Rgb565 { is_big_endian: false } => named!(plr_infer_gather_565),
        Packing::Rgb565 { is_big_endian: true } => named!(plr_infer_gather_565_swapped),
        Packing::Yuv(Luma::First) => named!(plr_infer_gather_yuyv),
        Packing::Yuv(Luma::Second) => named!(plr_infer_gather_uyvy),
    };
    // SAFETY: the caller vouches for the sizes, and the loop's limits were checked above.
    unsafe { add(sums.as_mut_ptr(), first, pixels, across) };
    true
}
