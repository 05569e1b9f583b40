//! The loops that compare the changes of a signal's channels.

use crate::arch::hints::keep_rolled;

/// Σ |later − earlier|, over the shorter of the two.
#[inline(always)]
pub(crate) fn distance(earlier: &[i16], later: &[i16]) -> u32 {
    earlier.iter().zip(later).fold(0, |sum, (&earlier, &later)| {
        keep_rolled();
        sum.wrapping_add((i32::from(later) - i32::from(earlier)).unsigned_abs())
    })
}

/// Writes clamp(128 + ((later − earlier)·`factor` >> 14), 0, 255). No product may overflow.
#[inline(always)]
pub(crate) fn scale_changes(earlier: &[i16], later: &[i16], factor: i32, bytes: &mut [u8]) {
    for (byte, (&earlier, &later)) in bytes.iter_mut().zip(earlier.iter().zip(later)) {
        let steps = (i32::from(later) - i32::from(earlier)).wrapping_mul(factor) >> 14;
        *byte = (steps + 128).clamp(0, 255) as u8;
        keep_rolled();
    }
}

/// Σ (|u + v − 255| − |u − v|) over the bytes u of `first` and v of `second`, which is no shorter.
#[inline(always)]
pub(crate) fn agreement(first: &[u32], second: &[u32]) -> i32 {
    let first: &[u8] = bytemuck::cast_slice(first);
    let second: &[u8] = bytemuck::cast_slice(second);
    first.iter().zip(second).fold(0, |sum, (&u, &v)| {
        keep_rolled();
        sum.wrapping_add(i32::from(u.abs_diff(!v))).wrapping_sub(u.abs_diff(v).into())
    })
}
