//! The sizes that a picture passes through on its way to features.

use crate::error::{LoadError, attempt, require};
use crate::format::fields::Fields;
use crate::format::limits::{MAX_FEATURES, MAX_PICTURE_SIDE};
use crate::format::picture::{Extension, MAX_COUNTED_PIXELS};
use crate::front_end::parts::{self, Parts};
use crate::front_end::picture::edge_grid::{EdgeGrid, Normalization};
use crate::front_end::picture::pixel_format::PixelFormat;
use crate::front_end::picture::size::Size;

/// A model's checked sizes. The features are the means, the edges, the edges at half size, and
/// the counts.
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
    /// The same cells on the picture at half its size, if any plane has edges there.
    pub half_edges: EdgeGrid,
    pub normalize: bool,
    pub extension: Extension,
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
        let extension = attempt!(Extension::read(fields.section));
        let edges = attempt!(EdgeGrid::check(fields, resized));
        let half_edges = match extension.half_planes() {
            0 => EdgeGrid::EMPTY,
            _ => attempt!(EdgeGrid::check(fields, Size::new(fields.width / 2, fields.height / 2))),
        };
        let has_edges = edges.features() > 0;
        let is_colour = fields.channels == 3;
        let [_, red_green, blue_yellow] = extension.half_gains;
        require!(extension.contrast == 0 || has_edges || !is_colour, "contrast");
        require!(!extension.cells_alone || has_edges && fields.normalize == 1, "cells_alone");
        require!(extension.half_planes() == 0 || has_edges, "half_gains");
        require!(red_green | blue_yellow == 0 || is_colour, "half_gains");
        require!(!extension.gamma || !has_edges && extension.contrast == 0, "gamma");
        if extension.count_features() > 0 {
            let is_alone = means.area() == 0 && extension.contrast == 0 && fields.normalize == 0;
            require!(has_edges || is_alone, "count_gains");
            require!(is_colour || !extension.counts_colours(), "count_gains");
            require!(resized.area() <= MAX_COUNTED_PIXELS, "width");
        }
        let layout = Self {
            channels: fields.channels as usize,
            source,
            resized,
            means,
            edges,
            half_edges,
            normalize: fields.normalize == 1,
            extension,
        };
        require!(fields.columns.is_empty(), "columns");
        require!(fields.fences.is_empty(), "fences");
        require!(layout.features() >= 1 && layout.features() <= MAX_FEATURES, "mean_width");
        Ok(layout)
    }

    pub const fn mean_features(&self) -> usize {
        self.means.area() * self.channels
    }

    /// The edges of every plane.
    pub const fn edge_features(&self) -> usize {
        self.edges.features() * (1 + self.extension.half_planes())
    }

    #[inline(always)]
    pub const fn features(&self) -> usize {
        self.mean_features() + self.edge_features() + self.extension.count_features()
    }

    /// Whether the features are the resized picture, or its square roots.
    pub const fn is_plain(&self) -> bool {
        let has_steps = self.edges.features() > 0 || self.normalize || self.contrast_side() > 0;
        !has_steps && self.means.equals(self.resized)
    }

    /// Whether the features are a grey picture halved both ways, to an even width.
    pub const fn is_only_halved(&self) -> bool {
        let Size { width, height } = self.resized;
        let halves = self.source.equals(Size { width: 2 * width, height: 2 * height });
        self.is_plain() && self.channels == 1 && halves && width % 2 == 0
    }

    /// The side of the square of local contrast, or 0.
    pub const fn contrast_side(&self) -> usize {
        self.extension.contrast as usize
    }

    /// The rows by which local contrast lags behind the picture.
    pub const fn contrast_lag(&self) -> usize {
        self.contrast_side() / 2
    }

    #[inline(always)]
    pub const fn normalization(&self) -> Option<Normalization> {
        match (self.normalize, self.extension.cells_alone) {
            (false, _) => None,
            (true, false) => Some(Normalization::WithPicture),
            (true, true) => Some(Normalization::Alone),
        }
    }

    /// The format of the model's own pictures, as a constant if `PARTS` are the model's own.
    #[inline(always)]
    pub const fn pixel_format_among<const PARTS: Parts>(&self) -> PixelFormat {
        match PARTS {
            parts::ALL => self.pixel_format(),
            _ if PARTS & parts::COLOUR != 0 => PixelFormat::Rgb888,
            _ => PixelFormat::Grey,
        }
    }

    /// The format of the model's own pictures.
    pub const fn pixel_format(&self) -> PixelFormat {
        if self.channels == 3 { PixelFormat::Rgb888 } else { PixelFormat::Grey }
    }
}
