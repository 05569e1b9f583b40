//! Drives `residuals.s`.

use crate::arch::operands::residuals::Residuals;

unsafe extern "C" {
    fn plr_infer_residuals(
        features: *const u8,
        centre: *const u8,
        scales: *const u8,
        bytes: *mut u8,
        count: usize,
        most: i32,
    ) -> u32;
}

#[inline(always)]
pub(super) fn residuals(Residuals { features, centre, scales, bytes, most }: Residuals<'_>) -> u32 {
    let (count, bytes) = (bytes.len(), bytes.as_mut_ptr());
    // SAFETY: all four slices have this length, which is at least 1.
    unsafe {
        plr_infer_residuals(features.as_ptr(), centre.as_ptr(), scales.as_ptr(), bytes, count, most)
    }
}
