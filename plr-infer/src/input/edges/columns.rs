//! The table of each column's weights, which is made once for a picture.

use super::EdgeGrid;
use crate::assembly::{keep_rolled, opaque};

/// The length of the table in either form.
pub(super) const fn words(grid: &EdgeGrid, width: usize) -> usize {
    width + grid.across.cells
}

/// Turns zeros into the table: for each cell, the number of columns from its centre to the next
/// one's, and then each column's weight in this cell (low half) and in the next (high half).
#[cfg(not(kernel = "mve"))]
#[inline(always)]
pub(super) fn list(grid: &EdgeGrid, width: usize, table: &mut [u32]) {
    let (mut last_cell, mut first) = (0, 0);
    for x in 0..opaque(width) {
        let (cell, own, next) = grid.across.share(x);
        if cell != last_cell {
            (last_cell, first) = (cell, x);
        }
        if let Some([count, .., weights]) = table.get_mut(first + cell..x + cell + 2) {
            (*count, *weights) = (*count + 1, own | next << 16);
        }
        keep_rolled();
    }
}

/// Turns zeros into the table of bytes that Helium reads: for each cell and one more, its first
/// column and its number of columns; then each column's weight in its even cell; then in its odd.
#[cfg(kernel = "mve")]
#[inline(always)]
pub(super) fn list(grid: &EdgeGrid, width: usize, table: &mut [u32]) {
    let bytes: &mut [u8] = bytemuck::try_cast_slice_mut(table).unwrap_or_default();
    let (spans, weights) =
        bytes.split_at_mut_checked(2 * grid.across.cells + 2).unwrap_or_default();
    let (even, odd) = weights.split_at_mut_checked(width).unwrap_or_default();
    for (x, (even, odd)) in (0..opaque(width)).zip(even.iter_mut().zip(odd)) {
        let (cell, own, next) = grid.across.share(x);
        (*even, *odd) =
            if cell % 2 == 0 { (own as u8, next as u8) } else { (next as u8, own as u8) };
        if let Some([_, count, next_first, next_count, ..]) = spans.get_mut(2 * cell..) {
            *next_first = x as u8 - *next_count;
            (*count, *next_count) = (*count + 1, *next_count + 1);
        }
        keep_rolled();
    }
}
