//! What the spectrum of the cores without Helium leaves to Rust.

use crate::arch::portable::fft::Quarters;
use crate::arch::portable::spectrum::{parting_table, shift_for, window_table};

unsafe extern "C" {
    /// Takes the mean off, applies the window, and joins the values in pairs. It returns the sum of
    /// their magnitudes.
    fn plr_infer_fft_window(
        frame: *const i16,
        work: *mut u32,
        table: *const [i16; 3],
        length_bits: u32,
    ) -> u32;
    /// Shift the values, and turn them into 16 transforms of 4 or of 8.
    fn plr_infer_fft_fours(work: *mut u32, shift: u32);
    fn plr_infer_fft_eights(work: *mut u32, shift: u32);
}

#[inline(always)]
pub(in crate::arch::thumb) fn start<const N: usize>(frame: &[i16; N], work: &mut [u32; N]) -> u32 {
    const { assert!(N == 128 || N == 256, "the assembly takes no such frames") };
    let (work, table) = (work.as_mut_ptr(), window_table::<N>().as_ptr());
    // SAFETY: the frame, the table and the work all have this length.
    unsafe {
        let shift = shift_for::<N>(plr_infer_fft_window(frame.as_ptr(), work, table, N.ilog2()));
        (if N == 128 { plr_infer_fft_fours } else { plr_infer_fft_eights })(work, shift);
        shift
    }
}

/// # Safety
///
/// There must be four groups of transforms of 4 or 8 values, or one of 16 or 32.
#[cfg(thumb = "m0")]
#[inline(always)]
pub(super) unsafe fn join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
    use crate::arch::portable::fft::{Twiddles, twiddles};
    unsafe extern "C" {
        fn plr_infer_fft_join(start: *mut u32, apart: usize, _: *const Twiddles, end: *mut u32);
    }
    let (groups, twiddles) = (groups.as_mut_ptr_range(), const { &twiddles::<LENGTH>() });
    // SAFETY: there is a group, and the types give each four values for each set of factors.
    unsafe {
        plr_infer_fft_join(groups.start.cast(), 8 * LENGTH, twiddles.as_ptr(), groups.end.cast());
    }
}

/// # Safety
///
/// There must be four groups of transforms of 4 or 8 values, or one of 16 or 32.
#[cfg(not(thumb = "m0"))]
#[inline(always)]
pub(super) unsafe fn join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
    // A cosine and a sine as two words, which one instruction loads.
    let twiddles: &[[[i32; 2]; 3]; LENGTH] = const {
        &{
            let mut table = [[[0; 2]; 3]; LENGTH];
            let mut at = 0;
            while at < 3 * LENGTH {
                let [cos, sin] = crate::arch::portable::fft::twiddle(LENGTH, at / 3, at % 3);
                table[at / 3][at % 3] = [cos as i32, sin as i32];
                at += 1;
            }
            table
        }
    };
    // SAFETY: the caller vouches for the groups, and the table is theirs.
    unsafe { super::joining::<LENGTH>()(groups.as_mut_ptr().cast(), twiddles.as_ptr().cast()) };
}

#[inline(always)]
pub(super) fn parting<const N: usize>() -> *const i16 {
    parting_table::<N>().as_ptr().cast()
}
