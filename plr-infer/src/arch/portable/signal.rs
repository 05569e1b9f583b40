//! The loops of the front end `signal`.

use core::cell::Cell;

use crate::arch::bugs::OrBug;
use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled, opaque, opaque_slice};
use crate::arch::operands::scaler::{Run, Scaler};

/// Writes each value's level, and gives their count up to the last one that is out of range.
#[inline(always)]
pub(crate) fn scale<T: Copy + Default>(run: Run<'_, T>, level_of: fn(&Scaler, T) -> i32) -> usize {
    let scaler = Scaler::unpack(run.scaler);
    let mut outliers_end = 0;
    for (at, place) in run.levels.iter_mut().enumerate() {
        let level = level_of(&scaler, run.values.get(at * run.stride).copied().or_bug());
        if scaler.is_out_of_range(level) {
            core::hint::cold_path();
            outliers_end = at + 1;
        }
        *place = Scaler::saturated(level);
        keep_rolled();
    }
    outliers_end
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

/// Copies all of `from` to the start of `to`. Firmware is spared `memcpy`, which is large.
#[inline(always)]
pub(crate) fn copy_each<T: Copy>(from: &[T], to: &mut [T]) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = from;
        keep_rolled();
    }
}

#[inline(always)]
pub(crate) fn clear(words: &mut [u32]) {
    if !IS_MICROCONTROLLER {
        return words.fill(0);
    }
    for word in opaque_slice(words) {
        *word = opaque(0) as u32;
        keep_rolled();
    }
}

#[inline(always)]
pub(crate) fn keep_highest(highest: &mut [u32], bytes: &[u32]) {
    let highest: &mut [u8] = bytemuck::cast_slice_mut(highest);
    for (highest, &byte) in highest.iter_mut().zip(bytemuck::cast_slice::<_, u8>(bytes)) {
        *highest = byte.max(*highest);
        keep_rolled();
    }
}

/// The byte of a feature in sixteenths.
#[inline(always)]
pub(crate) fn stretched(sixteenths: i32, [centre, gain]: [u8; 2]) -> u8 {
    let stretched = (sixteenths - 16 * i32::from(centre)) * i32::from(gain);
    (128 + ((stretched + 128) >> 8)).clamp(0, 255) as u8
}

#[inline(always)]
pub(crate) fn stretch(sixteenths: &[i32], stretch: &[[u8; 2]], bytes: &mut [u8]) {
    for ((byte, &sixteenths), &stretch) in
        opaque_slice(bytes).iter_mut().zip(sixteenths).zip(stretch)
    {
        *byte = stretched(sixteenths, stretch);
        keep_rolled();
    }
}
