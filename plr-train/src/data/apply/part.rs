//! The samples of one file or folder, before they are scaled, resized and joined.

use std::path::{Path, PathBuf};

use crate::base::thinning::picked;
use crate::data::formats::json::Signals;
use crate::data::formats::label_list::Stretch;
use crate::data::formats::libsvm::Entries;
use crate::data::formats::table::clock::Clock;
use crate::data::formats::values::Values;
use crate::data::log::Fallible;
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::labels;
use crate::data::set::origin::{FullSize, Origin, Source};
use crate::data::set::samples::{Samples, Shape};
use crate::data::set::schema::Schema;

#[derive(Default)]
pub(crate) struct Part {
    pub path: PathBuf,
    pub content: Content,
    pub labels: Option<Vec<String>>,
    /// The labelled parts of a recording, in place of `labels`.
    pub stretches: Vec<Stretch>,
    /// Each sample's line, if the file is text.
    pub lines: Vec<usize>,
    /// Each sample's person, device or day.
    pub groups: Option<Vec<String>>,
    /// When each row was taken, if the file is a table that tells.
    pub clock: Option<Clock>,
    /// The rows before which something was cut out, such as a restart or a bad row.
    pub breaks: Vec<usize>,
    /// How its columns were read.
    pub schema: Schema,
    pub is_test: bool,
    /// The bytes of IDX pictures are pixels as they stand, however dark.
    pub is_idx: bool,
}

#[derive(Default)]
pub(crate) enum Content {
    /// Picture files, not yet decoded.
    Files(Vec<PathBuf>),
    /// Pictures of one shape.
    Pictures(Shape, Values),
    /// Flat rows of this many values, at least one.
    Rows(usize, Values),
    /// Rows of column numbers and values. Their width is known only once all files are read.
    Sparse(Vec<Entries>),
    /// A sensor's recordings, each of which counts as one sample until windows are cut.
    Signals(Signals),
    /// The part's file is a sound, not yet decoded.
    #[default]
    Sound,
}

impl Part {
    pub fn new(path: &Path, content: Content, labels: Option<Vec<String>>) -> Self {
        Self { path: path.to_owned(), content, labels, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        match &self.content {
            Content::Files(files) => files.len(),
            Content::Pictures(shape, values) => values.len() / shape.values(),
            Content::Rows(columns, values) => values.len() / columns,
            Content::Sparse(rows) => rows.len(),
            Content::Signals(signals) => signals.recordings.len(),
            Content::Sound => 1,
        }
    }

    /// The width and the values of a table. Anything else has no values.
    pub fn rows(&self) -> (usize, &[f32]) {
        match &self.content {
            Content::Rows(width, Values::Floats(values)) => (*width, values),
            _ => (1, &[]),
        }
    }

    /// These rows of a table, in this order.
    pub fn pick(&self, rows: &[usize]) -> Self {
        let (width, values) = self.rows();
        let values = rows.iter().flat_map(|row| &values[row * width..][..width]).copied().collect();
        let breaks_before = |row: usize| self.breaks.partition_point(|&at| at <= row);
        let is_break = |&at: &usize| breaks_before(rows[at - 1]) != breaks_before(rows[at]);
        Self {
            path: self.path.clone(),
            content: Content::Rows(width, Values::Floats(values)),
            labels: self.labels.as_ref().map(|labels| picked(labels, rows)),
            groups: self.groups.as_ref().map(|groups| picked(groups, rows)),
            clock: self.clock.as_ref().map(|it| Clock { ticks: picked(&it.ticks, rows), ..*it }),
            lines: picked(&self.lines, rows),
            breaks: (1..rows.len()).filter(is_break).collect(),
            stretches: self.stretches.clone(),
            schema: self.schema.clone(),
            ..*self
        }
    }
}

/// The labels, groups and origins of the samples that have been joined so far.
#[derive(Default)]
pub(super) struct Joined {
    pub labels: Vec<String>,
    pub groups: Vec<String>,
    pub origins: Vec<Origin>,
    pub has_clock: bool,
}

impl Joined {
    /// Adds the `count` samples of a part, whose values the caller has taken.
    pub fn add(&mut self, part: Part, count: usize, full_size: FullSize) {
        self.labels.extend(part.labels.into_iter().flatten());
        self.groups.extend(part.groups.into_iter().flatten());
        self.origins
            .extend(Source { path: part.path, lines: part.lines, full_size }.origins(count));
        self.has_clock |= part.clock.is_some();
    }

    /// Labels that are not needed are dropped, unless every sample has a valid one.
    pub fn into_dataset(mut self, samples: Samples, rules: &Rules) -> Fallible<Dataset> {
        let is_whole =
            || self.labels.len() == self.origins.len() && labels::index(&self.labels).is_ok();
        if !rules.needs_labels() && !is_whole() {
            self.labels.clear();
        }
        let mut data = Dataset::new(samples, &self.labels, self.origins, rules.schema.clone())?;
        if self.groups.len() == data.len() {
            data.provenance.groups = self.groups.into_iter().map(Into::into).collect();
        }
        data.provenance.has_clock = self.has_clock;
        Ok(data)
    }
}

/// Appends without a copy if `more` is all there is.
pub(super) fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.append(&mut more) }
}
