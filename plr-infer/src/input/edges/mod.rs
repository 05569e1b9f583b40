//! The edge front end: how strongly each cell of a grid is crossed by edges of each direction.

mod columns;
mod compress;
mod grid;
mod row;

pub(super) use grid::EdgeGrid;

use super::workspace::{Workspace, words_for};
use super::{Input, luma, uses};
use crate::assembly::{keep_rolled, opaque, opaque_slice};
use row::{Row, Sums};

/// Pools gradients as the picture's rows arrive. It keeps two rows of pixels and two of cells.
///
/// Its methods take the grid anew, so that it stays a constant in the code of an embedded model.
pub(super) struct Edges<'w> {
    /// The last two rows, with the border pixel repeated at both ends.
    older: &'w mut [u8],
    newer: &'w mut [u8],
    /// The arriving row of a colour picture, in grey.
    grey: &'w mut [u8],
    received: usize,
    columns: &'w [u32],
    /// The sums of the row of cells `cell_row`, and of the one below it.
    sums: &'w mut [Sums],
    cell_row: usize,
}

impl<'w> Edges<'w> {
    pub const fn words(input: &Input<'_>) -> usize {
        if input.edges.features() == 0 {
            return 0;
        }
        let (grid, width) = (&input.edges, input.picture.width);
        2 * words_for(width + 2)
            + words_for(Self::grey_bytes(input))
            + columns::words(grid, width)
            + 2 * grid.row_features()
    }

    const fn grey_bytes(input: &Input<'_>) -> usize {
        if input.channels == 3 { input.picture.width } else { 0 }
    }

    #[inline(always)]
    pub fn new(input: &Input<'_>, work: &mut Workspace<'w>) -> Self {
        let (grid, width) = (&input.edges, input.picture.width);
        let zeros = work.zeros(columns::words(grid, width) + 2 * grid.row_features());
        let (columns, sums) =
            zeros.split_at_mut_checked(columns::words(grid, width)).unwrap_or_default();
        columns::list(grid, width, columns);
        Self {
            older: work.bytes(width + 2),
            newer: work.bytes(width + 2),
            grey: work.bytes(Self::grey_bytes(input)),
            received: 0,
            columns,
            sums: sums.as_chunks_mut().0,
            cell_row: 0,
        }
    }

    /// Takes the picture's next row. Finished cells go to `levels`.
    #[inline(always)]
    pub fn push<const USES: u8>(&mut self, grid: &EdgeGrid, row: &[u8], levels: &mut [u16]) {
        let colour = USES & uses::COLOUR != 0 && !self.grey.is_empty();
        if colour {
            for (grey, &rgb) in opaque_slice(self.grey).iter_mut().zip(row.as_chunks().0) {
                *grey = luma(rgb);
                keep_rolled();
            }
        }
        if self.received == 0 {
            // The first row is also the one above itself.
            let row = if colour { &*self.grey } else { row };
            let (older, newer) = (self.older.iter_mut(), opaque_slice(self.newer).iter_mut());
            for ((older, newer), &pixel) in older.zip(newer).skip(1).zip(row) {
                (*older, *newer) = (pixel, pixel);
                keep_rolled();
            }
        } else {
            let grey = core::mem::take(&mut self.grey);
            self.pool(grid, Some(if colour { grey } else { row }), levels);
            self.grey = grey;
            core::mem::swap(&mut self.older, &mut self.newer);
        }
        if let [first, second, ..] = self.newer {
            *first = *second;
        }
        if let [.., before_last, last] = self.newer {
            *last = *before_last;
        }
        self.received += 1;
    }

    /// Turns the levels into features, in the first half of the same memory.
    #[inline(always)]
    pub fn finish(&mut self, grid: &EdgeGrid, levels: &mut [u16], normalize: bool) {
        self.pool(grid, None, levels);
        while self.cell_row < opaque(grid.down.cells) {
            close_cell_row(self.sums, self.cell_row, levels);
            self.cell_row += 1;
            keep_rolled();
        }
        compress::to_features(grid, normalize, levels);
    }

    /// Pools the newer row, given the row below it. The last row is also the one below itself.
    #[inline(always)]
    fn pool(&mut self, grid: &EdgeGrid, below: Option<&[u8]>, levels: &mut [u16]) {
        let (cell_row, own, next) = grid.down.share(self.received.saturating_sub(1));
        if cell_row > self.cell_row {
            close_cell_row(self.sums, self.cell_row, levels);
            self.cell_row += 1;
        }
        let row = Row {
            above: self.older,
            middle: self.newer,
            below: below.or(self.newer.get(1..)).unwrap_or_default(),
            columns: self.columns,
            sums: self.sums,
            weights: [own, next],
        };
        if grid.directions == 4 { row.pool::<4>() } else { row.pool::<8>() }
    }
}

#[inline(never)]
fn close_cell_row(sums: &mut [Sums], cell_row: usize, levels: &mut [u16]) {
    let levels = levels.get_mut(cell_row * sums.len()..).unwrap_or_default().as_chunks_mut().0;
    for (levels, [axis, diagonal]) in levels.iter_mut().zip(sums.as_chunks_mut().0) {
        // A diagonal counts one and a half times, which is near √2.
        let (axis, diagonal) = (row::take_upper(axis) >> 9, (row::take_upper(diagonal) * 3) >> 10);
        *levels = [axis as u16, diagonal as u16];
        keep_rolled();
    }
}
