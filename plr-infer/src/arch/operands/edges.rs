//! What the loop that pools a row's gradients works on.

/// The triangular weights with which a line of pixels is shared between cells.
///
/// It has no more cells than pixels, and at most [`Axis::MAX_PIXELS`] of those.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pixels: usize,
    cells: usize,
    /// A pixel's length, in 65,536ths of a cell.
    step: u32,
    /// A pixel's whole weight. It is chosen so that a cell's weights add up to at most 256.
    weight: u32,
}

impl Axis {
    /// Helium's table holds a column's place in a byte.
    pub const MAX_PIXELS: usize = 256;

    /// With no cells, or sizes that are out of range, the axis is empty.
    pub const fn new(pixels: usize, cells: usize) -> Self {
        if cells == 0 || cells > pixels || pixels > Self::MAX_PIXELS {
            return Self { pixels: 0, cells: 0, step: 0, weight: 0 };
        }
        let span = pixels.div_ceil(cells).saturating_add(2);
        Self { pixels, cells, step: ((cells << 16) / pixels) as u32, weight: (256 / span) as u32 }
    }

    pub const fn pixels(&self) -> usize {
        self.pixels
    }

    pub const fn cells(&self) -> usize {
        self.cells
    }

    /// The length of the table of [`Columns`], in any form.
    pub const fn table_words(&self) -> usize {
        self.pixels + self.cells
    }

    /// The last cell whose centre is not past `pixel`, the pixel's weight in it, and its weight in
    /// the next. Pixels outside the outer centres belong to the outer cells alone.
    #[inline(always)]
    pub fn share(&self, pixel: usize) -> (usize, u32, u32) {
        let centre = pixel as u32 * self.step + self.step / 2;
        let place = centre.saturating_sub(0x8000).min((self.cells as u32).wrapping_sub(1) << 16);
        let next = ((place & 0xFFFF) * self.weight + 0x8000) >> 16;
        ((place >> 16) as usize, self.weight - next, next)
    }
}

/// The table of each column's weights, which is made once for a picture.
///
/// It lists `width` columns, and has a word more for each cell. Or it is empty, with a width of 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Columns<'a> {
    pub(in crate::arch) table: &'a [u32],
    pub(in crate::arch) width: usize,
}

/// A direction's sums in a cell and in the cell below it: the low and high word of
/// `upper + (lower << LOWER_SUM_SHIFT)`. Each is below 2²⁴.
pub(crate) type Sums = [u32; 2];

/// One row of the picture with its neighbours, and what it is pooled into.
pub(crate) struct EdgeRow<'a> {
    /// The row above, which the row below overwrites. It has a spare byte at each end.
    pub above: &'a mut [u8],
    /// The row itself, with its border pixel repeated at each end.
    pub middle: &'a [u8],
    pub below: &'a [u8],
    pub columns: Columns<'a>,
    /// By cell, then by direction.
    pub sums: &'a mut [Sums],
    /// The row's weight in the upper and in the lower row of cells.
    pub weights: [u32; 2],
}

impl EdgeRow<'_> {
    /// Whether the buffers have the sizes that the columns were listed for.
    #[inline(always)]
    pub(in crate::arch) fn fits(&self, directions: usize) -> bool {
        let Columns { table, width } = self.columns;
        width > 0
            && self.above.len() >= width + 2
            && self.middle.len() >= width + 2
            && self.below.len() >= width
            && self.sums.len() == (table.len() - width) * directions
    }
}
