//! Calls `fft.s`.

use crate::arch::portable::fft::{Quarters, TWIDDLE_BITS, Twiddles};

#[inline(always)]
pub(super) fn join<const LENGTH: usize>(
    groups: &mut [Quarters<LENGTH>],
    twiddles: &[Twiddles; LENGTH],
) {
    const { assert!(TWIDDLE_BITS == 12 && LENGTH > 0, "the assembly takes no such transforms") };
    unsafe extern "C" {
        fn plr_infer_fft_join(start: *mut u32, apart: usize, _: *const Twiddles, end: *mut u32);
    }
    if !groups.is_empty() {
        let groups = groups.as_mut_ptr_range();
        // SAFETY: there is a group, and the types give each four values for each set of factors.
        unsafe {
            plr_infer_fft_join(
                groups.start.cast(),
                8 * LENGTH,
                twiddles.as_ptr(),
                groups.end.cast(),
            )
        };
    }
}
