//! What the kernels for the M0, the M3 and the DSP cores leave to Rust.

use super::{Project, Projection, project};
use crate::assembly::{keep_rolled, opaque};
use crate::format::Order;
use crate::kernel::Layers;

/// Writes the sums of the next eight units.
#[inline(always)]
pub(super) unsafe fn group<const BITS: usize>(projection: &mut Projection<'_>, sums: *mut i32) {
    // SAFETY: the caller vouches for the group and for `sums`.
    unsafe { narrow::<BITS>(projection, project!(BITS, 8), 8, sums) };
}

/// Writes the sums of the units after the last eight.
#[inline(always)]
pub(super) unsafe fn last_units<const BITS: usize>(
    projection: &mut Projection<'_>,
    sums: *mut i32,
) {
    let hidden = projection.layers.hidden;
    // SAFETY: these groups are stored in this order, and `sums` has room for all of them.
    unsafe {
        if hidden & 4 != 0 {
            narrow::<BITS>(projection, project!(BITS, 4), 4, sums);
        }
        if hidden & 2 != 0 {
            narrow::<BITS>(projection, project!(BITS, 2), 2, sums.add(hidden & 4));
        }
        if hidden & 1 != 0 {
            narrow::<BITS>(projection, project!(BITS, 1), 1, sums.add(hidden & 6));
        }
    }
}

#[inline(always)]
unsafe fn narrow<const BITS: usize>(
    projection: &mut Projection<'_>,
    project: Project,
    units: usize,
    sums: *mut i32,
) {
    let features = projection.features;
    let count = Order::NATIVE.tiled_features(features.len(), BITS, units);
    let rest = features.get(count..).unwrap_or_default();
    // Only codes that are stored signed need the total.
    let needs_total = Order::NATIVE == Order::Dsp && units > 1;
    let total = if needs_total { projection.total.wrapping_sub(super::total(rest)) } else { 0 };
    // SAFETY: the next tiles are those of `units` units and `count` features, and their other
    // codes come next in the rest of W. The caller vouches for `sums`.
    unsafe {
        if count > 0 {
            projection.tiles = project(projection.tiles, features.as_ptr(), count, sums, total);
        }
        if !rest.is_empty() {
            let weights = projection.layers.weights.as_ptr();
            add_rest::<BITS>(weights, projection.rest, rest, sums, units, count > 0);
            projection.rest += units * rest.len() * BITS;
        }
    }
}

/// Adds the few features that fill no tile. `started` says that `sums` holds the others' share.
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
#[inline(always)]
pub(super) unsafe fn activate(
    layers: &Layers<'_>,
    offset: i32,
    mut words: *const i32,
    mut sums: *mut i32,
    units: usize,
) {
    // SAFETY: the caller vouches for at least one unit's word and sum, and for three more places.
    unsafe {
        let end = sums.add(opaque(units));
        loop {
            *sums = layers.activate((*sums).wrapping_sub(offset), *words).into();
            (sums, words) = (sums.add(1), words.add(1));
            keep_rolled();
            if sums == end {
                break;
            }
        }
        if !layers.hidden.is_multiple_of(4) {
            end.cast::<[i32; 3]>().write([0; 3]);
        }
    }
}
