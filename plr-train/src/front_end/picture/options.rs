//! What is made of a picture, apart from its sizes.

use plr_infer::format::Extension;

use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};

/// Smaller pictures get the front end `pixels` by default.
const SIDE_FOR_EDGES: usize = 8;

/// The default is the front end `pixels`, in grey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Options {
    /// Edge directions, or 0 for a front end without edges.
    pub directions: u8,
    /// The side of the square of local contrast, or 0.
    pub contrast: u8,
    pub normalize: bool,
    pub cells_alone: bool,
    pub colour: bool,
    pub second_scale: bool,
    pub colour_edges: bool,
    pub gamma: bool,
}

impl Options {
    /// What `settings` ask for, on pictures of about `side` pixels a side that have `channels`.
    pub fn new(settings: &Settings, side: usize, channels: usize) -> Result<Self, Error> {
        let is_on = |switch: Option<bool>| switch == Some(true);
        let mut options = Self {
            directions: 0,
            contrast: settings.contrast.unwrap_or(0),
            normalize: settings.normalize.unwrap_or(is_on(settings.normalize_cells)),
            cells_alone: is_on(settings.normalize_cells),
            colour: settings.colour.unwrap_or(is_on(settings.colour_edges)),
            second_scale: settings.scales == Some(2),
            colour_edges: is_on(settings.colour_edges),
            gamma: is_on(settings.gamma),
        };
        let edge_flags = [
            ("--directions", settings.directions.is_some()),
            ("--normalize-cells", options.cells_alone),
            ("--scales", options.second_scale),
            ("--colour-edges", options.colour_edges),
        ];
        let edge_flag = edge_flags.into_iter().find(|(_, given)| *given).map(|(flag, _)| flag);
        let front_end = settings.front_end.unwrap_or(match options.contrast {
            _ if edge_flag.is_some() || side >= SIDE_FOR_EDGES && !options.gamma => FrontEnd::Edges,
            0 => FrontEnd::Pixels,
            _ => FrontEnd::Contrast,
        });
        match (front_end, edge_flag) {
            (FrontEnd::Features, _) => {
                let problem = "features is for tables, but these are pictures; use pixels";
                return Err(Error::setting("--front-end", problem));
            }
            (FrontEnd::Edges, _) => options.directions = settings.directions.unwrap_or(8),
            (_, Some(flag)) => return Err(Error::setting(flag, "needs --front-end edges")),
            (FrontEnd::Contrast, _) => options.contrast = settings.contrast.unwrap_or(3),
            _ if options.contrast > 0 => {
                return Err(Error::setting("--contrast", "needs --front-end contrast or edges"));
            }
            _ => {}
        }
        if front_end == FrontEnd::Contrast && options.contrast == 0 {
            return Err(Error::setting("--contrast", "must be 3 or 5 for --front-end contrast"));
        }
        match options.conflict(channels) {
            Some((flag, problem)) => Err(Error::setting(flag, problem)),
            None => Ok(options),
        }
    }

    /// A flag that cannot go with the others on pictures that have `channels`, and why.
    pub fn conflict(&self, channels: usize) -> Option<(&'static str, &'static str)> {
        let is_pixels = self.front_end() == FrontEnd::Pixels;
        let is_contrast = self.front_end() == FrontEnd::Contrast;
        let conflicts = [
            (self.gamma && !is_pixels, "--gamma", "needs --front-end pixels"),
            (
                self.colour && is_pixels && channels != 3,
                "--colour",
                "needs colour pictures or --front-end edges, but these are grey",
            ),
            (self.colour && is_contrast, "--colour", "needs --front-end edges or pixels"),
            (
                self.cells_alone && !self.normalize,
                "--normalize-cells",
                "cannot go with --normalize=false",
            ),
            (self.colour_edges && !self.colour, "--colour-edges", "cannot go with --colour=false"),
            (
                self.colour_edges && channels != 3,
                "--colour-edges",
                "needs colour pictures, but these are grey",
            ),
        ];
        conflicts.into_iter().find(|conflict| conflict.0).map(|(_, flag, problem)| (flag, problem))
    }

    /// Whether every flag that is given holds for these options.
    pub fn keep(&self, settings: &Settings) -> bool {
        fn holds<T: PartialEq>(given: Option<T>, own: T) -> bool {
            given.is_none_or(|given| given == own)
        }
        holds(settings.front_end, self.front_end())
            && holds(settings.directions, self.directions)
            && holds(settings.contrast, self.contrast)
            && holds(settings.normalize, self.normalize)
            && holds(settings.normalize_cells, self.cells_alone)
            && holds(settings.colour, self.colour)
            && holds(settings.scales, 1 + u8::from(self.second_scale))
            && holds(settings.colour_edges, self.colour_edges)
            && holds(settings.gamma, self.gamma)
    }

    pub fn has_edges(&self) -> bool {
        self.directions > 0
    }

    pub fn front_end(&self) -> FrontEnd {
        match (self.directions, self.contrast) {
            (0, 0) => FrontEnd::Pixels,
            (0, _) => FrontEnd::Contrast,
            _ => FrontEnd::Edges,
        }
    }

    /// Whether there are edges at half size: of grey, of red − green and of blue − yellow.
    pub fn half_planes(&self) -> [bool; 3] {
        [self.second_scale, self.colour_edges, self.colour_edges]
    }

    /// What the file's section says, with one `gain` for every plane.
    pub fn extension(&self, gain: u16) -> Extension {
        Extension {
            contrast: self.contrast,
            cells_alone: self.cells_alone,
            gamma: self.gamma,
            half_gains: self.half_planes().map(|is_there| if is_there { gain } else { 0 }),
        }
    }

    pub fn front_end_flags(&self) -> String {
        let Self { directions, contrast, .. } = self;
        match (directions, contrast) {
            (0, 0) => "--front-end pixels".into(),
            (0, _) => format!("--front-end contrast --contrast {contrast}"),
            (_, 0) => format!("--front-end edges --directions {directions}"),
            _ => format!("--front-end edges --directions {directions} --contrast {contrast}"),
        }
    }

    /// The other flags, each after a space.
    pub fn switch_flags(&self) -> String {
        let switches = [
            (" --normalize", self.normalize && !self.cells_alone),
            (" --normalize-cells", self.cells_alone),
            (" --colour", self.colour),
            (" --colour-edges", self.colour_edges),
            (" --scales 2", self.second_scale),
            (" --gamma", self.gamma),
        ];
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag).collect()
    }
}
