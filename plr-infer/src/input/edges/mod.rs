//! The edge front end: how strongly each cell of a grid is crossed by edges of each direction.

mod compress;
mod grid;

pub(super) use grid::EdgeGrid;

use super::workspace::{Workspace, words_for};
use super::{Input, luma};

/// Pools gradients as the picture's rows arrive. It keeps three rows of pixels and two of cells.
pub(super) struct Edges<'w> {
    grid: EdgeGrid,
    /// The last three rows, oldest first, with the border pixel repeated at both ends.
    rows: [&'w mut [u8]; 3],
    received: usize,
    /// Each column's weight in its cell (low half) and in the next cell (high half).
    column_weights: &'w mut [u32],
    column_cells: &'w mut [u8],
    /// One row's sums for each cell and direction, in halves like `column_weights`.
    line: &'w mut [u32],
    /// The sums of the row of cells `cell_row`, and of the one below it.
    upper: &'w mut [u32],
    lower: &'w mut [u32],
    cell_row: usize,
}

impl<'w> Edges<'w> {
    pub const fn words(input: &Input<'_>) -> usize {
        if input.edges.features() == 0 {
            return 0;
        }
        let width = input.picture.width;
        3 * words_for(width + 2) + width + words_for(width) + 3 * input.edges.row_features()
    }

    pub fn new(input: &Input<'_>, work: &mut Workspace<'w>) -> Self {
        let (grid, width) = (input.edges, input.picture.width);
        let (column_weights, column_cells) = (work.words(width), work.bytes(width));
        for (x, (weights, cell)) in column_weights.iter_mut().zip(&mut *column_cells).enumerate() {
            let (index, own, next) = grid.across.share(x);
            (*weights, *cell) = (own | next << 16, index as u8);
        }
        let mut sums = || {
            let sums = work.words(grid.row_features());
            sums.fill(0);
            sums
        };
        let (line, upper, lower) = (sums(), sums(), sums());
        let rows = [work.bytes(width + 2), work.bytes(width + 2), work.bytes(width + 2)];
        Self {
            grid,
            rows,
            received: 0,
            column_weights,
            column_cells,
            line,
            upper,
            lower,
            cell_row: 0,
        }
    }

    /// Takes the picture's next row. Finished cells go to `levels`, as little-endian u16.
    pub fn push(&mut self, row: &[u8], colour: bool, levels: &mut [u8]) {
        self.rotate();
        if let [first, inner @ .., last] = &mut *self.rows[2] {
            if colour {
                inner.iter_mut().zip(row.as_chunks().0).for_each(|(grey, &rgb)| *grey = luma(rgb));
            } else {
                inner.iter_mut().zip(row).for_each(|(grey, &value)| *grey = value);
            }
            (*first, *last) = (*inner.first().unwrap_or(&0), *inner.last().unwrap_or(&0));
        }
        self.received += 1;
        if self.received > 1 {
            self.pool_middle_row(self.received - 2, false, levels);
        }
    }

    /// Turns the levels into features, in the first half of the same bytes.
    pub fn finish(mut self, levels: &mut [u8], normalize: bool) {
        self.rotate();
        self.pool_middle_row(self.received.saturating_sub(1), true, levels);
        while self.cell_row < self.grid.down.cells {
            self.close_cell_row(levels);
        }
        compress::to_features(&self.grid, normalize, levels);
    }

    fn rotate(&mut self) {
        let [oldest, middle, newest] = &mut self.rows;
        core::mem::swap(oldest, middle);
        core::mem::swap(middle, newest);
    }

    fn pool_middle_row(&mut self, y: usize, is_last: bool, levels: &mut [u8]) {
        self.pool_across(y == 0, is_last);
        let (cell_row, own, next) = self.grid.down.share(y);
        if cell_row > self.cell_row {
            self.close_cell_row(levels);
        }
        self.pool_down(own, next);
    }

    /// Splits each gradient between its nearest axis and its nearest diagonal.
    fn pool_across(&mut self, is_first: bool, is_last: bool) {
        let [above, middle, below] = &self.rows;
        let above = if is_first { middle } else { above }.get(1..).unwrap_or_default();
        let below = if is_last { middle } else { below }.get(1..).unwrap_or_default();
        let sideways = middle.iter().zip(middle.get(2..).unwrap_or_default());
        let columns = self.column_weights.iter().zip(&*self.column_cells);
        let directions = self.grid.directions;
        for (((&left, &right), (&up, &down)), (&weights, &cell)) in
            sideways.zip(above.iter().zip(below)).zip(columns)
        {
            let (run, rise) = (u32::from(right.abs_diff(left)), u32::from(down.abs_diff(up)));
            let (leftwards, upwards) = (usize::from(right < left), usize::from(down < up));
            // Directions count from "brighter to the right" through "brighter below".
            let axis = if run >= rise { 4 * leftwards } else { 2 + 4 * upwards };
            let diagonal = 1 + 2 * (leftwards ^ upwards) + 4 * upwards;
            for (direction, strength) in [(axis, run.abs_diff(rise)), (diagonal, run.min(rise))] {
                let at = usize::from(cell) * directions + (direction & (directions - 1));
                if let Some(sum) = self.line.get_mut(at) {
                    *sum += strength * weights;
                }
            }
        }
    }

    fn pool_down(&mut self, own: u32, next: u32) {
        let cells = self.upper.iter_mut().zip(&mut *self.lower);
        let mut spilled = [0; 8];
        for (at, (packed, (upper, lower))) in self.line.iter_mut().zip(cells).enumerate() {
            let packed = core::mem::take(packed);
            let spill = &mut spilled[at & (self.grid.directions - 1) & 7];
            let sum = (packed & 0xFFFF) + core::mem::replace(spill, packed >> 16);
            *upper += sum * own;
            *lower += sum * next;
        }
    }

    fn close_cell_row(&mut self, levels: &mut [u8]) {
        let start = self.cell_row * self.upper.len();
        let levels = levels.as_chunks_mut().0.get_mut(start..).unwrap_or_default();
        for (at, (level, sum)) in levels.iter_mut().zip(&mut *self.upper).enumerate() {
            // A diagonal counts one and a half times, which is near √2.
            let weighted = core::mem::take(sum) * (2 + (at as u32 & 1));
            *level = ((weighted >> 10) as u16).to_le_bytes();
        }
        core::mem::swap(&mut self.upper, &mut self.lower);
        self.cell_row += 1;
    }
}
