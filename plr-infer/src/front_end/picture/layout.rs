//! The sizes that a picture passes through on its way to features.

use crate::error::{LoadError, attempt, require};
use crate::format::fields::Fields;
use crate::format::limits::{MAX_FEATURES, MAX_PICTURE_SIDE};
use crate::front_end::picture::edge_grid::EdgeGrid;
use crate::front_end::picture::frame::PixelFormat;
use crate::front_end::picture::size::Size;

/// A model's checked sizes. The features are the means, and then the edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// 1 for grey, or 3 for colour.
    pub channels: usize,
    /// The size of a raw picture.
    pub source: Size,
    /// The size to which pictures and frames are resized.
    pub resized: Size,
    /// The grid of mean values, which may be empty.
    pub means: Size,
    pub edges: EdgeGrid,
    pub normalize: bool,
}

impl Layout {
    pub const fn check(fields: &Fields<'_>) -> Result<Self, LoadError> {
        const LARGEST_SOURCE: Size = Size::new(16_384, 16_384);
        const LARGEST_RESIZED: Size = Size::new(MAX_PICTURE_SIDE as u32, MAX_PICTURE_SIDE as u32);
        let source = Size::new(fields.source_width, fields.source_height);
        let resized = Size::new(fields.width, fields.height);
        let means = Size::new(fields.mean_width, fields.mean_height);
        require!(source.is_within(LARGEST_SOURCE), "source_width");
        require!(resized.is_within(LARGEST_RESIZED), "width");
        require!(means.equals(Size::new(0, 0)) || means.is_within(resized), "mean_width");
        let layout = Self {
            channels: fields.channels as usize,
            source,
            resized,
            means,
            edges: attempt!(EdgeGrid::check(fields, resized)),
            normalize: fields.normalize == 1,
        };
        require!(fields.columns.is_empty(), "columns");
        require!(fields.fences.is_empty(), "fences");
        require!(layout.features() >= 1 && layout.features() <= MAX_FEATURES, "mean_width");
        Ok(layout)
    }

    pub const fn mean_features(&self) -> usize {
        self.means.area() * self.channels
    }

    pub const fn features(&self) -> usize {
        self.mean_features() + self.edges.features()
    }

    /// The format of the model's own pictures.
    pub const fn pixel_format(&self) -> PixelFormat {
        if self.channels == 3 { PixelFormat::Rgb888 } else { PixelFormat::Grey }
    }
}
