//! The grid of cells, and the triangular weights with which pixels are shared between them.

use crate::LoadError;
use crate::format::{Fields, MAX_CELL_SIDE, require};
use crate::input::Size;

#[derive(Clone, Copy, Debug)]
pub(crate) struct EdgeGrid {
    pub(super) across: Axis,
    pub(super) down: Axis,
    pub(super) directions: usize,
    pub(super) gain: u32,
}

impl EdgeGrid {
    pub const fn check(fields: &Fields<'_>, picture: Size) -> Result<Self, LoadError> {
        let cells = Size::new(fields.edge_width, fields.edge_height);
        let mut directions = 0;
        if cells.width != 0 || cells.height != 0 {
            require!(cells.is_within(picture), "edge_width");
            require!(picture.width <= cells.width * MAX_CELL_SIDE, "edge_width");
            require!(picture.height <= cells.height * MAX_CELL_SIDE, "edge_height");
            require!(matches!(fields.directions, 4 | 8), "directions");
            require!(fields.edge_gain <= 0xFFFF, "edge_gain");
            directions = fields.directions as usize;
        }
        Ok(Self {
            across: Axis::new(picture.width, cells.width),
            down: Axis::new(picture.height, cells.height),
            directions,
            gain: fields.edge_gain,
        })
    }

    pub(super) const fn row_features(&self) -> usize {
        self.across.cells * self.directions
    }

    pub const fn features(&self) -> usize {
        self.row_features() * self.down.cells
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub cells: usize,
    /// A pixel's length, in 65,536ths of a cell.
    step: u32,
    /// A pixel's whole weight. It is chosen so that a cell's weights add up to at most 256.
    weight: u32,
}

impl Axis {
    const fn new(pixels: usize, cells: usize) -> Self {
        if pixels == 0 || cells == 0 {
            return Self { cells: 0, step: 0, weight: 0 };
        }
        let span = pixels.div_ceil(cells).saturating_add(2);
        Self { cells, step: ((cells << 16) / pixels) as u32, weight: (256 / span) as u32 }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_weighs_enough_to_overflow_a_halfword() {
        for pixels in 1..=256_usize {
            for cells in pixels.div_ceil(MAX_CELL_SIDE)..=pixels {
                let axis = Axis::new(pixels, cells);
                let mut totals = [0; 257];
                for pixel in 0..pixels {
                    let (cell, own, next) = axis.share(pixel);
                    totals[cell] += own;
                    totals[cell + 1] += next;
                }
                assert_eq!(totals[cells], 0);
                assert!(
                    totals[..cells].iter().all(|total| (1..=256).contains(total)),
                    "{pixels} {cells}"
                );
            }
        }
    }
}
