//! The section of a picture's front end that needs more than version 1 can say.

use crate::error::{LoadError, require};
use crate::format::timing::tag;

/// The counts of colours: 8 steps of red − green, by 8 of yellow − blue, by 3 of brightness.
pub const COLOUR_COUNTS: usize = 192;
/// The counts of patterns: 10 kinds by 4 strengths, in the picture, in its rim, and at half size.
pub const PATTERN_COUNTS: usize = 120;
/// The most pixels in a picture whose colours or patterns are counted.
pub const MAX_COUNTED_PIXELS: usize = 128 * 128;
/// The length of the section in version 2, which has no counts.
pub(super) const SHORT_BYTES: usize = 10;

/// What a picture's front end does beyond its fields. With the default, the file has no section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extension {
    /// The side of the square with which local contrast compares a pixel: 3, 5, or 0 for none.
    pub contrast: u8,
    /// Whether a normalized edge cell is divided by its own sum alone.
    pub cells_alone: bool,
    /// Whether each mean value is replaced by its square root.
    pub gamma: bool,
    /// The gains of the edges at half size: of grey, of red − green and of blue − yellow. With a
    /// gain of 0, there are no such edges.
    pub half_gains: [u16; 3],
    /// The gains of the counts of colours and of patterns. With a gain of 0, there are none.
    pub count_gains: [u16; 2],
}

impl Extension {
    /// What a file with no section has.
    pub const NONE: Self = Self {
        contrast: 0,
        cells_alone: false,
        gamma: false,
        half_gains: [0; 3],
        count_gains: [0; 2],
    };

    /// Reads a model's section, which may be empty.
    pub const fn read(section: &[u8]) -> Result<Self, LoadError> {
        let &[tag::PICTURE, contrast, cells_alone, gamma, a, b, c, d, e, f, ref rest @ ..] =
            section
        else {
            require!(section.is_empty(), "section");
            return Ok(Self::NONE);
        };
        require!(matches!(contrast, 0 | 3 | 5), "contrast");
        require!(cells_alone <= 1, "cells_alone");
        require!(gamma <= 1, "gamma");
        let half_gains =
            [u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]), u16::from_le_bytes([e, f])];
        let count_gains = match *rest {
            [] => [0; 2],
            [a, b, c, d] => [u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])],
            _ => return Err(LoadError::Invalid { field: "section" }),
        };
        Ok(Self {
            contrast,
            cells_alone: cells_alone == 1,
            gamma: gamma == 1,
            half_gains,
            count_gains,
        })
    }

    /// The section, unless the file needs none.
    pub fn to_bytes(self) -> Option<heapless::Vec<u8, 14>> {
        let [[a, b], [c, d], [e, f]] = self.half_gains.map(u16::to_le_bytes);
        let [cells_alone, gamma] = [self.cells_alone, self.gamma].map(u8::from);
        let [[g, h], [i, j]] = self.count_gains.map(u16::to_le_bytes);
        let bytes = [tag::PICTURE, self.contrast, cells_alone, gamma, a, b, c, d, e, f, g, h, i, j];
        let mut bytes = heapless::Vec::from_array(bytes);
        if self.count_features() == 0 {
            bytes.truncate(SHORT_BYTES);
        }
        (self != Self::NONE).then_some(bytes)
    }

    /// Whether colours are counted.
    pub const fn counts_colours(&self) -> bool {
        self.count_gains[0] != 0
    }

    /// Whether patterns are counted.
    pub const fn counts_patterns(&self) -> bool {
        self.count_gains[1] != 0
    }

    /// The number of counts of both kinds.
    pub const fn count_features(&self) -> usize {
        self.counts_colours() as usize * COLOUR_COUNTS
            + self.counts_patterns() as usize * PATTERN_COUNTS
    }

    /// The number of planes at half size that have edges.
    pub const fn half_planes(&self) -> usize {
        let [grey, red_green, blue_yellow] = self.half_gains;
        (grey != 0) as usize + (red_green != 0) as usize + (blue_yellow != 0) as usize
    }
}
