//! What a user can ask of training, before it is checked against the data.

use plr_infer::format::{MAX_ADAPTABLE_HIDDEN, MAX_HIDDEN, MAX_PICTURE_SIDE};

use super::cores::Core;
use super::error::Error;
use super::signal_features::SignalFeatures;

/// The function f of the hidden units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activation {
    /// max(x, 0).
    Relu,
    /// 1/(1 + e⁻ˣ), which adds a table of 256 bytes to the model.
    Sigmoid,
}

/// What turns a sample into features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FrontEnd {
    /// The picture's mean values on a grid.
    Pixels,
    /// The strength of edges in each direction, on a grid.
    Edges,
    /// A table's columns, each scaled on its own.
    Features,
    /// Features of a window of a sensor's readings.
    Signal,
    /// Learned filters on the mel bands of a window of sound.
    Sound,
    /// How much brighter each pixel is than its neighbours, on a grid. It suits uneven light.
    Contrast,
    /// Counts of a picture's colours and small patterns. They suit a subject that lies anywhere.
    Counts,
}

/// What a classifier's novelty is made from, from the cheapest to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoveltyForm {
    /// The margin between the two best scores.
    Margin,
    /// That, and the distance from the centre of the best class.
    Centres,
    /// The same, less what eight directions of usual variation explain.
    Directions,
}

impl NoveltyForm {
    /// Each form, after its name on the command line.
    pub(crate) const NAMED: &[(&str, Self)] =
        &[("margin", Self::Margin), ("centres", Self::Centres), ("directions", Self::Directions)];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// How the projection is learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solver {
    /// With a multiplier that ties Z to F, and mini-batch steps.
    #[default]
    Alm,
    /// As it was published: no multiplier, full-batch steps, and D fitted on Z.
    Paper,
}

/// What the scores are fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Targets {
    /// Q itself: 1 for the right class, and 0 for the others.
    OneHot,
    /// Q, moved to the scores wherever they overshoot: above 1 for the right class, or below 0 for
    /// a wrong one. No capacity is then spent on answers that are already right.
    Relaxed,
}

