//! Pools one row's gradients into two rows of cells.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::operands::edges::{Axis, Columns, EdgeRow};

/// Turns zeros into the table: for each cell, the number of columns from its centre to the next
/// one's, and then each column's weight in this cell (low half) and in the next (high half).
#[inline(always)]
pub(in crate::arch) fn list_columns<'t>(across: &Axis, table: &'t mut [u32]) -> Columns<'t> {
    if !holds(table.len() == across.table_words()) {
        return Columns::default();
    }
    let mut last_cell = 0;
    let mut first = 0;
    for x in 0..opaque(across.pixels()) {
        let (cell, own, next) = across.share(x);
        if cell != last_cell {
            last_cell = cell;
            first = x;
        }
        holds(x + cell + 2 <= table.len());
        if let Some([count, .., weights]) = table.get_mut(first + cell..x + cell + 2) {
            *count += 1;
            *weights = own | next << 16;
        }
        keep_rolled();
    }
    Columns { table, width: across.pixels() }
}

/// Splits each gradient between its nearest axis and its nearest diagonal.
pub(in crate::arch) fn pool_row<const DIRECTIONS: usize>(row: EdgeRow<'_>) {
    if !holds(row.fits(DIRECTIONS)) {
        return;
    }
    let above = row.above.get_mut(1..).or_bug();
    let sideways = row.middle.iter().zip(row.middle.get(2..).or_bug());
    let mut pixels = sideways.zip(above.iter_mut().zip(row.below));
    let mut columns = row.columns.table.iter();
    let mut packed = [0_u32; DIRECTIONS];
    for sums in row.sums.as_chunks_mut::<DIRECTIONS>().0 {
        let count = columns.next().copied().or_bug() as usize;
        for (&weights, ((&left, &right), (up, &down))) in
            columns.by_ref().take(count).zip(&mut pixels)
        {
            let up = core::mem::replace(up, down);
            let (run, rise) = (u32::from(right.abs_diff(left)), u32::from(down.abs_diff(up)));
            let (leftwards, upwards) = (usize::from(right < left), usize::from(down < up));
            // Directions count from "brighter to the right" through "brighter below".
            let axis =
                core::hint::select_unpredictable(run >= rise, 4 * leftwards, 2 + 4 * upwards);
            let diagonal = 1 + 2 * (leftwards ^ upwards) + 4 * upwards;
            packed[axis % DIRECTIONS] += run.abs_diff(rise) * weights;
            packed[diagonal % DIRECTIONS] += run.min(rise) * weights;
        }
        for (sums, packed) in sums.iter_mut().zip(&mut packed) {
            let across = u64::from(*packed & 0xFFFF);
            let added = across * (u64::from(row.weights[0]) | u64::from(row.weights[1]) << 32);
            *sums = [sums[0] + added as u32, sums[1] + (added >> 32) as u32];
            *packed >>= 16;
        }
    }
}
