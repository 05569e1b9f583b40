//! The table of columns that `helium.s` reads.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::operands::edges::{Axis, Columns};

/// Turns zeros into the table of bytes that Helium reads: for each cell and one more, its first
/// column and its number of columns; then each column's weight in its even cell; then in its odd.
#[inline(always)]
pub(in crate::arch::thumb) fn list_columns<'t>(across: &Axis, table: &'t mut [u32]) -> Columns<'t> {
    if !holds(table.len() == across.table_words()) {
        return Columns::default();
    }
    let width = across.pixels();
    let bytes: &mut [u8] = bytemuck::try_cast_slice_mut(table).or_bug();
    let (spans, weights) = bytes.split_at_mut_checked(2 * across.cells() + 2).or_bug();
    let (even, odd) = weights.split_at_mut_checked(width).or_bug();
    for (x, (even, odd)) in (0..opaque(width)).zip(even.iter_mut().zip(odd)) {
        let (cell, own, next) = across.share(x);
        (*even, *odd) =
            if cell % 2 == 0 { (own as u8, next as u8) } else { (next as u8, own as u8) };
        if let Some([_, count, next_first, next_count, ..]) = spans.get_mut(2 * cell..) {
            *next_first = x as u8 - *next_count;
            *count += 1;
            *next_count += 1;
        }
        keep_rolled();
    }
    Columns { table, width }
}
