//! What the kernels for the M0, the M3 and the DSP cores leave to Rust.

use core::mem::MaybeUninit;

use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque, opaque_slice};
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

/// Fills `column` by ReLU.
///
/// # Safety
///
/// The tables must be aligned and in this core's order, their codes must have `BITS`, and
/// there must be just their features and their groups.
#[inline(always)]
pub(super) unsafe fn column<const BITS: usize>(
    dense: &Dense<'_>,
    features: &[u8],
    column: &mut [[u8; GROUP_UNITS]],
) {
    unsafe extern "C" {
        fn plr_infer_relu(sums: *const i32, words: *const i32, values: *mut u8, how: &[u32; 3]);
    }
    let count = ORDER.tiled_features(features.len(), BITS, GROUP_UNITS);
    let rest = features.get(count..).or_bug();
    let mut rest_bit = dense.shape.units * count * BITS;
    let rest_total = total(rest);
    let tiled_total = total(features.get(..count).or_bug());
    let offset = dense.code_offset(tiled_total + rest_total) as u32;
    let how = [offset, dense.activation.sum_shift, dense.activation.scale_shift];
    let mut tiles = dense.weights.as_ptr();
    let mut words = dense.words.as_ptr().cast::<i32>();
    let mut sums = MaybeUninit::<[i32; GROUP_UNITS]>::uninit();
    let sums = sums.as_mut_ptr().cast::<i32>();
    for values in opaque_slice(column) {
        // SAFETY: the groups are taken in the order that they are stored in, and each has its words.
        unsafe {
            if count > 0 {
                tiles = project!(BITS, 8)(tiles, features.as_ptr(), count, sums, tiled_total);
            }
            if !rest.is_empty() {
                add_rest::<BITS>(
                    dense.weights.as_ptr(),
                    rest_bit,
                    rest,
                    sums,
                    GROUP_UNITS,
                    count > 0,
                );
                rest_bit += GROUP_UNITS * rest.len() * BITS;
            }
            plr_infer_relu(sums, words, values.as_mut_ptr(), &how);
            words = words.add(GROUP_UNITS);
        }
        keep_rolled();
    }
}
