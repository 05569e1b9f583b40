//! Chooses among the loops of `channel.s`, `colour.s` and `colour_words.s`.

use crate::arch::operands::across::Across;
use crate::arch::operands::packing::{Luma, Packing};

/// Whether a word may be loaded from any address.
const LOADS_ANYWHERE: bool = cfg!(not(any(thumb = "m0", strict_align)));
const HAS_DSP: bool = cfg!(thumb = "dsp");

type Loop = unsafe extern "C" fn(sums: *mut u32, end: *mut u32, pixels: *const u8, &Across);

/// The loop of this name. One that the core lacks may be named only behind a false constant.
macro_rules! named {
    ($name:ident) => {{
        unsafe extern "C" {
            fn $name(sums: *mut u32, end: *mut u32, pixels: *const u8, _: &Across);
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
    let mut pixels = row.as_ptr().wrapping_add(packing.bytes() * left);
    let add = match packing {
        Packing::Grey if const { LOADS_ANYWHERE && HAS_DSP } && across.whole >= 4 => {
            named!(plr_infer_add_grey_words)
        }
        Packing::Grey => named!(plr_infer_add_grey),
        Packing::Y(luma)
            if const { LOADS_ANYWHERE && HAS_DSP } && (2..256).contains(&across.whole) =>
        {
            match luma {
                Luma::First => named!(plr_infer_add_first_y_words),
                Luma::Second => named!(plr_infer_add_second_y_words),
            }
        }
        Packing::Y(luma) => {
            pixels = pixels.wrapping_add(luma as usize);
            named!(plr_infer_add_y)
        }
        _ if across.shift != 0 => return false,
        Packing::Triples if LOADS_ANYWHERE => named!(plr_infer_add_triple_words),
        Packing::Triples => named!(plr_infer_add_triples),
        Packing::Rgb565 { is_big_endian } if LOADS_ANYWHERE => match is_big_endian {
            _ if across.whole < 3 => return false,
            true => named!(plr_infer_add_565_swapped_words),
            false => named!(plr_infer_add_565_words),
        },
        Packing::Rgb565 { is_big_endian } => match is_big_endian {
            _ if !pixels.cast::<u16>().is_aligned() => return false,
            true => named!(plr_infer_add_565_swapped),
            false => named!(plr_infer_add_565),
        },
        Packing::Yuv(_) => return false,
    };
    let sums = sums.as_mut_ptr_range();
    // SAFETY: the caller vouches for the sizes, and each arm has checked what its loop needs.
    unsafe { add(sums.start, sums.end, pixels, across) };
    true
}
