//! The grid of cells in which edges are pooled.

use crate::arch::operands::edges::Axis;
use crate::error::{LoadError, require};
use crate::format::fields::Fields;
use crate::format::limits::{MAX_CELL_SIDE, MAX_PICTURE_SIDE};
use crate::front_end::picture::size::Size;

const _: () = assert!(MAX_PICTURE_SIDE <= Axis::MAX_PIXELS);

/// What a cell's levels are divided by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Normalization {
    /// Their own sum and the mean cell's, which keeps empty cells empty.
    WithPicture,
    /// Their own sum, which undoes even deep shadows.
    Alone,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct EdgeGrid {
    pub across: Axis,
    pub down: Axis,
    pub directions: usize,
    pub gain: u32,
}

impl EdgeGrid {
    pub const EMPTY: Self =
        Self { across: Axis::new(0, 0), down: Axis::new(0, 0), directions: 0, gain: 0 };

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

    pub const fn row_features(&self) -> usize {
        self.across.cells() * self.directions
    }

    pub const fn features(&self) -> usize {
        self.row_features() * self.down.cells()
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
