//! What the kernels for the M0, the M3 and the DSP cores leave to Rust.

use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::{GROUP_UNITS, Order};
use crate::arch::thumb::dense::progress::{ORDER, Progress, Project, project, total};

/// Writes the sums of the next eight units.
///
/// # Safety
///
/// The codes must have `BITS`, `progress` must stand at a group of eight, and `sums` must have room
/// for eight.
#[inline(always)]
pub(super) unsafe fn group<const BITS: usize>(progress: &mut Progress<'_>, sums: *mut i32) {
    // SAFETY: the caller vouches for the group and for `sums`.
    unsafe { group_of::<BITS>(progress, project!(BITS, 8), 8, sums) };
}

/// Writes the sums of the units after the last eight.
///
/// # Safety
///
/// The codes must have `BITS`, `progress` must stand after the last group of eight, and `sums` must
/// have room for the units that remain.
#[inline(always)]
pub(super) unsafe fn last_units<const BITS: usize>(progress: &mut Progress<'_>, sums: *mut i32) {
    let hidden = progress.dense.shape.units;
    // SAFETY: these groups are stored in this order, and `sums` has room for all of them.
    unsafe {
        if hidden & 4 != 0 {
            group_of::<BITS>(progress, project!(BITS, 4), 4, sums);
        }
        if hidden & 2 != 0 {
            group_of::<BITS>(progress, project!(BITS, 2), 2, sums.add(hidden & 4));
        }
        if hidden & 1 != 0 {
            group_of::<BITS>(progress, project!(BITS, 1), 1, sums.add(hidden & 6));
        }
    }
}

/// Writes the sums of the next group.
///
/// # Safety
///
/// The codes must have `BITS`, `progress` must stand at a group of `units`, `project` must be the
/// assembly for those two, and `sums` must have room for the group.
#[inline(always)]
unsafe fn group_of<const BITS: usize>(
    progress: &mut Progress<'_>,
    project: Project,
    units: usize,
    sums: *mut i32,
) {
    let features = progress.features;
    let count = ORDER.tiled_features(features.len(), BITS, units);
    let rest = features.get(count..).or_bug();
    // Only codes that are stored signed need the total.
    let needs_total = ORDER == Order::Dsp && units > 1;
    let total = if needs_total { progress.total.wrapping_sub(total(rest)) } else { 0 };
    // SAFETY: the next tiles are those of `units` units and `count` features, and their other
    // codes come next in the rest of W. The caller vouches for `sums`.
    unsafe {
        if count > 0 {
            progress.tiles = project(progress.tiles, features.as_ptr(), count, sums, total);
        }
        if !rest.is_empty() {
            let weights = progress.dense.weights.as_ptr();
            add_rest::<BITS>(weights, progress.rest, rest, sums, units, count > 0);
            progress.rest += units * rest.len() * BITS;
        }
    }
}

/// Adds the few features that fill no tile. `started` says that `sums` holds the others' share.
///
/// # Safety
///
/// From `bit` on, `weights` must hold a code of `BITS` for each unit and feature. `sums` must have
/// room for `units`, and be written already if `started`.
#[inline(never)]
unsafe fn add_rest<const BITS: usize>(
    weights: *const u8,
    mut bit: usize,
    features: &[u8],
    sums: *mut i32,
    units: usize,
    started: bool,
) {
    for unit in 0..opaque(units) {
        // SAFETY: the caller vouches for a sum and for a code of each feature, for every unit.
        unsafe {
            let mut sum = if started { *sums.add(unit) } else { 0 };
            for at in 0..opaque(features.len()) {
                let x = *features.get_unchecked(at);
                let code = (*weights.add(bit / 8) >> (bit % 8)) & (u8::MAX >> (8 - BITS));
                sum = sum.wrapping_add(i32::from(code) * i32::from(x));
                bit += BITS;
                keep_rolled();
            }
            *sums.add(unit) = sum;
            keep_rolled();
        }
    }
}

/// Turns a block's sums into hidden values, and fills their last four up with zeros.
///
/// # Safety
///
/// `words` and `sums` must be aligned, and each hold `units` values, at least one. `sums` must have
/// room for three more.
#[inline(always)]
pub(super) unsafe fn activate(
    dense: &Dense<'_>,
    offset: i32,
    mut words: *const i32,
    mut sums: *mut i32,
    units: usize,
) {
    // SAFETY: the caller vouches for at least one unit's word and sum, and for three more places.
    unsafe {
        let end = sums.add(opaque(units));
        loop {
            *sums = dense.activate((*sums).wrapping_sub(offset), *words).into();
            sums = sums.add(1);
            words = words.add(1);
            keep_rolled();
            if sums == end {
                break;
            }
        }
        if !dense.shape.units.is_multiple_of(4) {
            end.cast::<[i32; 3]>().write([0; 3]);
        }
    }
}

/// Turns a group's sums into `values`, by ReLU.
///
/// # Safety
///
/// `words` and `sums` must be aligned, and each hold a group's values.
#[inline(always)]
pub(super) unsafe fn activate_group(
    dense: &Dense<'_>,
    offset: i32,
    words: *const i32,
    sums: *mut i32,
    values: &mut [u8; GROUP_UNITS],
) {
    for (unit, value) in values.iter_mut().enumerate() {
        // SAFETY: the caller vouches for each unit's word and sum.
        *value = unsafe { dense.level((*sums.add(unit)).wrapping_sub(offset), *words.add(unit)) };
    }
}
