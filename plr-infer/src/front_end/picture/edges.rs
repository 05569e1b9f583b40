//! Edges: how strongly each cell of a grid is crossed by edges of each direction.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::operands::edges::{Axis, Columns, EdgeRow, Sums};
use crate::arch::portable::roots::total;
use crate::dsp::workspace::{Workspace, words_for};
use crate::front_end::parts::{self, Parts, shares_edges};
use crate::front_end::picture::edge_grid::{EdgeGrid, Normalization};
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::pixel_format::luma;

/// Keeps normalization from blowing up the noise of a flat picture.
const NOISE_LEVEL: u32 = 16;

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
    columns: Columns<'w>,
    /// The sums of the row of cells `cell_row`, and of the one below it.
    sums: &'w mut [Sums],
    cell_row: usize,
}

impl<'w> Edges<'w> {
    #[inline(always)]
    pub const fn words(layout: &Layout) -> usize {
        if layout.edges.features() == 0 {
            return 0;
        }
        let grid = &layout.edges;
        Self::kept_words(grid) + words_for(Self::grey_bytes(layout)) + grid.across.table_words()
    }

    /// The words of the two rows of pixels and the two of cells.
    pub const fn kept_words(grid: &EdgeGrid) -> usize {
        2 * words_for(grid.across.pixels() + 2) + 2 * grid.row_features()
    }

    /// Local contrast is grey already.
    const fn grey_bytes(layout: &Layout) -> usize {
        if layout.channels == 3 && layout.contrast_side() == 0 { layout.resized.width } else { 0 }
    }

