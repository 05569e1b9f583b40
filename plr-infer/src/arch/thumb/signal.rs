//! Drives the assembly of the front end `signal`.

use crate::arch::bugs::holds;
use crate::arch::operands::scaler::{Packed, Reading};

unsafe extern "C" {
    fn plr_infer_move_words(to: *mut u32, from: *const u32, count: usize);
    fn plr_infer_spread_out(
        levels: *const i16,
        quarters: *mut i32,
        count: usize,
        out: &mut [i32; 3],
    );
    fn plr_infer_compare_and_smooth(values: *mut i32, later: *const i32, count: usize) -> u64;
    fn plr_infer_distance(levels: *const i16, lag_bytes: usize, count: usize) -> u32;
    fn plr_infer_scale_changes(
        levels: *const i16,
        lag_bytes: usize,
        count: usize,
        factor: i32,
        bytes: *mut u8,
    );
    fn plr_infer_agreement(first: *const u32, second: *const u32, words: usize) -> i32;
}

/// Scales values until the bytes reach their `end`, at least one, and says whether any is out of range.
type Scale<T> = unsafe extern "C" fn(
    values: *const T,
    scalers: *const Packed,
    levels: *mut i16,
    bytes: *mut u8,
    stride_bytes: usize,
    end: *mut u8,
) -> bool;

unsafe extern "C" {
    fn plr_infer_scale_floats(
        _: *const f32,
        _: *const Packed,
        _: *mut i16,
        _: *mut u8,
        _: usize,
        _: *mut u8,
    ) -> bool;
    fn plr_infer_scale_integers(
        _: *const i16,
        _: *const Packed,
        _: *mut i16,
        _: *mut u8,
        _: usize,
        _: *mut u8,
    ) -> bool;
}

#[inline(always)]
pub(super) fn scale_floats(reading: Reading<'_, f32>) -> bool {
    scale(reading, plr_infer_scale_floats)
}

#[inline(always)]
pub(super) fn scale_integers(reading: Reading<'_, i16>) -> bool {
    scale(reading, plr_infer_scale_integers)
}

#[inline(always)]
fn scale<T>(reading: Reading<'_, T>, scale: Scale<T>) -> bool {
    let Reading { values, scalers, levels, stride, bytes } = reading;
    let bytes = bytes.as_mut_ptr();
    // SAFETY: a reading has at least one value, and a scaler, a level and a byte for each.
    unsafe {
        let end = bytes.add(values.len());
        scale(values.as_ptr(), scalers.as_ptr(), levels.as_mut_ptr(), bytes, 2 * stride, end)
    }
}

#[inline(always)]
pub(super) fn spread_out(levels: &[i16], quarters: &mut [i32]) -> [i32; 3] {
    let mut out = [0; 3];
    if holds(!levels.is_empty() && levels.len() <= quarters.len()) {
        // SAFETY: there is at least one level, and room for each.
        unsafe {
            plr_infer_spread_out(levels.as_ptr(), quarters.as_mut_ptr(), levels.len(), &mut out)
        };
    }
    out
}

#[inline(always)]
pub(super) fn compare_and_smooth(values: &mut [i32], lag: usize) -> [u32; 2] {
    if !holds(lag < values.len()) {
        return [0; 2];
    }
    let count = values.len() - lag;
    let values = values.as_mut_ptr();
    // SAFETY: there is at least one change, and both its values lie within the slice.
    let both = unsafe { plr_infer_compare_and_smooth(values, values.add(lag), count) };
    [both as u32, (both >> 32) as u32]
}

#[inline(always)]
pub(super) fn distance(levels: &[i16], lag: usize) -> u32 {
    if !holds(lag < levels.len()) {
        return 0;
    }
    // SAFETY: there is at least one change, and both its levels lie within the slice.
    unsafe { plr_infer_distance(levels.as_ptr(), 2 * lag, levels.len() - lag) }
}

#[inline(always)]
pub(super) fn scale_changes(levels: &[i16], lag: usize, factor: i32, bytes: &mut [u8]) {
    let count = levels.len().wrapping_sub(lag);
    if holds(lag < levels.len() && count <= bytes.len()) {
        // SAFETY: there is at least one change, both its levels lie within the slice, and each
        // has a byte.
        unsafe {
            plr_infer_scale_changes(levels.as_ptr(), 2 * lag, count, factor, bytes.as_mut_ptr())
        };
    }
}

#[inline(always)]
pub(super) fn agreement(first: &[u32], second: &[u32]) -> i32 {
    if !holds(!first.is_empty() && first.len() <= second.len()) {
        return 0;
    }
    // SAFETY: both have these words, at least one.
    unsafe { plr_infer_agreement(first.as_ptr(), second.as_ptr(), first.len()) }
}

#[inline(always)]
pub(super) fn shift_words(words: &mut [u32], by: usize) {
    if by < words.len() {
        let count = words.len() - by;
        let words = words.as_mut_ptr();
        // SAFETY: at least one word moves, and each is read before its place is written.
        unsafe { plr_infer_move_words(words, words.add(by), count) };
    }
}
