//! Drives the assembly of the core being built for. Each family's file has the same functions.
//!
//! Units are taken a block at a time, so that the stack does not grow with their number: their
//! sums are made a group at a time, turned into hidden values in place, and added to the scores.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use super::Layers;
use crate::assembly::{keep_rolled, opaque};
use crate::format::Order;
use crate::format::order::{BLOCK_UNITS, GROUP_UNITS};

#[cfg(kernel = "mve")]
#[path = "helium.rs"]
mod family;
#[cfg(not(kernel = "mve"))]
#[path = "scalar.rs"]
mod family;

/// Writes each of a group's units' Σ code·x over `count` features to `sums`, and returns the next
/// group's weights. `count` is a multiple of the order's step, above 0, and `total` is their sum.
type Project = unsafe extern "C" fn(
    weights: *const u8,
    features: *const u8,
    count: usize,
    sums: *mut i32,
    total: u32,
) -> *const u8;

/// Names the assembly's [`Project`] for `$bits` and a group of `$units`.
macro_rules! project {
    ($bits:expr, $units:literal) => {
        match $bits {
            8 => project!(@ 8, $units),
            4 => project!(@ 4, $units),
            _ => project!(@ 2, $units),
        }
    };
    (@ $bits:literal, $units:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("plr_infer_project_", $bits, "_", $units)]
            fn project(_: *const u8, _: *const u8, _: usize, _: *mut i32, _: u32) -> *const u8;
        }
        project as $crate::kernel::tuned::Project
    }};
}
use project;

unsafe extern "C" {
    /// The sum of `count` bytes, at least one.
    fn plr_infer_total(features: *const u8, count: usize) -> u32;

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

/// The features, and how far W has been read.
struct Projection<'a> {
    layers: &'a Layers<'a>,
    features: &'a [u8],
    total: u32,
    /// The next group's tiles.
    tiles: *const u8,
    /// The next of the codes that lie side by side after all tiles, in bits from W's start.
    rest: usize,
}

#[inline(always)]
pub(super) fn total(bytes: &[u8]) -> u32 {
    // SAFETY: it reads just these bytes.
    if bytes.is_empty() { 0 } else { unsafe { plr_infer_total(bytes.as_ptr(), bytes.len()) } }
}

/// The kernel. `layers` must be in the native order, and in a whole file at a multiple of four.
#[inline(always)]
pub(super) fn scores<const BITS: usize>(layers: &Layers<'_>, features: &[u8], scores: &mut [i32]) {
    let (Some(features), Some(scores)) =
        (features.get(..layers.features), scores.get_mut(..layers.outputs))
    else {
        return;
    };
    let total = total(features);
    let (tiles, rest) = (layers.weights.as_ptr(), Order::NATIVE.tiled_bits(layers));
    let mut projection = Projection { layers, features, total, tiles, rest };
    let mut block: Block = [MaybeUninit::uninit(); _];
    let (sums, scores) = (block.as_mut_ptr().cast::<i32>(), scores.as_mut_ptr());
    let mut so_far = layers.intercepts.as_ptr().cast::<i32>();
    let hidden = if layers.hidden > BLOCK_UNITS { opaque(layers.hidden) } else { layers.hidden };
    let mut first = 0;
    while first < hidden {
        let units = (hidden - first).min(BLOCK_UNITS);
        let grouped = units - units % GROUP_UNITS;
        // SAFETY: `Layers::check` matched the tables' lengths to the sizes, the groups are taken
        // in the order that they are stored in, and the block has room for `units` sums. What
        // `plr_infer_classify` reads around D is there, as `Layers::classifier` says.
        unsafe {
            let mut next = sums;
            while next != sums.add(grouped) {
                family::group::<BITS>(&mut projection, next);
                next = next.add(GROUP_UNITS);
                keep_rolled();
            }
            if !layers.hidden.is_multiple_of(GROUP_UNITS) && grouped != units {
                family::last_units::<BITS>(&mut projection, next);
            }
            let words = layers.units.as_ptr().cast::<i32>().add(first);
            family::activate(layers, layers.code_offset(total), words, sums, units);
            let entries = layers.classifier.as_ptr().add(first * layers.outputs);
            plr_infer_classify(entries, sums, units, scores, layers.outputs, so_far);
        }
        so_far = scores;
        first += BLOCK_UNITS;
        keep_rolled();
    }
}