    /// Turns zeros into the table of the grid's columns.
    #[inline(always)]
    pub fn list_columns<const PARTS: Parts>(grid: &EdgeGrid, table: &'w mut [u32]) -> Columns<'w> {
        #[inline(never)]
        fn shared<'t>(across: &Axis, table: &'t mut [u32]) -> Columns<'t> {
            Native::list_columns(across, table)
        }
        match shares_edges(PARTS) && PARTS & parts::HALVES != 0 {
            true => shared(&grid.across, table),
            false => Native::list_columns(&grid.across, table),
        }
    }

    /// Edges of grey rows that keep nothing but the next [`kept_words`](Self::kept_words) of
    /// `memory`, which were zeros before the first of the `received` rows.
    #[inline(always)]
    pub fn resume(
        grid: &EdgeGrid,
        columns: Columns<'w>,
        memory: &mut Workspace<'w>,
        received: usize,
    ) -> Self {
        let first = memory.bytes(grid.across.pixels() + 2);
        let second = memory.bytes(grid.across.pixels() + 2);
        // The two rows change places with every row after the first.
        let (older, newer) =
            if received.max(1) % 2 == 1 { (first, second) } else { (second, first) };
        Self {
            older,
            newer,
            grey: &mut [],
            received,
            columns,
            sums: memory.words(2 * grid.row_features()).as_chunks_mut().0,
            cell_row: grid.down.share(received.saturating_sub(2)).0,
        }
    }

    #[inline(always)]
    pub fn new<const PARTS: Parts>(layout: &Layout, work: &mut Workspace<'w>) -> Self {
        let grid = &layout.edges;
        let width = layout.resized.width;
        let zeros = work.zeros(grid.across.table_words() + 2 * grid.row_features());
        let (table, sums) = zeros.split_at_mut_checked(grid.across.table_words()).or_bug();
        let columns = Self::list_columns::<PARTS>(grid, table);
        Self {
            older: work.bytes(width + 2),
            newer: work.bytes(width + 2),
            grey: work.bytes(Self::grey_bytes(layout)),
            received: 0,
            columns,
            sums: sums.as_chunks_mut().0,
            cell_row: 0,
        }
    }

    /// Takes the picture's next row. Finished cells go to `levels`.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, grid: &EdgeGrid, row: &[u8], levels: &mut [u16]) {
        let colour = PARTS & parts::COLOUR != 0 && !self.grey.is_empty();
        if colour {
            for (grey, &rgb) in opaque_slice(self.grey).iter_mut().zip(row.as_chunks().0) {
                *grey = luma(rgb);
                keep_rolled();
            }
        }
        let grey = core::mem::take(&mut self.grey);
        self.push_grey::<PARTS>(grid, if colour { grey } else { row }, levels);
        self.grey = grey;
    }

    /// The same for a row that is grey, whatever the model's pictures are.
    #[inline(always)]
    pub fn push_grey<const PARTS: Parts>(
        &mut self,
        grid: &EdgeGrid,
        row: &[u8],
        levels: &mut [u16],
    ) {
        match (shares_edges(PARTS), grid.directions) {
            (true, 4) => self.shared_step::<4>(grid, row, levels),
            (true, _) => self.shared_step::<8>(grid, row, levels),
            (false, directions) => self.step(grid, directions, Some(row), levels),
        }
    }

    /// An empty row stands for the one below the last.
    #[inline(never)]
    fn shared_step<const DIRECTIONS: usize>(
        &mut self,
        grid: &EdgeGrid,
        row: &[u8],
        levels: &mut [u16],
    ) {
        self.step(grid, DIRECTIONS, Some(row).filter(|row| !row.is_empty()), levels);
    }

    /// Takes the next row. With `None`, it pools the last one and closes the cells that remain.
    #[inline(always)]
    fn step(&mut self, grid: &EdgeGrid, directions: usize, row: Option<&[u8]>, levels: &mut [u16]) {
        if let (0, Some(row)) = (self.received, row) {
            // The first row is also the one above itself.
            let (older, newer) = (self.older.iter_mut(), opaque_slice(self.newer).iter_mut());
            for ((older, newer), &pixel) in older.zip(newer).skip(1).zip(row) {
                *older = pixel;
                *newer = pixel;
                keep_rolled();
            }
        } else {
            self.pool(grid, directions, row, levels);
            if row.is_none() {
                while self.cell_row < opaque(grid.down.cells()) {
                    close_cell_row(self.sums, self.cell_row, levels);
                    self.cell_row += 1;
                    keep_rolled();
                }
                return;
            }
            // Through `mem::swap`, the compiler would lose sight of the rows' constant lengths.
            let overwritten = core::mem::take(&mut self.older);
            self.older = core::mem::replace(&mut self.newer, overwritten);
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
    pub fn finish<const PARTS: Parts>(
        &mut self,
        grid: &EdgeGrid,
        levels: &mut [u16],
        normalization: Option<Normalization>,
    ) {
        match shares_edges(PARTS) {
            true => self.push_grey::<PARTS>(grid, &[], levels),
            false => self.step(grid, grid.directions, None, levels),
        }
        to_features(grid, normalization, levels);
    }

    /// Pools the newer row, given the row below it. The last row is also the one below itself.
    #[inline(always)]
    fn pool(
        &mut self,
        grid: &EdgeGrid,
        directions: usize,
        below: Option<&[u8]>,
        levels: &mut [u16],
    ) {
        let (cell_row, own, next) = grid.down.share(self.received.saturating_sub(1));
        if cell_row > self.cell_row {
            close_cell_row(self.sums, self.cell_row, levels);
            self.cell_row += 1;
        }
        let row = EdgeRow {
            above: self.older,
            middle: self.newer,
            below: below.or(self.newer.get(1..)).or_bug(),
            columns: self.columns,
            sums: self.sums,
            weights: [own, next],
        };
        if directions == 4 { Native::pool_row::<4>(row) } else { Native::pool_row::<8>(row) }
    }
}

/// Writes the levels of the upper row of cells, and moves the lower row up.
#[inline(never)]
fn close_cell_row(sums: &mut [Sums], cell_row: usize, levels: &mut [u16]) {
    let levels = levels.get_mut(cell_row * sums.len()..).or_bug().as_chunks_mut().0;
    for (levels, [axis, diagonal]) in levels.iter_mut().zip(sums.as_chunks_mut().0) {
        let axis = take_upper(axis) >> 9;
        // A diagonal counts one and a half times, which is near √2.
        let diagonal = (take_upper(diagonal) * 3) >> 10;
        *levels = [axis as u16, diagonal as u16];
        keep_rolled();
    }
}

/// Returns the upper sum, and moves the lower one into its place.
#[inline(always)]
fn take_upper(sums: &mut Sums) -> u32 {
    let both = u64::from(sums[0]) | u64::from(sums[1]) << 32;
    *sums = [(both >> Native::LOWER_SUM_SHIFT) as u32, 0];
    (both & ((1 << Native::LOWER_SUM_SHIFT) - 1)) as u32
}

/// Writes a byte for each level over their start: its square root, after any normalization.
#[inline(always)]
fn to_features(grid: &EdgeGrid, normalization: Option<Normalization>, levels: &mut [u16]) {
    let typical = match normalization {
        None => return Native::roots(levels, grid.gain, 0, 0),
        Some(Normalization::Alone) => 0,
        Some(Normalization::WithPicture) => {
            let cells = (grid.across.cells() * grid.down.cells()) as u32;
            Native::quotient(total(opaque_slice(levels)), cells)
        }
    };
    Native::roots(levels, grid.gain << 10, grid.directions, typical + NOISE_LEVEL);
}
