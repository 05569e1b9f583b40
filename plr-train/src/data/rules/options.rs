//! What the caller knows about the files.

use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;

use regex_lite::Regex;

use crate::base::data_error::DataError;
use crate::data::formats::picture::check_size;
use crate::data::rules::timing::{Length, Timing};
use crate::data::set::view::Crop;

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
    pub(crate) labels: Option<PathBuf>,
    pub(crate) label_column: Option<LabelColumn>,
    pub(crate) label_pattern: Option<LabelPattern>,
    pub(crate) one_class: Option<String>,
    pub(crate) shape: Option<(usize, usize)>,
    pub(crate) column_major: bool,
    pub(crate) resize: Option<(usize, usize)>,
    pub(crate) colour: Option<bool>,
    pub(crate) timing: Timing,
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) ignored_columns: Vec<String>,
    pub(crate) group_column: Option<String>,
    pub(crate) group_pattern: Option<LabelPattern>,
    pub(crate) skip_bad_rows: bool,
    pub(crate) range: Option<(f32, f32)>,
    pub(crate) crop: Option<Crop>,
}

impl ReadOptions {
    /// Checks what can be checked before any file is read.
    pub(crate) fn check(&self) -> Result<(), DataError> {
        let is_valid = |(low, high): (f32, f32)| low < high && (high - low).is_finite();
        let problem = if let Some(Err(problem)) = self.shape.map(|it| check_size(it.0, it.1)) {
            problem
        } else if !self.range.is_none_or(is_valid) {
            "--range needs two finite numbers, the lower one first".into()
        } else if self.columns.as_ref().is_some_and(Vec::is_empty) {
            "--columns needs at least one column".into()
        } else if self.group_column.is_some() && self.group_pattern.is_some() {
            "--group-column and --group-pattern both give the groups; keep one".into()
        } else {
            return Ok(());
        };
        Err(DataError::Samples(problem))
    }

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

    /// Takes each file's label from its name.
    #[doc(hidden)]
    pub fn label_pattern(mut self, pattern: LabelPattern) -> Self {
        self.label_pattern = Some(pattern);
        self
    }

    /// Gives every sample this label. A column that is named as a label is no input.
    #[doc(hidden)]
    pub fn one_class(mut self, label: impl Into<String>) -> Self {
        let label = label.into();
        self.one_class = Some(label.clone());
        self.background(label)
    }

    /// Lists a table's inputs in the model's order: by name, by number from 1, or as in `2-7`.
    #[doc(hidden)]
    pub fn columns(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.columns = Some(columns.into_iter().map(Into::into).collect());
        self
    }

    /// Leaves out one more column of a table, by name or by number from 1.
    #[doc(hidden)]
    pub fn ignore_column(mut self, column: impl Into<String>) -> Self {
        self.ignored_columns.push(column.into());
        self
    }

    /// Says which column holds the person, device or day, by name or by number from 1.
    #[doc(hidden)]
    pub fn group_column(mut self, column: impl Into<String>) -> Self {
        self.group_column = Some(column.into());
        self
    }

    /// Takes each file's person, device or day from its name, or else from its path.
    #[doc(hidden)]
    pub fn group_pattern(mut self, pattern: LabelPattern) -> Self {
        self.group_pattern = Some(pattern);
        self
    }

    /// Leaves out the rows with a missing or unreadable value, which are otherwise an error.
    #[doc(hidden)]
    pub fn skip_bad_rows(mut self, skip: bool) -> Self {
        self.skip_bad_rows = skip;
        self
    }

    /// Gives the values that are black and white in pictures.
    #[doc(hidden)]
    pub fn range(mut self, black: f32, white: f32) -> Self {
        self.range = Some((black, white));
        self
    }

    /// Uses only this part of each picture, as [`plr_infer::Frame::with_crop`] does.
    #[doc(hidden)]
    pub fn crop(mut self, left: usize, top: usize, width: usize, height: usize) -> Self {
        self.crop = Some(Crop { left, top, width, height });
        self
    }

    /// Says that flat rows are pictures of this size.
    pub fn shape(mut self, width: usize, height: usize) -> Self {
        self.shape = Some((width, height));
        self
    }

    /// Says that flat rows run down each picture's columns, as MATLAB's do.
    #[doc(hidden)]
    pub fn column_major(mut self, column_major: bool) -> Self {
        self.column_major = column_major;
        self
    }

    /// Holds pictures at this size. Otherwise large ones shrink to about 48 x 48.
    #[doc(hidden)]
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
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn recordings(mut self, recordings: bool) -> Self {
        self.timing.is_asked = recordings;
        self
    }

    /// Names a class in which nothing happens, so that its quiet windows count too.
    pub(crate) fn background(mut self, label: impl Into<String>) -> Self {
        self.timing.background.push(label.into());
        self
    }

    /// Keeps red, green and blue if any picture has colour. Otherwise pictures turn grey.
    #[doc(hidden)]
    pub fn colour(mut self, colour: bool) -> Self {
        self.colour = Some(colour);
        self
    }
}

/// The column that holds the label. It parses from `first`, `last`, a name or a number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LabelColumn {
    /// The first column that is not an index or a clock.
    First,
    /// The last column that is not an index or a clock.
    Last,
    /// The column with this name in the header, in any letter case, or else with this number from 1.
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
#[derive(Clone, Debug)]
pub struct LabelPattern(Regex);

impl LabelPattern {
    pub(crate) fn text(&self) -> &str {
        self.0.as_str()
    }

    pub(crate) fn find<'a>(&self, name: &'a str) -> Option<&'a str> {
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
