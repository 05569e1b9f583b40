//! Drives the assembly of the front end `signal`.

use crate::arch::bugs::holds;
use crate::arch::operands::scaler::{Packed, Run};

unsafe extern "C" {
    fn plr_infer_move_words(to: *mut u32, from: *const u32, count: usize);
    fn plr_infer_clear_words(words: *mut u32, count: usize);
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

/// Scales values until the levels reach their `end`, at least one. It returns the place after the
/// last level that is out of range, or else `levels`.
type Scale<T> = unsafe extern "C" fn(
    values: *const T,
    scaler: &Packed,
    levels: *mut i16,
    end: *mut i16,
    stride_bytes: usize,
) -> *mut i16;

/// Names the assembly's [`Scale`] for values of a type.
macro_rules! scale {
    ($name:literal, $value:ty) => {{
        unsafe extern "C" {
            #[cfg_attr(not(thumb = "mve"), link_name = concat!("plr_infer_scale_", $name))]
            #[cfg_attr(thumb = "mve", link_name = concat!("plr_infer_scale_vectors_of_", $name))]
            fn scale(_: *const $value, _: &Packed, _: *mut i16, _: *mut i16, _: usize) -> *mut i16;
        }
        scale
    }};
}

#[inline(always)]
pub(super) fn scale_floats(run: Run<'_, f32>) -> usize {
    scale(run, scale!("floats", f32))
}

#[inline(always)]
pub(super) fn scale_integers(run: Run<'_, i16>) -> usize {
    scale(run, scale!("integers", i16))
}

#[inline(always)]
fn scale<T>(run: Run<'_, T>, scale: Scale<T>) -> usize {
    let levels = run.levels.as_mut_ptr_range();
    let stride_bytes = run.stride * size_of::<T>();
    // SAFETY: a run has at least one level, and a value for each. The result lies among the levels.
    unsafe {
        scale(run.values.as_ptr(), run.scaler, levels.start, levels.end, stride_bytes)
            .offset_from_unsigned(levels.start)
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

#[inline(always)]
pub(super) fn copy_words(from: &[u32], to: &mut [u32]) {
    if !from.is_empty() && holds(from.len() <= to.len()) {
        // SAFETY: at least one word moves, and each has a place.
        unsafe { plr_infer_move_words(to.as_mut_ptr(), from.as_ptr(), from.len()) };
    }
}

#[inline(always)]
pub(super) fn clear_words(words: &mut [u32]) {
    // SAFETY: it writes just these words, if there are any.
    unsafe { plr_infer_clear_words(words.as_mut_ptr(), words.len()) };
}

#[cfg(any(thumb = "dsp", thumb = "mve"))]
#[inline(always)]
pub(super) fn keep_highest(highest: &mut [u32], bytes: &[u32]) {
    unsafe extern "C" {
        fn plr_infer_keep_highest(highest: *mut u32, bytes: *const u32, words: usize);
    }
    if holds(!highest.is_empty() && highest.len() <= bytes.len()) {
        // SAFETY: both have these words, at least one.
        unsafe { plr_infer_keep_highest(highest.as_mut_ptr(), bytes.as_ptr(), highest.len()) };
    }
}

#[cfg(thumb = "mve")]
#[inline(always)]
pub(super) fn stretch(sixteenths: &[i32], stretch: &[[u8; 2]], bytes: &mut [u8]) {
    unsafe extern "C" {
        fn plr_infer_stretch(from: *const i32, stretch: *const [u8; 2], to: *mut u8, count: usize);
    }
    let count = bytes.len();
    if holds(count > 0 && count <= sixteenths.len() && count <= stretch.len()) {
        // SAFETY: each byte has its value and its stretch, and there is at least one.
        unsafe {
            plr_infer_stretch(sixteenths.as_ptr(), stretch.as_ptr(), bytes.as_mut_ptr(), count)
        };
    }
}
