//! Drives the dense assembly of the core being built for. Each core's file has the same functions.
//!
//! Units are taken a block at a time, so that the stack does not grow with their number: their
//! sums are made a group at a time, turned into values in place, and handed on.

#[cfg(thumb = "mve")]
mod helium;
pub(super) mod progress;
#[cfg(not(thumb = "mve"))]
mod scalar;

use core::mem::MaybeUninit;

use crate::arch::bugs::holds;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::{BLOCK_UNITS, GROUP_UNITS};
#[cfg(thumb = "mve")]
use helium as driver;
use progress::{ORDER, Progress, project, total};
#[cfg(not(thumb = "mve"))]
use scalar as driver;

unsafe extern "C" {
    /// Writes `so_far` plus a block's share to `scores`. It may overwrite `hidden`, and may read
    /// up to 3 bytes after the entries and 31 before them.
    fn plr_infer_classify(
        entries: *const u8,
        hidden: *mut i32,
        units: usize,
        scores: *mut i32,
        outputs: usize,
        so_far: *const i32,
    );
}

/// A block's sums and then its hidden values, with room for three zeros after them.
type Block = [MaybeUninit<i32>; BLOCK_UNITS + 3];

/// Fills `scores`. It does nothing if the assembly cannot read these tables.
#[inline(always)]
pub(super) fn scores<const BITS: usize>(
    dense: &Dense<'_>,
    classifier: &Classifier<'_>,
    features: &[u8],
    scores: &mut [i32],
) {
    let outputs = classifier.outputs;
    let is_readable = classifier.order == ORDER
        && classifier.units == dense.shape.units
        && classifier.is_placed_for_tuning();
    if !holds(is_readable && scores.len() >= outputs) {
        return;
    }
    let scores = scores.as_mut_ptr();
    let mut so_far = classifier.intercepts.as_ptr().cast::<i32>();
    project_blocks::<BITS>(
        dense,
        features,
        #[inline(always)]
        |first, hidden, units| {
            // SAFETY: D has these units' entries and its margins, the intercepts are aligned, and
            // there is a score for each output.
            unsafe {
                let entries = classifier.entries.as_ptr().add(first * outputs);
                plr_infer_classify(entries, hidden, units, scores, outputs, so_far);
            }
            so_far = scores;
        },
    );
}

/// Fills `column` by ReLU. It does nothing if the assembly cannot read these tables.
#[inline(always)]
pub(super) fn column<const BITS: usize>(dense: &Dense<'_>, features: &[u8], column: &mut [u8]) {
    let shape = &dense.shape;
    let is_readable = dense.order == ORDER && shape.bits == BITS && dense.is_aligned();
    let is_whole = column.len() == shape.units && shape.units.is_multiple_of(GROUP_UNITS);
    if holds(is_readable && is_whole && features.len() == shape.features) {
        // SAFETY: all that it asks for has just been checked.
        unsafe { driver::column::<BITS>(dense, features, column.as_chunks_mut().0) };
    }
}

/// Σ code·x for each of eight units. They are zeros if the assembly cannot read these tables.
#[inline(always)]
pub(super) fn group_sums<const BITS: usize>(
    dense: &Dense<'_>,
    features: &[u8],
    total: u32,
) -> [i32; GROUP_UNITS] {
    let shape = &dense.shape;
    let is_readable = dense.order == ORDER && shape.bits == BITS && dense.is_aligned();
    let is_whole = shape.units == GROUP_UNITS && shape.features.is_multiple_of(4);
    if !holds(is_readable && is_whole && features.len() == shape.features) {
        return [0; GROUP_UNITS];
    }
    let mut sums = MaybeUninit::<[i32; GROUP_UNITS]>::uninit();
    let (codes, count) = (dense.weights.as_ptr(), features.len());
    // SAFETY: these are the tiles of one group, which a multiple of four features fills in every
    // order, and the assembly writes all eight sums.
    unsafe {
        project!(BITS, 8)(codes, features.as_ptr(), count, sums.as_mut_ptr().cast(), total);
        sums.assume_init()
    }
}

/// Computes f(Wx + b). For each block it calls `take` with the first unit, the [`Block`] of values
/// and their number. It does nothing if the assembly cannot read these tables.
#[inline(always)]
fn project_blocks<const BITS: usize>(
    dense: &Dense<'_>,
    features: &[u8],
    mut take: impl FnMut(usize, *mut i32, usize),
) {
    let shape = &dense.shape;
    let is_readable = dense.order == ORDER && shape.bits == BITS && dense.is_aligned();
    let (true, Some(features)) = (is_readable, features.get(..shape.features)) else {
        holds(false);
        return;
    };
    let total = total(features);
    let tiles = dense.weights.as_ptr();
    let mut progress = Progress { dense, features, total, tiles, rest: ORDER.tiled_bits(shape) };
    let mut block: Block = [MaybeUninit::uninit(); _];
    let sums = block.as_mut_ptr().cast::<i32>();
    let all_units = if shape.units > BLOCK_UNITS { opaque(shape.units) } else { shape.units };
    let mut first = 0;
    while first < all_units {
        let units = (all_units - first).min(BLOCK_UNITS);
        let grouped = units - units % GROUP_UNITS;
        // SAFETY: the tables are aligned and have the lengths of their shape, the groups are taken
        // in the order that they are stored in, and the block has room for `units` sums and three
        // more.
        unsafe {
            let mut next = sums;
            while next != sums.add(grouped) {
                driver::group::<BITS>(&mut progress, next);
                next = next.add(GROUP_UNITS);
                keep_rolled();
            }
            if !shape.units.is_multiple_of(GROUP_UNITS) && grouped != units {
                driver::last_units::<BITS>(&mut progress, next);
            }
            let words = dense.words.as_ptr().cast::<i32>().add(first);
            driver::activate(dense, dense.code_offset(total), words, sums, units);
        }
        take(first, sums, units);
        first += BLOCK_UNITS;
        keep_rolled();
    }
}
