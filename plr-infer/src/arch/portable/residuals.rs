//! The residuals of a sample from a centre.

use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled, opaque_slice};
use crate::arch::operands::residuals::Residuals;

/// Writes the bytes, and gives the sum of the squares.
#[inline(always)]
pub(crate) fn residuals(Residuals { features, centre, scales, bytes, most }: Residuals<'_>) -> u32 {
    let usual = most.min(127);
    let mut squares = 0_u32;
    for (((byte, &x), &centre), &scale) in
        opaque_slice(bytes).iter_mut().zip(features).zip(centre).zip(scales)
    {
        let mut residual = ((i32::from(x) - i32::from(centre)) * i32::from(scale)) >> 4;
        let mut shifted = residual + 128;
        // A host's vector instructions clamp faster than they branch.
        if !IS_MICROCONTROLLER || (residual + usual) as u32 > 2 * usual as u32 {
            if IS_MICROCONTROLLER {
                core::hint::cold_path();
            }
            residual = residual.max(-most).min(most);
            shifted = (residual + 128).clamp(0, 255);
        }
        *byte = shifted as u8;
        squares = squares.wrapping_add(residual.wrapping_mul(residual) as u32);
        keep_rolled();
    }
    squares
}
