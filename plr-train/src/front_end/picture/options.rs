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
    pub colour_counts: bool,
    pub patterns: bool,
}

impl Options {
    /// What `settings` ask for, on pictures of about `side` pixels a side that have `channels`.
    pub fn new(settings: &Settings, side: usize, channels: usize) -> Result<Self, Error> {
        let is_on = |switch: Option<bool>| switch == Some(true);
        // The front end `counts` has both kinds, unless a flag or grey pictures rule one out.
        let is_counts = settings.front_end == Some(FrontEnd::Counts);
        let has_colour = channels == 3 && settings.colour != Some(false);
        let colour_counts = settings.colour_counts.unwrap_or(is_counts && has_colour);
        let mut options = Self {
            directions: 0,
            contrast: settings.contrast.unwrap_or(0),
            normalize: settings.normalize.unwrap_or(is_on(settings.normalize_cells)),
            cells_alone: is_on(settings.normalize_cells),
            colour: settings.colour.unwrap_or(is_on(settings.colour_edges) || colour_counts),
            second_scale: settings.scales == Some(2),
            colour_edges: is_on(settings.colour_edges),
            gamma: is_on(settings.gamma),
            colour_counts,
            patterns: settings.patterns.unwrap_or(is_counts),
        };
        let edge_flags = [
            ("--directions", settings.directions.is_some()),
            ("--normalize-cells", options.cells_alone),
            ("--scales", options.second_scale),
            ("--colour-edges", options.colour_edges),
        ];
        let edge_flag = edge_flags.into_iter().find(|(_, given)| *given).map(|(flag, _)| flag);
        let front_end = settings.front_end.unwrap_or(match options.contrast {
            _ if options.has_counts() => FrontEnd::Edges,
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
            (FrontEnd::Counts, _) if !options.has_counts() => {
                return Err(Error::setting("--patterns", "=false leaves nothing to count"));
            }
            (FrontEnd::Counts, _) if settings.grid.is_some() => {
                return Err(Error::setting("--grid", "cannot go with --front-end counts"));
            }
            (FrontEnd::Pixels | FrontEnd::Contrast, _) if options.has_counts() => {
                let flag = if options.patterns { "--patterns" } else { "--colour-counts" };
                return Err(Error::setting(flag, "needs --front-end counts or edges"));
            }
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
        let is_counts = self.front_end() == FrontEnd::Counts;
        let conflicts = [
            (self.normalize && is_counts, "--normalize", "cannot go with --front-end counts"),
            (self.contrast > 0 && is_counts, "--contrast", "needs --front-end contrast or edges"),
            (
                self.colour_counts && !self.colour,
                "--colour-counts",
                "cannot go with --colour=false",
            ),
            (
                self.colour_counts && channels != 3,
                "--colour-counts",
                "needs colour pictures, but these are grey",
            ),
            (
                self.colour && self.patterns && !self.colour_counts && !self.colour_edges,
                "--colour",
                "needs --colour-counts or --colour-edges beside --patterns",
            ),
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
            && holds(settings.colour_counts, self.colour_counts)
            && holds(settings.patterns, self.patterns)
    }

    pub fn has_edges(&self) -> bool {
        self.directions > 0
    }

    pub fn has_counts(&self) -> bool {
        self.colour_counts || self.patterns
    }

    pub fn front_end(&self) -> FrontEnd {
        match (self.directions, self.contrast) {
            (0, _) if self.has_counts() => FrontEnd::Counts,
            (0, 0) => FrontEnd::Pixels,
            (0, _) => FrontEnd::Contrast,
            _ => FrontEnd::Edges,
        }
    }

    /// Whether there are edges at half size: of grey, of red − green and of blue − yellow.
    pub fn half_planes(&self) -> [bool; 3] {
        [self.second_scale, self.colour_edges, self.colour_edges]
    }

    /// What the file's section says, with one `gain` for every plane and kind of count.
    pub fn extension(&self, gain: u16) -> Extension {
        let gain_if = |is_there: bool| if is_there { gain } else { 0 };
        Extension {
            contrast: self.contrast,
            cells_alone: self.cells_alone,
            gamma: self.gamma,
            half_gains: self.half_planes().map(gain_if),
            count_gains: [self.colour_counts, self.patterns].map(gain_if),
        }
    }

    pub fn front_end_flags(&self) -> String {
        let Self { directions, contrast, .. } = self;
        match (directions, contrast) {
            (0, _) if self.has_counts() => "--front-end counts".into(),
            (0, 0) => "--front-end pixels".into(),
            (0, _) => format!("--front-end contrast --contrast {contrast}"),
            (_, 0) => format!("--front-end edges --directions {directions}"),
            _ => format!("--front-end edges --directions {directions} --contrast {contrast}"),
        }
    }

    /// The other flags, each after a space.
    pub fn switch_flags(&self) -> String {
        let is_counts = self.front_end() == FrontEnd::Counts;
        let switches = [
            (" --normalize", self.normalize && !self.cells_alone),
            (" --normalize-cells", self.cells_alone),
            (" --colour", self.colour),
            (" --colour-edges", self.colour_edges),
            (" --scales 2", self.second_scale),
            (" --gamma", self.gamma),
            (" --colour-counts", self.colour_counts && !is_counts),
            (" --colour-counts=false", !self.colour_counts && is_counts),
            (" --patterns", self.patterns && !is_counts),
            (" --patterns=false", !self.patterns && is_counts),
        ];
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag).collect()
    }
}