/// The settings of one training run. What is `None` is left to the search if there is a
/// limit such as a [`budget`](Self::budget), and otherwise gets a default that suits the data.
///
/// ```
/// let mut settings = plr_train::Settings::default();
/// settings.budget = Some(2048);
/// settings.bits = Some(3);
/// let digits = plr_train::example::digits();
/// let error = plr_train::Trainer::new(&digits, &settings).run().unwrap_err();
/// assert_eq!(error.to_string(), "--bits must be 8, 4 or 2");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The most bytes in the model file. It starts a search.
    pub budget: Option<usize>,
    /// The most instructions of one inference on a core. It starts a search.
    pub max_instructions: Option<(u64, Core)>,
    /// The most bytes of RAM that one inference takes beyond its input. It starts a search. With
    /// `budget` and `max_instructions` it is by default 1,536, or 3/8 of the budget if that is more.
    pub max_ram: Option<usize>,
    /// The hidden units, r: 1 to 4,096.
    pub hidden: Option<usize>,
    /// By default ReLU.
    pub activation: Option<Activation>,
    /// The bits in a weight of W: 8 (the default), 4 or 2.
    pub bits: Option<u8>,
    /// By default what suits the pictures best, features for tables, and signal for recordings.
    pub front_end: Option<FrontEnd>,
    /// What the front end `signal` makes of a window.
    #[doc(hidden)]
    pub features: Option<SignalFeatures>,
    /// The width and height to which pictures are resized: at most 256 a side.
    pub resize: Option<(usize, usize)>,
    /// The width and height of the front end's grid.
    pub grid: Option<(usize, usize)>,
    /// The edge directions: 8 (the default) or 4.
    #[doc(hidden)]
    pub directions: Option<u8>,
    /// Whether each picture's contrast is normalized. By default it is not.
    #[doc(hidden)]
    pub normalize: Option<bool>,
    /// Whether colour is kept. Beside edges, it is a 4 × 4 grid of means. By default it is if it helps.
    #[doc(hidden)]
    pub colour: Option<bool>,
    /// The side of the square with which local contrast compares a pixel: 3, 5, or 0 for none. By
    /// default 3 for the front end `contrast`, and 0 before edges.
    #[doc(hidden)]
    pub contrast: Option<u8>,
    /// Whether each edge cell is normalized by itself alone. By default it is not.
    #[doc(hidden)]
    pub normalize_cells: Option<bool>,
    /// The sizes at which edges are taken: 1 (the default), or 2 to add half the size.
    #[doc(hidden)]
    pub scales: Option<u8>,
    /// Whether edges of red − green and of blue − yellow are added. By default they are not.
    #[doc(hidden)]
    pub colour_edges: Option<bool>,
    /// Whether the front end `pixels` takes square roots, which spread dark values. By default not.
    #[doc(hidden)]
    pub gamma: Option<bool>,
    /// Whether a picture's colours are counted, beside its edges or in the front end `counts`.
    #[doc(hidden)]
    pub colour_counts: Option<bool>,
    /// The same for its patterns of 3 × 3 pixels.
    #[doc(hidden)]
    pub patterns: Option<bool>,
    /// How far training varies the light's strength and colour: 0 to 4, where 1 is moderate. With
    /// counts it is by default as much as validation allows, up to 1, and without them 0.
    #[doc(hidden)]
    pub vary_light: Option<f32>,
    /// Whether the subject of a picture may be turned in any way.
    #[doc(hidden)]
    pub any_angle: bool,
    /// Whether training also sees each picture mirrored from left to right. By default it does not.
    #[doc(hidden)]
    pub mirror: Option<bool>,
    /// The strength of jittered copies: 0 to 4, where 1 is moderate. By default 0 for pictures
    /// and vibration, and 1 for motion.
    pub jitter: Option<f32>,
    /// The noise added to features while `alm` trains, relative to their spread: 0 to 4.
    #[doc(hidden)]
    pub noise: Option<f32>,
    /// By default `alm`.
    #[doc(hidden)]
    pub solver: Solver,
    /// By default relaxed for `alm`, and one-hot for `paper`.
    #[doc(hidden)]
    pub targets: Option<Targets>,
    /// α, by default 5β/(3√n). 0 turns the low-rank term off.
    #[doc(hidden)]
    pub alpha: Option<f32>,
    /// β, by default 3, rising to 18 from 20,000 to 60,000 samples for `alm`.
    #[doc(hidden)]
    pub beta: Option<f32>,
    /// λ, by default β, or more if uneven classes are balanced.
    #[doc(hidden)]
    pub lambda: Option<f32>,
    /// κ, the ridge of D. By default λ/β for `alm`, and n/600 but at least 1 for `paper`.
    #[doc(hidden)]
    pub kappa: Option<f32>,
    /// Adam's first rate for `alm`; n times the first step for `paper`.
    #[doc(hidden)]
    pub learning_rate: Option<f32>,
    /// The most iterations: 1 to 100,000.
    pub iterations: Option<usize>,
    /// ε: the solver stops when no entry of |Q − AF| is as large. By default 0.001.
    #[doc(hidden)]
    pub tolerance: f32,
    /// The share of the data that is split off as a test set if none is given. By default 0.2.
    pub holdout: f64,
    /// Trains on this many random samples of each class, and tests on the rest.
    pub train_per_class: Option<usize>,
    /// Whether every class counts equally, however few its samples. By default only if one is rare.
    pub balance: Option<bool>,
    /// Classes of recordings that never fire as events, beside those with a usual name for that,
    /// such as `idle`, `noise` and `_silence_`.
    pub background: Vec<String>,
    /// Classes that fire as events, whatever their names.
    #[doc(hidden)]
    pub foreground: Vec<String>,
    /// The false alarms an hour for which the detector's threshold is chosen. By default 1.
    pub false_alarms: Option<f64>,
    /// Whether the model can give the verdict `unknown`. By default it can.
    pub unknown: bool,
    /// The share of familiar inputs that novelty may call `unknown`. By default 0.03, or 0.01 with
    /// [`normal`](Self::normal).
    pub unknown_rate: Option<f64>,
    /// By default the best that takes a small part of the model's bytes and time.
    #[doc(hidden)]
    pub novelty: Option<NoveltyForm>,
    /// Whether all the data is normal, and its labels are ignored. The model then answers `normal`
    /// or `anomaly`.
    pub normal: bool,
    /// The confidence below which the verdict is `unsure`. By default 70.
    pub unsure_below: u8,
    /// Whether the model keeps what a refit of D needs, on the device or by
    /// [`Model::adapt`](crate::Model::adapt). That takes about r²/2 + r·classes bytes.
    pub adaptable: bool,
    /// The same data and seed give the same file. By default 0.
    pub seed: u64,
    /// By default one for each core. It never changes the result.
    pub threads: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            budget: None,
            max_instructions: None,
            max_ram: None,
            hidden: None,
            activation: None,
            bits: None,
            front_end: None,
            features: None,
            resize: None,
            grid: None,
            directions: None,
            normalize: None,
            colour: None,
            contrast: None,
            normalize_cells: None,
            scales: None,
            colour_edges: None,
            gamma: None,
            colour_counts: None,
            patterns: None,
            vary_light: None,
            any_angle: false,
            mirror: None,
            jitter: None,
            noise: None,
            solver: Solver::Alm,
            targets: None,
            alpha: None,
            beta: None,
            lambda: None,
            kappa: None,
            learning_rate: None,
            iterations: None,
            tolerance: 1e-3,
            holdout: 0.2,
            train_per_class: None,
            balance: None,
            background: Vec::new(),
            foreground: Vec::new(),
            false_alarms: None,
            unknown: true,
            unknown_rate: None,
            novelty: None,
            normal: false,
            unsure_below: 70,
            adaptable: false,
            seed: 0,
            threads: None,
        }
    }
}

