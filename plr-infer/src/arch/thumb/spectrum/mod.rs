//! Drives the assembly of the spectrum. Each core's file has the same functions, with tables of its
//! own.

#[cfg_attr(thumb = "mve", path = "helium.rs")]
#[cfg_attr(not(thumb = "mve"), path = "scalar.rs")]
pub(super) mod driver;

use crate::arch::bugs::holds;
use crate::arch::portable;
use crate::arch::portable::bands::HIGH_SHIFT;
use crate::arch::portable::fft::{Quarters, RANGE, TWIDDLE_BITS};
use crate::arch::portable::spectrum::{BIN_BITS, WINDOW_BITS, lowest_power};

const _: () = assert!(
    TWIDDLE_BITS == 12 && RANGE == 19 && WINDOW_BITS == 14 && BIN_BITS == 15 && HIGH_SHIFT == 24,
    "the assembly has these numbers written out"
);

#[inline(always)]
pub(super) fn join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
    const { assert!(matches!(LENGTH, 4 | 8 | 16 | 32), "the assembly takes no such transforms") };
    if holds(groups.len() == if LENGTH <= 8 { 4 } else { 1 }) {
        // SAFETY: these are the groups that transforms of this length come in.
        unsafe { driver::join(groups) };
    }
}

#[inline(always)]
pub(super) fn powers<const N: usize>(work: &mut [u32; N]) {
    unsafe extern "C" {
        fn plr_infer_fft_powers(middle: *mut u32, twiddles: *const i16, pairs: usize);
    }
    const { assert!(N == 128 || N == 256, "there is no table for such frames") };
    // SAFETY: the table has a factor for each pair of bins, and these lie on both sides of the middle.
    unsafe { plr_infer_fft_powers(work.as_mut_ptr().add(N / 2), driver::parting::<N>(), N / 4) };
    lowest_power(work);
}

#[inline(always)]
pub(super) fn add_powers(powers: &[u32], shift: i32, slot: &mut [u32]) {
    unsafe extern "C" {
        fn plr_infer_add_powers(
            powers: *const u32,
            shift: i32,
            slot: *mut u32,
            bands: usize,
            band_bins: usize,
        );
    }
    let bands = slot.len() / 2;
    let band_bins = powers.len().wrapping_shr(bands.trailing_zeros());
    // More than four powers could overflow a word.
    if bands < 16 || !matches!(band_bins, 1 | 2 | 4) {
        return portable::bands::add_powers(powers, shift, slot);
    }
    if holds(bands.is_multiple_of(16) && bands * band_bins == powers.len()) {
        // SAFETY: each band has its powers and its two words, and there is a multiple of 16 bands.
        unsafe {
            plr_infer_add_powers(powers.as_ptr(), shift, slot.as_mut_ptr(), bands, band_bins)
        };
    }
}

#[cfg(not(thumb = "m0"))]
#[inline(always)]
pub(super) fn triangles(powers: &[u32], edges: &[u8], exponent: i32, bytes: &mut [u8]) {
    use portable::bands::{STEPS_TO_DOUBLE, WEIGHT_BITS, offset};
    const { assert!(STEPS_TO_DOUBLE == 6 && WEIGHT_BITS == 10, "the assembly has these written out") };
    unsafe extern "C" {
        fn plr_infer_triangles(
            powers: *const u32,
            edges: *const u8,
            bytes: *mut u8,
            end: *mut u8,
            offset: i32,
        );
    }
    let bands = bytes.len().min(edges.len().saturating_sub(2));
    if holds(bands > 0 && powers.len() == 128) {
        let (powers, bytes) = (powers.as_ptr(), bytes.as_mut_ptr());
        // SAFETY: each band has its edges and its byte. The assembly keeps to these 128 powers.
        unsafe {
            plr_infer_triangles(powers, edges.as_ptr(), bytes, bytes.add(bands), offset(exponent))
        };
    }
}

/// The assembly that joins transforms of this length.
#[cfg(not(thumb = "m0"))]
#[inline(always)]
fn joining<const LENGTH: usize>() -> unsafe extern "C" fn(*mut u32, *const i32) {
    unsafe extern "C" {
        fn plr_infer_fft_join_4(work: *mut u32, twiddles: *const i32);
        fn plr_infer_fft_join_8(work: *mut u32, twiddles: *const i32);
        fn plr_infer_fft_join_16(work: *mut u32, twiddles: *const i32);
        fn plr_infer_fft_join_32(work: *mut u32, twiddles: *const i32);
    }
    match LENGTH {
        4 => plr_infer_fft_join_4,
        8 => plr_infer_fft_join_8,
        16 => plr_infer_fft_join_16,
        _ => plr_infer_fft_join_32,
    }
}
