//! Moves values into a buffer, and drops its oldest part.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::IS_MICROCONTROLLER;
use crate::arch::loops::Loops;
use crate::arch::portable::signal::{copy_each, shift_each};

/// Moves all but the first `by` bytes to the start. Firmware is spared `memmove`, which is large.
#[inline(always)]
pub(crate) fn shift_down(bytes: &mut [u8], by: usize) {
    if by >= bytes.len() {
        return;
    }
    if !IS_MICROCONTROLLER {
        return bytes.copy_within(by.., 0);
    }
    match bytemuck::try_cast_slice_mut::<u8, u32>(bytes) {
        Ok(words) if by.is_multiple_of(4) => Native::shift_words(words, by / 4),
        _ => shift_each(bytes, by),
    }
}

/// Copies all of `from` to the start of `to`, in words if both start at one.
#[inline(always)]
pub(crate) fn copy_samples(mut from: &[i16], mut to: &mut [i16]) {
    let even = from.len().min(to.len()) & !1;
    let (pairs, room) = (from.get(..even).or_bug(), to.get_mut(..even).or_bug());
    if let (Ok(words), Ok(places)) =
        (bytemuck::try_cast_slice(pairs), bytemuck::try_cast_slice_mut(room))
    {
        Native::copy_words(words, places);
        (from, to) = (from.get(even..).or_bug(), to.get_mut(even..).or_bug());
    }
    copy_each(from, to);
}
