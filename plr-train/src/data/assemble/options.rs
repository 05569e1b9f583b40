//! What the caller knows about the files.

use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;

use regex_lite::Regex;

use crate::base::data_error::DataError;
use crate::data::assemble::timing::{Length, Timing};

/// Settles what the files leave open. The default suits most of them.
///
/// ```
/// use plr_train::data::{LabelColumn, ReadOptions};
///
/// let options = ReadOptions::default().label_column(LabelColumn::First).shape(28, 28);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(super) labels: Option<PathBuf>,
    pub(super) label_column: Option<LabelColumn>,
    pub(super) label_pattern: Option<LabelPattern>,
    pub(super) shape: Option<(usize, usize)>,
    pub(super) column_major: bool,
    pub(super) resize: Option<(usize, usize)>,
    pub(super) colour: bool,
    pub(super) timing: Timing,
}

impl ReadOptions {
    /// Takes the labels from a file: one a sample, or a table of file name and label.
    pub fn labels(mut self, file: impl Into<PathBuf>) -> Self {
        self.labels = Some(file.into());
        self
    }

    /// Says which column of a table holds the label.
    pub fn label_column(mut self, column: LabelColumn) -> Self {
        self.label_column = Some(column);
        self
    }

    /// Takes each picture's label from its file name.
    pub fn label_pattern(mut self, pattern: LabelPattern) -> Self {
        self.label_pattern = Some(pattern);
        self
    }

    /// Says that flat rows are pictures of this size.
    pub fn shape(mut self, width: usize, height: usize) -> Self {
        self.shape = Some((width, height));
        self
    }

    /// Says that flat rows run down each picture's columns, as MATLAB's do.
    pub fn column_major(mut self, column_major: bool) -> Self {
        self.column_major = column_major;
        self
    }

    /// Holds pictures at this size. Otherwise large ones shrink to about 48 x 48.
    pub fn resize(mut self, width: usize, height: usize) -> Self {
        self.resize = Some((width, height));
        self
    }

    /// Says that the files are recordings, to be cut into windows of this length.
    pub fn window(mut self, window: Length) -> Self {
        self.timing.window = Some(window);
        self
    }

    /// Says how far one window of a recording lies behind the one before.
    pub fn step(mut self, step: Length) -> Self {
        self.timing.step = Some(step);
        self
    }

    /// Gives the readings a second. Recordings that have a rate of their own are resampled to it.
    pub fn rate(mut self, rate: f32) -> Self {
        self.timing.rate = Some(rate);
        self
    }

    /// Says that tables and arrays are recordings, though no window, step or rate is given.
    pub fn recordings(mut self, recordings: bool) -> Self {
        self.timing.is_asked = recordings;
        self
    }

    /// Names a class in which nothing happens, so that its quiet windows count too.
    pub fn background(mut self, label: impl Into<String>) -> Self {
        self.timing.background.push(label.into());
        self
    }

    /// Keeps red, green and blue if any picture has colour. Otherwise pictures turn grey.
    pub fn colour(mut self, colour: bool) -> Self {
        self.colour = colour;
        self
    }
}

/// The column that holds the label. It parses from `first`, `last` or a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LabelColumn {
    /// The first column that is not an index.
    First,
    /// The last column that is not an index.
    Last,
    /// The column with this name in the header, in any letter case.
    Named(String),
}

impl FromStr for LabelColumn {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match text {
            "first" => Self::First,
            "last" => Self::Last,
            name => Self::Named(name.to_owned()),
        })
    }
}

/// A regular expression that finds the label in a file name: its first group, or its whole match.
///
/// ```
/// let pattern: plr_train::data::LabelPattern = r"^([a-z]+)_\d+".parse()?;
/// # Ok::<(), plr_train::data::DataError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LabelPattern(Regex);

impl LabelPattern {
    pub(super) fn find<'a>(&self, name: &'a str) -> Option<&'a str> {
        let groups = self.0.captures(name)?;
        let found = groups.iter().skip(1).flatten().next().or(groups.get(0))?;
        Some(found.as_str()).filter(|label| !label.is_empty())
    }
}

impl FromStr for LabelPattern {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Self, DataError> {
        Regex::new(text)
            .map(Self)
            .map_err(|cause| DataError::Samples(format!("not a regular expression: {cause}")))
    }
}

/// Whether [`read_like`](crate::data::read_like) insists on labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Labels {
    /// Samples without labels are an error.
    Required,
    /// Labels are kept if every sample plainly has one; otherwise the set is unlabelled.
    Ignored,
}
