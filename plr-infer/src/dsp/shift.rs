//! Drops the oldest part of a buffer.

use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled};

/// Moves all but the first `by` bytes to the start. Firmware is spared `memmove`, which is large.
#[inline(never)]
pub(crate) fn shift_down(bytes: &mut [u8], by: usize) {
    if by >= bytes.len() {
        return;
    }
    if !IS_MICROCONTROLLER {
        return bytes.copy_within(by.., 0);
    }
    match bytemuck::try_cast_slice_mut::<u8, u32>(bytes) {
        Ok(words) if by.is_multiple_of(4) => shift_each(words, by / 4),
        _ => shift_each(bytes, by),
    }
}

#[inline(always)]
fn shift_each<T: Copy>(items: &mut [T], by: usize) {
    let items = core::cell::Cell::from_mut(items).as_slice_of_cells();
    for (to, from) in items.iter().zip(items.get(by..).unwrap_or_default()) {
        to.set(from.get());
        keep_rolled();
    }
}
