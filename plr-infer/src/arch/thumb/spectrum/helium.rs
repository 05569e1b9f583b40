//! The tables of the spectrum on Helium, and what it leaves to Rust.

use crate::arch::bugs::holds;
use crate::arch::portable;
use crate::arch::portable::fft::{Quarters, TWIDDLE_BITS, twiddle};
use crate::arch::portable::log::log2;
use crate::arch::portable::spectrum::{self, place, weight};

/// The tables for frames of `N` values.
#[repr(C)]
struct Window<const N: usize> {
    weights: [i16; N],
    /// How many bytes further each turn of the window's loop stores its values than the last.
    leaps: [i16; 8],
}

impl<const N: usize> Window<N> {
    const TABLES: &Self = &{
        let mut tables = Self { weights: [0; N], leaps: [0; _] };
        let mut at = 0;
        while at < N {
            tables.weights[at] = weight(N, at);
            at += 1;
        }
        at = 1;
        while at < tables.leaps.len() {
            tables.leaps[at - 1] = 8 * (place(N, 2 * at) as i16 - place(N, 2 * at - 2) as i16);
            at += 1;
        }
        tables
    };

    /// For each four bins from the middle one down, their cosines and then their sines.
    const PARTING: &[i16; 128] = &{
        let mut table = [0; _];
        let mut at = 0;
        while at < N / 4 {
            let place = at / 4 * 8 + at % 4;
            [table[place], table[place + 4]] = spectrum::parting(N, N / 4 - at);
            at += 1;
        }
        table
    };
}

unsafe extern "C" {
    /// Returns the shift in its low byte, and the rounded mean above that.
    fn plr_infer_fft_measure(frame: *const i16, weights: *const i16, length: usize) -> u32;
    /// Apply the window, shift the values right, and turn them into 16 transforms.
    fn plr_infer_fft_fours(
        frame: *const i16,
        tables: *const u8,
        work: *mut u32,
        mean_and_shift: u32,
    );
    fn plr_infer_fft_eights(
        frame: *const i16,
        tables: *const u8,
        work: *mut u32,
        mean_and_shift: u32,
    );
    fn plr_infer_band_levels(
        slots: *const u32,
        end: *const u32,
        levels: *mut i32,
        bands: usize,
        floor: u32,
        base: u32,
    );
}

#[inline(always)]
pub(in crate::arch::thumb) fn start<const N: usize>(frame: &[i16; N], work: &mut [u32; N]) -> u32 {
    const { assert!(N == 128 || N == 256, "the assembly takes no such frames") };
    let tables = Window::<N>::TABLES;
    let first = if N == 128 { plr_infer_fft_fours } else { plr_infer_fft_eights };
    // SAFETY: the frame, the tables and the work all have this length.
    unsafe {
        let both = plr_infer_fft_measure(frame.as_ptr(), tables.weights.as_ptr(), N);
        first(frame.as_ptr(), core::ptr::from_ref(tables).cast(), work.as_mut_ptr(), both);
        both & 0xFF
    }
}

/// # Safety
///
/// There must be four groups of transforms of 4 or 8 values, or one of 16 or 32.
#[inline(always)]
pub(super) unsafe fn join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
    // Two neighbouring butterflies' factors share a vector.
    let twiddles: &[[[i32; 2]; 3]; LENGTH] = const {
        &{
            let mut table = [[[0; 2]; 3]; LENGTH];
            let mut place = 0;
            while place < 3 * LENGTH {
                let (pair, which) = (place / 6 * 2, place / 2 % 3);
                let [cos, sin] = twiddle(LENGTH, pair + place % 2, which);
                let is_halved = LENGTH <= 8 || pair % (LENGTH / 2) == 0;
                let shift = 31 - TWIDDLE_BITS - is_halved as u32;
                table[place / 3][place % 3] = [(cos as i32) << shift, (sin as i32) << shift];
                place += 1;
            }
            table
        }
    };
    // SAFETY: the caller vouches for the groups, and the table is theirs.
    unsafe { super::joining::<LENGTH>()(groups.as_mut_ptr().cast(), twiddles.as_ptr().cast()) };
}

#[inline(always)]
pub(super) fn parting<const N: usize>() -> *const i16 {
    Window::<N>::PARTING.as_ptr()
}

#[inline(always)]
pub(in crate::arch::thumb) fn band_levels(slots: &[u32], floor: u32, levels: &mut [i32]) {
    let bands = levels.len();
    if bands < 4 {
        return portable::bands::levels(slots, floor, levels);
    }
    if holds(bands.is_power_of_two() && !slots.is_empty() && slots.len() & (2 * bands - 1) == 0) {
        let slots = slots.as_ptr_range();
        // SAFETY: there are whole slots, at least one, for a multiple of four bands.
        unsafe {
            plr_infer_band_levels(
                slots.start,
                slots.end,
                levels.as_mut_ptr(),
                bands,
                floor,
                log2(floor),
            );
        }
    }
}
