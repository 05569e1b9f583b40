//! Calls `resize.s`.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::operands::across::Across;
use crate::arch::portable;

/// The assembly only shrinks, so a row that grows takes the portable loop.
#[inline(always)]
pub(super) fn add_bytes<const N: usize, const APART: usize>(
    across: &Across,
    row: &[u8],
    left: usize,
    sums: &mut [[u32; N]],
) {
    if across.whole > 0 {
        return shrink::<N, APART>(across, row.get(APART * left..).or_bug(), sums);
    }
    portable::resize::add_bytes::<N, APART>(across, row, left, sums);
}

#[inline(always)]
fn shrink<const N: usize, const APART: usize>(across: &Across, row: &[u8], sums: &mut [[u32; N]]) {
    const { assert!(matches!((N, APART), (1, 1 | 2) | (3, 3)), "no assembly reads such pixels") };
    unsafe extern "C" {
        fn plr_infer_add_grey(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
        fn plr_infer_add_luma(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
        fn plr_infer_add_channel(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
        #[cfg(any(thumb = "dsp", thumb = "mve"))]
        fn plr_infer_add_grey_words(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
    }
    let add = match APART {
        #[cfg(any(thumb = "dsp", thumb = "mve"))]
        1 if across.whole >= 4 => plr_infer_add_grey_words,
        1 => plr_infer_add_grey,
        2 => plr_infer_add_luma,
        _ => plr_infer_add_channel,
    };
    let pixels = across.whole * across.length as usize + across.remainder as usize;
    if !holds(sums.len() == across.length as usize && row.len() >= pixels * APART) {
        return;
    }
    let sums = sums.as_flattened_mut().as_mut_ptr_range();
    for channel in 0..N {
        let (start, end) = (sums.start.wrapping_add(channel), sums.end.wrapping_add(channel));
        // SAFETY: there are sums for every target, at least one, and the row has their pixels.
        unsafe { add(start, end, row.as_ptr().add(channel), across) };
    }
}
