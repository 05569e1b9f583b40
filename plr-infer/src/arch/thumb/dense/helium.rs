//! What the Helium kernel leaves to Rust.

use core::mem::MaybeUninit;

use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::{BLOCK_UNITS, GROUP_UNITS};
use crate::arch::thumb::dense::progress::{Progress, project, total};

/// The last argument of `plr_infer_activate`.
#[repr(C)]
struct Activation<'a> {
    offset: i32,
    /// Both are negative, because VSHL shifts left.
    sum_shift: i32,
    scale_shift: i32,
    table: Option<&'a [u8; 256]>,
}

unsafe extern "C" {
    /// Σ code·x, over `count` codes that lie side by side from `bit` on.
    fn plr_infer_dot(
        weights: *const u8,
        bit: usize,
        x: *const u8,
        count: usize,
        bits: usize,
    ) -> i32;

    fn plr_infer_activate(sums: *mut i32, words: *const i32, units: usize, how: &Activation<'_>);
}

/// Writes the sums of the next eight units.
///
/// # Safety
///
/// The codes must have `BITS`, `progress` must stand at a group of eight, and `sums` must have room
/// for eight.
#[inline(always)]
pub(super) unsafe fn group<const BITS: usize>(progress: &mut Progress<'_>, sums: *mut i32) {
    let Progress { tiles, features, total, .. } = progress;
    // SAFETY: the caller vouches for the group and for `sums`. This kernel takes any count.
    *tiles = unsafe { project!(BITS, 8)(*tiles, features.as_ptr(), features.len(), sums, *total) };
}

/// Writes the sums of the units after the last eight.
///
/// # Safety
///
/// The codes must have `BITS`, `progress` must stand after the last group of eight, and `sums` must
/// have room for the units that remain.
#[inline(always)]
pub(super) unsafe fn last_units<const BITS: usize>(progress: &mut Progress<'_>, sums: *mut i32) {
    let Progress { dense, features, rest, .. } = *progress;
    let weights = dense.weights.as_ptr();
    let count = features.len();
    for unit in 0..dense.shape.units % GROUP_UNITS {
        let bit = rest + unit * count * BITS;
        // SAFETY: these units' rows follow the tiles, and `sums` has room for them.
        unsafe { *sums.add(unit) = plr_infer_dot(weights, bit, features.as_ptr(), count, BITS) };
    }
}

/// Turns a block's sums into hidden values.
///
/// # Safety
///
/// `words` and `sums` must be aligned, and each hold `units` values, at least one.
#[inline(always)]
pub(super) unsafe fn activate(
    dense: &Dense<'_>,
    offset: i32,
    words: *const i32,
    sums: *mut i32,
    units: usize,
) {
    let [sum_shift, scale_shift] = [dense.activation.sum_shift, dense.activation.scale_shift]
        .map(|shift| shift.wrapping_neg() as i32);
    let how = Activation { offset, sum_shift, scale_shift, table: dense.activation.table };
    // SAFETY: the caller vouches for each unit's word and sum.
    unsafe { plr_infer_activate(sums, words, units, &how) };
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
    let total = total(features);
    let mut tiles = dense.weights.as_ptr();
    let mut words = dense.words.as_ptr().cast::<i32>();
    let mut sums = MaybeUninit::<[i32; BLOCK_UNITS]>::uninit();
    let sums = sums.as_mut_ptr().cast::<i32>();
    // Units are activated a block at a time, which spares most of the calls.
    for block in opaque_slice(column).chunks_mut(BLOCK_UNITS / GROUP_UNITS) {
        let units = GROUP_UNITS * block.len();
        // SAFETY: the groups are taken in the order that they are stored in, and each has its words.
        unsafe {
            let mut next = sums;
            while next != sums.add(units) {
                tiles = project!(BITS, 8)(tiles, features.as_ptr(), features.len(), next, total);
                next = next.add(GROUP_UNITS);
                keep_rolled();
            }
            activate(dense, dense.code_offset(total), words, sums, units);
            words = words.add(units);
            for (at, values) in block.iter_mut().enumerate() {
                *values = *sums.cast::<[u8; GROUP_UNITS]>().add(at);
                keep_rolled();
            }
        }
    }
}
