//! Drops the oldest part of a buffer.

use crate::arch::Native;
use crate::arch::hints::IS_MICROCONTROLLER;
use crate::arch::loops::Loops;
use crate::arch::portable::signal::shift_each;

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
