//! The sizes of a model's input and front end.

use plr_infer::format::{Fields, Input, MAX_CELL_SIDE, MAX_FEATURES, MAX_PICTURE_SIDE};

use crate::data::{Dataset, Samples, Shape};
use crate::{Error, FrontEnd, Settings};

/// The side of the grid of mean colours beside edges.
const COLOUR_GRID: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layout {
    Table { columns: usize },
    Picture(PictureLayout),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PictureLayout {
    /// The width and height of a raw picture.
    pub source: (usize, usize),
    /// The width and height that the front end sees.
    pub size: (usize, usize),
    /// The channels that the data set holds.
    pub held_channels: usize,
    pub grid: (usize, usize),
    /// Edge directions, or 0 for the pixel front end.
    pub directions: u8,
    pub normalize: bool,
    pub colour: bool,
}

impl PictureLayout {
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
}

impl Layout {
    /// The layout that `settings` ask for, with defaults for what they leave open.
    pub fn new(data: &Dataset, settings: &Settings) -> Result<Self, Error> {
        let (held, source) = match *data.samples() {
            Samples::Pictures { shape, source, .. } => (shape, source),
            Samples::Table { columns, .. } => {
                refuse_picture_settings(settings)?;
                return Self::Table { columns }.checked();
            }
        };
        let mut layout = PictureLayout {
            source: (source.width, source.height),
            size: settings.resize.unwrap_or((held.width, held.height)),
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
        layout.grid =
            if settings.front_end.map_or(wants_edges, |front_end| front_end == FrontEnd::Edges) {
                layout.directions = settings.directions.unwrap_or(8);
                settings.grid.unwrap_or(layout.grid_of((layout.side() / 4).clamp(4, 7)))
            } else if settings.directions.is_some() {
                return Err(Error::setting("--directions", "needs --front-end edges"));
            } else {
                settings.grid.unwrap_or(layout.size)
            };
        Self::Picture(layout).checked()
    }

    /// The layout itself, if the format can hold it.
    pub fn checked(self) -> Result<Self, Error> {
        if let Self::Picture(PictureLayout { size: (width, height), grid, directions, .. }) = self {
            if grid.0 > width || grid.1 > height {
                return Err(Error::setting(
                    "--grid",
                    format!("is finer than the pictures, which are {width}x{height}"),
                ));
            }
            if directions > 0 && (width > grid.0 * MAX_CELL_SIDE || height > grid.1 * MAX_CELL_SIDE)
            {
                return Err(Error::setting(
                    "--grid",
                    format!("is too coarse: a cell has at most {MAX_CELL_SIDE} pixels a side"),
                ));
            }
        }
        if self.features() > MAX_FEATURES {
            return Err(Error::Unsuitable(format!(
                "the model would have {} features, and the limit is {MAX_FEATURES}; drop columns, or use a smaller --resize or --grid",
                self.features()
            )));
        }
        Ok(self)
    }

    pub fn has_edges(&self) -> bool {
        matches!(self, Self::Picture(layout) if layout.directions > 0)
    }

    /// d.
    pub fn features(&self) -> usize {
        let fields = self.fields();
        match self {
            Self::Table { columns } => *columns,
            Self::Picture(_) => {
                let means = fields.mean_width * fields.mean_height * fields.channels;
                (means + fields.edge_width * fields.edge_height * fields.directions) as usize
            }
        }
    }

    /// The bytes of workspace that a raw sample needs.
    pub fn sample_bytes(&self) -> usize {
        match self {
            Self::Table { columns } => *columns,
            Self::Picture(_) => {
                Input::check(&self.fields()).map_or(0, |input| 4 * input.sample_words())
            }
        }
    }

    /// The bytes of workspace that a camera frame needs.
    pub fn frame_bytes(&self) -> usize {
        Input::check(&self.fields()).map_or(0, |input| 4 * input.frame_words())
    }

    /// The fields that describe the input, without what is fitted to the data.
    pub fn fields(&self) -> Fields<'static> {
        let pair = |(width, height): (usize, usize)| (width as u32, height as u32);
        let mut fields = Fields::default();
        let layout = match self {
            Self::Picture(layout) => layout,
            Self::Table { columns } => {
                (fields.source_width, fields.source_height) = pair((*columns, 1));
                return fields;
            }
        };
        (fields.source_width, fields.source_height) = pair(layout.source);
        (fields.width, fields.height) = pair(layout.size);
        fields.channels = layout.shape().channels as u32;
        fields.normalize = layout.normalize.into();
        fields.directions = layout.directions.into();
        if layout.directions == 0 {
            (fields.mean_width, fields.mean_height) = pair(layout.grid);
        } else {
            (fields.edge_width, fields.edge_height) = pair(layout.grid);
            if layout.colour {
                let coarse = (layout.size.0.min(COLOUR_GRID), layout.size.1.min(COLOUR_GRID));
                (fields.mean_width, fields.mean_height) = pair(coarse);
            }
        }
        fields
    }

    /// The flags that ask for this layout.
    pub fn flags(&self) -> String {
        let Self::Picture(layout) = self else {
            return "--front-end features".into();
        };
        let mut flags = match layout.directions {
            0 => "--front-end pixels".into(),
            directions => format!("--front-end edges --directions {directions}"),
        };
        if layout.size != layout.source {
            flags += &format!(" --resize {}x{}", layout.size.0, layout.size.1);
        }
        flags += &format!(" --grid {}x{}", layout.grid.0, layout.grid.1);
        flags += if layout.normalize { " --normalize" } else { "" };
        flags + if layout.colour { " --colour" } else { "" }
    }
}

fn refuse_picture_settings(settings: &Settings) -> Result<(), Error> {
    let given = [
        (
            "--front-end",
            settings.front_end.is_some_and(|front_end| front_end != FrontEnd::Features),
        ),
        ("--resize", settings.resize.is_some()),
        ("--grid", settings.grid.is_some()),
        ("--directions", settings.directions.is_some()),
        ("--normalize", settings.normalize == Some(true)),
        ("--colour", settings.colour == Some(true)),
        ("--jitter", settings.jitter.is_some_and(|jitter| jitter > 0.0)),
    ];
    match given.into_iter().find(|(_, given)| *given) {
        Some((flag, _)) => Err(Error::setting(
            flag,
            "is for pictures, but the data is a table; if its rows are pictures, add --shape WxH",
        )),
        None => Ok(()),
    }
}
