//! The sizes of a picture's front end.

use plr_infer::format::{
    Extension, Fields, FrontEnd, MAX_CELL_SIDE, MAX_COUNTED_PIXELS, MAX_PICTURE_SIDE,
};

use super::options::Options;
use super::variation::Variation;
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::samples::Shape;
use crate::front_end::traits::check_features;

/// The side of the grid of mean colours beside edges.
const COLOUR_GRID: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PictureLayout {
    /// The width and height of a raw picture.
    pub source: (usize, usize),
    /// The width and height that the front end sees.
    pub size: (usize, usize),
    /// What `size` was before a search shrank it.
    pub full_size: (usize, usize),
    /// The channels that the data set holds.
    pub held_channels: usize,
    pub grid: (usize, usize),
    pub options: Options,
    pub variation: Variation,
}

impl PictureLayout {
    /// The layout that `settings` ask for, for pictures that were `source` and are now `held`.
    pub fn new(held: Shape, source: Shape, settings: &Settings) -> Result<Self, Error> {
        let size = settings.resize.unwrap_or((held.width, held.height));
        if size.0.max(size.1) > MAX_PICTURE_SIDE {
            return Err(Error::setting(
                "--resize",
                format!("is needed: a side has at most {MAX_PICTURE_SIDE} pixels"),
            ));
        }
        let side = (size.0 * size.1).isqrt();
        let mut layout = Self {
            source: (source.width, source.height),
            size,
            full_size: size,
            held_channels: held.channels,
            grid: size,
            options: Options::new(settings, side, held.channels)?,
            variation: Variation {
                light: settings.vary_light.unwrap_or(0.0),
                any_angle: settings.any_angle,
            },
        };
        if layout.options.has_edges() {
            let cells = (side / 4).clamp(4, 7);
            let most = if layout.options.half_planes() == [false; 3] { side } else { side / 2 };
            layout.grid = layout.grid_of(cells.min(most));
        }
        layout.grid = settings.grid.unwrap_or(layout.grid);
        layout.checked()
    }

    /// The layout itself, if the format can hold it.
    pub fn checked(self) -> Result<Self, Error> {
        let Self { size: (width, height), grid, options, .. } = self;
        if grid.0 > width || grid.1 > height {
            return Err(Error::setting(
                "--grid",
                format!("is finer than the pictures, which are {width}x{height}"),
            ));
        }
        if options.half_planes() != [false; 3] && (grid.0 > width / 2 || grid.1 > height / 2) {
            return Err(Error::setting(
                "--grid",
                format!(
                    "is finer than {}x{}, the half size that --scales 2 and --colour-edges work at",
                    width / 2,
                    height / 2
                ),
            ));
        }
        if options.has_edges()
            && (width > grid.0 * MAX_CELL_SIDE || height > grid.1 * MAX_CELL_SIDE)
        {
            return Err(Error::setting(
                "--grid",
                format!("is too coarse: a cell has at most {MAX_CELL_SIDE} pixels a side"),
            ));
        }
        if options.has_counts() && width * height > MAX_COUNTED_PIXELS {
            let problem = format!("is too large: counts take at most {MAX_COUNTED_PIXELS} pixels");
            return Err(Error::setting("--resize", problem));
        }
        check_features(self.features())?;
        Ok(self)
    }

    /// The picture that the front end sees.
    pub fn shape(&self) -> Shape {
        let channels = if self.options.colour { self.held_channels } else { 1 };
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

    /// The number of features.
    pub fn features(&self) -> usize {
        features(&self.fields(), &self.options.extension(1))
    }

    /// The bytes of workspace that a raw sample needs, and that a camera frame needs.
    pub fn workspace_bytes(&self) -> [usize; 2] {
        let section = self.options.extension(1).to_bytes();
        let mut fields = self.fields();
        fields.section = section.as_ref().map_or(&[], |bytes| bytes);
        let words = |input: FrontEnd<'_>| [4 * input.sample_words(), 4 * input.workspace_words()];
        FrontEnd::check(&fields).map_or([0; 2], words)
    }

    /// The fields that describe the input, without the section and what is fitted to the data.
    pub fn fields(&self) -> Fields<'static> {
        let pair = |(width, height): (usize, usize)| (width as u32, height as u32);
        let mut fields = Fields::default();
        (fields.source_width, fields.source_height) = pair(self.source);
        (fields.width, fields.height) = pair(self.size);
        fields.channels = self.shape().channels as u32;
        fields.normalize = self.options.normalize.into();
        fields.directions = self.options.directions.into();
        if self.options.has_edges() {
            (fields.edge_width, fields.edge_height) = pair(self.grid);
            // Beside counts, means would outweigh all else, as they have no gain.
            if self.options.colour && !self.options.has_counts() {
                let coarse = (self.size.0.min(COLOUR_GRID), self.size.1.min(COLOUR_GRID));
                (fields.mean_width, fields.mean_height) = pair(coarse);
            }
        } else if !self.options.has_counts() {
            (fields.mean_width, fields.mean_height) = pair(self.grid);
        }
        fields
    }
}

/// The mean values among the features of a picture's front end. They come first.
pub(super) fn mean_features(fields: &Fields<'_>) -> usize {
    (fields.mean_width * fields.mean_height * fields.channels) as usize
}

/// The edge features of one plane.
pub(super) fn plane_features(fields: &Fields<'_>) -> usize {
    (fields.edge_width * fields.edge_height * fields.directions) as usize
}

/// All features of a picture's front end: the means, the edges of each plane, and the counts.
pub(super) fn features(fields: &Fields<'_>, extension: &Extension) -> usize {
    mean_features(fields)
        + (1 + extension.half_planes()) * plane_features(fields)
        + extension.count_features()
}
