//! The sizes of a picture's front end.

use plr_infer::format::{Fields, FrontEnd, MAX_CELL_SIDE, MAX_PICTURE_SIDE};

use crate::base::error::Error;
use crate::base::settings::{self, Settings};
use crate::data::set::samples::Shape;
use crate::front_end::seam::check_features;

/// The side of the grid of mean colours beside edges.
const COLOUR_GRID: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    /// The width and height of a raw picture.
    pub source: (usize, usize),
    /// The width and height that the front end sees.
    pub size: (usize, usize),
    /// What `size` was before a search shrank it.
    pub full_size: (usize, usize),
    /// The channels that the data set holds.
    pub held_channels: usize,
    pub grid: (usize, usize),
    /// Edge directions, or 0 for the pixel front end.
    pub directions: u8,
    pub normalize: bool,
    pub colour: bool,
}

impl Layout {
    /// The layout that `settings` ask for, for pictures that were `source` and are now `held`.
    pub fn new(held: Shape, source: Shape, settings: &Settings) -> Result<Self, Error> {
        let size = settings.resize.unwrap_or((held.width, held.height));
        let mut layout = Self {
            source: (source.width, source.height),
            size,
            full_size: size,
            held_channels: held.channels,
            grid: (0, 0),
            directions: 0,
            normalize: settings.normalize.unwrap_or(false),
            colour: settings.colour.unwrap_or(false),
        };
        if layout.size.0.max(layout.size.1) > MAX_PICTURE_SIDE {
            return Err(Error::setting(
                "--resize",
                format!("is needed: a side has at most {MAX_PICTURE_SIDE} pixels"),
            ));
        }
        let wants_edges = settings.directions.is_some() || layout.side() >= 8;
        layout.grid = if settings
            .front_end
            .map_or(wants_edges, |front_end| front_end == settings::FrontEnd::Edges)
        {
            layout.directions = settings.directions.unwrap_or(8);
            settings.grid.unwrap_or(layout.grid_of((layout.side() / 4).clamp(4, 7)))
        } else if settings.directions.is_some() {
            return Err(Error::setting("--directions", "needs --front-end edges"));
        } else {
            settings.grid.unwrap_or(layout.size)
        };
        layout.checked()
    }

    /// The layout itself, if the format can hold it.
    pub fn checked(self) -> Result<Self, Error> {
        let Self { size: (width, height), grid, directions, .. } = self;
        if grid.0 > width || grid.1 > height {
            return Err(Error::setting(
                "--grid",
                format!("is finer than the pictures, which are {width}x{height}"),
            ));
        }
        if directions > 0 && (width > grid.0 * MAX_CELL_SIDE || height > grid.1 * MAX_CELL_SIDE) {
            return Err(Error::setting(
                "--grid",
                format!("is too coarse: a cell has at most {MAX_CELL_SIDE} pixels a side"),
            ));
        }
        check_features(features(&self.fields()))?;
        Ok(self)
    }

    /// The picture that the front end sees.
    pub fn shape(&self) -> Shape {
        let channels = if self.colour { self.held_channels } else { 1 };
        Shape { width: self.size.0, height: self.size.1, channels }
    }

    /// A grid of about `side` × `side` cells that are near to square, within the format's limits.
    pub fn grid_of(&self, side: usize) -> (usize, usize) {
        let stretch = (self.size.0 as f64 / self.size.1 as f64).sqrt();
        let cells = |wanted: f64, pixels: usize| {
            (wanted.round() as usize).clamp(pixels.div_ceil(MAX_CELL_SIDE), pixels)
        };
        (cells(side as f64 * stretch, self.size.0), cells(side as f64 / stretch, self.size.1))
    }

    /// The side of a square picture with the same area.
    pub fn side(&self) -> usize {
        (self.size.0 * self.size.1).isqrt()
    }

    /// The checked description of the input, which knows the workspace that it needs.
    pub fn input(&self) -> Option<FrontEnd<'static>> {
        FrontEnd::check(&self.fields()).ok()
    }

    /// The fields that describe the input, without what is fitted to the data.
    pub fn fields(&self) -> Fields<'static> {
        let pair = |(width, height): (usize, usize)| (width as u32, height as u32);
        let mut fields = Fields::default();
        (fields.source_width, fields.source_height) = pair(self.source);
        (fields.width, fields.height) = pair(self.size);
        fields.channels = self.shape().channels as u32;
        fields.normalize = self.normalize.into();
        fields.directions = self.directions.into();
        if self.directions == 0 {
            (fields.mean_width, fields.mean_height) = pair(self.grid);
        } else {
            (fields.edge_width, fields.edge_height) = pair(self.grid);
            if self.colour {
                let coarse = (self.size.0.min(COLOUR_GRID), self.size.1.min(COLOUR_GRID));
                (fields.mean_width, fields.mean_height) = pair(coarse);
            }
        }
        fields
    }
}

/// The mean values among the features of a picture's front end. They come first.
pub(super) fn mean_features(fields: &Fields<'_>) -> usize {
    (fields.mean_width * fields.mean_height * fields.channels) as usize
}

/// All features of a picture's front end: the means, and then the edges.
pub(super) fn features(fields: &Fields<'_>) -> usize {
    mean_features(fields) + (fields.edge_width * fields.edge_height * fields.directions) as usize
}
