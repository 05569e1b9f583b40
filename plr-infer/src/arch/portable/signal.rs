//! The loops of the front end `signal`.

use core::cell::Cell;

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::keep_rolled;
use crate::arch::operands::scaler::{Reading, Scaler};

/// Writes each value's level and byte, and says whether any is out of range.
#[inline(always)]
pub(crate) fn scale<T: Copy>(reading: Reading<'_, T>, level_of: fn(&Scaler, T) -> i32) -> bool {
    let Reading { values, scalers, levels, stride, bytes } = reading;
    let mut out_of_range = false;
    let mut place = 0;
    for ((&value, packed), byte) in values.iter().zip(scalers).zip(bytes) {
        let scaler = Scaler::unpack(packed);
        let level = level_of(&scaler, value);
        out_of_range |= scaler.is_out_of_range(level);
        let level = Scaler::saturated(level);
        if holds(place < levels.len()) {
            levels[place] = level;
        }
        *byte = scaler.byte(level);
        place += stride;
        keep_rolled();
    }
    out_of_range
}

/// Writes four times each level, and returns their sum, the lowest and the highest.
#[inline(always)]
pub(crate) fn spread_out(levels: &[i16], quarters: &mut [i32]) -> [i32; 3] {
    let mut sum = 0_i32;
    let mut lowest = i16::MAX;
    let mut highest = i16::MIN;
    for (quarters, &level) in quarters.iter_mut().zip(levels) {
        *quarters = i32::from(level) << 2;
        sum = sum.wrapping_add(level.into());
        lowest = lowest.min(level);
        highest = highest.max(level);
        keep_rolled();
    }
    [sum, lowest.into(), highest.into()]
}

/// Replaces each value by the mean of it and the one `lag` later, rounded down. It returns the sum
/// of the sizes of those changes, and the number of rises.
#[inline(always)]
pub(crate) fn compare_and_smooth(values: &mut [i32], lag: usize) -> [u32; 2] {
    let values = Cell::from_mut(values).as_slice_of_cells();
    let mut sizes = 0_u32;
    let mut rises = 0_u32;
    for (earlier, later) in values.iter().zip(values.get(lag..).or_bug()) {
        let later = later.get();
        let fall = earlier.get().wrapping_sub(later);
        earlier.set(later.wrapping_add(fall >> 1));
        sizes = sizes.wrapping_add(fall.unsigned_abs());
        rises = rises.wrapping_add(fall as u32 >> 31);
        keep_rolled();
    }
    [sizes, rises]
}

/// The sum of the sizes of the changes over `lag`.
#[inline(always)]
pub(crate) fn distance(levels: &[i16], lag: usize) -> u32 {
    levels.iter().zip(levels.get(lag..).or_bug()).fold(0, |sum, (&earlier, &later)| {
        keep_rolled();
        sum.wrapping_add((i32::from(later) - i32::from(earlier)).unsigned_abs())
    })
}

/// Writes clamp(128 + (change·`factor` >> 14), 0, 255) for each change over `lag`.
#[inline(always)]
pub(crate) fn scale_changes(levels: &[i16], lag: usize, factor: i32, bytes: &mut [u8]) {
    let pairs = levels.iter().zip(levels.get(lag..).or_bug());
    for (byte, (&earlier, &later)) in bytes.iter_mut().zip(pairs) {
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

/// Moves all but the first `by` items to the start.
#[inline(never)]
pub(crate) fn shift_each<T: Copy>(items: &mut [T], by: usize) {
    let items = Cell::from_mut(items).as_slice_of_cells();
    for (to, from) in items.iter().zip(items.get(by..).unwrap_or_default()) {
        to.set(from.get());
        keep_rolled();
    }
}