impl Settings {
    /// Whether any limit is set, so that training searches what is left open.
    pub(crate) fn searches(&self) -> bool {
        self.budget.is_some() || self.max_instructions.is_some() || self.max_ram.is_some()
    }

    pub(crate) fn unknown_rate(&self) -> f64 {
        self.unknown_rate.unwrap_or(if self.normal { 0.01 } else { 0.03 })
    }

    /// The first flag that is given and that only a classifier has a use for.
    fn classifier_flag(&self) -> Option<&'static str> {
        let usual = Self::default();
        let given = [
            ("--hidden", self.hidden.is_some()),
            ("--activation", self.activation.is_some()),
            ("--bits", self.bits.is_some()),
            ("--balance", self.balance == Some(true)),
            ("--no-balance", self.balance == Some(false)),
            ("--novelty", self.novelty.is_some()),
            ("--no-unknown", !self.unknown),
            ("--unsure-below", self.unsure_below != usual.unsure_below),
            ("--train-per-class", self.train_per_class.is_some()),
            ("--background", !self.background.is_empty()),
            ("--foreground", !self.foreground.is_empty()),
            ("--false-alarms", self.false_alarms.is_some()),
            ("--jitter", self.jitter.is_some_and(|jitter| jitter > 0.0)),
            ("--mirror", self.mirror == Some(true)),
            ("--any-angle", self.any_angle),
            ("--vary-light", self.vary_light.is_some_and(|strength| strength > 0.0)),
            ("--solver", self.solver != usual.solver),
            ("--noise", self.noise.is_some()),
            ("--targets", self.targets.is_some()),
            ("--alpha", self.alpha.is_some()),
            ("--beta", self.beta.is_some()),
            ("--lambda", self.lambda.is_some()),
            ("--kappa", self.kappa.is_some()),
            ("--learning-rate", self.learning_rate.is_some()),
            ("--iterations", self.iterations.is_some()),
            ("--tolerance", self.tolerance != usual.tolerance),
        ];
        given.into_iter().find(|(_, given)| *given).map(|(flag, _)| flag)
    }

    /// Whether no flag says what is made of a picture, so that training tries a few ways.
    pub(crate) fn leaves_pictures_open(&self) -> bool {
        let switches = [
            self.normalize,
            self.normalize_cells,
            self.colour_edges,
            self.gamma,
            self.colour_counts,
            self.patterns,
        ];
        self.front_end.is_none()
            && self.grid.is_none()
            && self.directions.or(self.contrast).or(self.scales).is_none()
            && !switches.contains(&Some(true))
    }

    /// Whether pictures are read in colour, if the flags leave any use for that or rule it out.
    pub(crate) fn reads_colour(&self) -> Option<bool> {
        let has_use = self.searches()
            || self.normal
            || self.leaves_pictures_open()
            || self.front_end == Some(FrontEnd::Counts)
            || [self.colour_edges, self.colour_counts].contains(&Some(true));
        let is_grey = self.front_end == Some(FrontEnd::Contrast);
        self.colour.or(is_grey.then_some(false)).or(has_use.then_some(true))
    }

    /// The first flag that is given and that only pictures have a use for.
    pub(crate) fn picture_flag(&self) -> Option<&'static str> {
        let given = [
            ("--resize", self.resize.is_some()),
            ("--grid", self.grid.is_some()),
            ("--directions", self.directions.is_some()),
            ("--normalize", self.normalize == Some(true)),
            ("--colour", self.colour == Some(true)),
            ("--contrast", self.contrast.is_some_and(|side| side > 0)),
            ("--normalize-cells", self.normalize_cells == Some(true)),
            ("--scales", self.scales.is_some()),
            ("--colour-edges", self.colour_edges == Some(true)),
            ("--gamma", self.gamma == Some(true)),
            ("--colour-counts", self.colour_counts == Some(true)),
            ("--patterns", self.patterns == Some(true)),
            ("--vary-light", self.vary_light.is_some_and(|strength| strength > 0.0)),
            ("--any-angle", self.any_angle),
            ("--mirror", self.mirror == Some(true)),
        ];
        given.into_iter().find(|(_, given)| *given).map(|(flag, _)| flag)
    }

    /// Checks what can be checked without the data. Training does so too.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Error> {
        let most_hidden = if self.adaptable { MAX_ADAPTABLE_HIDDEN } else { MAX_HIDDEN };
        within("--hidden", self.hidden, 1, most_hidden)?;
        within("--iterations", self.iterations, 1, 100_000)?;
        within("--threads", self.threads, 1, 1024)?;
        within("--train-per-class", self.train_per_class, 1, 1_000_000_000)?;
        within("--unsure-below", Some(self.unsure_below), 0, 100)?;
        within("--holdout", Some(self.holdout), 0.0, 0.99)?;
        within("--false-alarms", self.false_alarms, 0.001, 3600.0)?;
        within("--unknown-rate", self.unknown_rate, 0.0001, 0.5)?;
        if let Some(flag) = self.classifier_flag().filter(|_| self.normal) {
            return Err(Error::setting(flag, "is for a classifier, and cannot go with --normal"));
        }
        if !self.unknown && (self.unknown_rate.is_some() || self.novelty.is_some()) {
            return Err(Error::setting("--no-unknown", "leaves no novelty to set; leave it out"));
        }
        within("--jitter", self.jitter, 0.0, 4.0)?;
        within("--vary-light", self.vary_light, 0.0, 4.0)?;
        within("--noise", self.noise, 0.0, 4.0)?;
        within("--alpha", self.alpha, 0.0, 1e6)?;
        within("--beta", self.beta, 1e-6, 1e6)?;
        within("--lambda", self.lambda, 0.0, 1e6)?;
        within("--kappa", self.kappa, 0.0, 1e9)?;
        within("--tolerance", Some(self.tolerance), 0.0, 1e6)?;
        if self.learning_rate.is_some_and(|rate| !(rate > 0.0 && rate.is_finite())) {
            return Err(Error::setting("--learning-rate", "must be a number above 0"));
        }
        if self.solver == Solver::Paper && self.noise.is_some_and(|noise| noise > 0.0) {
            return Err(Error::setting("--noise", "is for --solver alm; leave it out"));
        }
        for (flag, size) in [("--resize", self.resize), ("--grid", self.grid)] {
            within(flag, size.map(|(width, _)| width), 1, MAX_PICTURE_SIDE)?;
            within(flag, size.map(|(_, height)| height), 1, MAX_PICTURE_SIDE)?;
        }
        if !matches!(self.bits, None | Some(8 | 4 | 2)) {
            return Err(Error::setting("--bits", "must be 8, 4 or 2"));
        }
        within("--scales", self.scales, 1, 2)?;
        if !matches!(self.contrast, None | Some(0 | 3 | 5)) {
            return Err(Error::setting("--contrast", "must be 3, 5 or 0"));
        }
        if !matches!(self.directions, None | Some(4 | 8)) {
            return Err(Error::setting("--directions", "must be 4 or 8"));
        }
        Ok(())
    }
}

fn within<T: PartialOrd + std::fmt::Display>(
    flag: &'static str,
    value: Option<T>,
    least: T,
    most: T,
) -> Result<(), Error> {
    match value {
        Some(value) if !(value >= least && value <= most) => Err(Error::setting(
            flag,
            format!("must lie between {least} and {most}, but is {value}"),
        )),
        _ => Ok(()),
    }
}
