//! What is known while the paths of one call are read.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::text::shown;
use crate::data::assemble::options::{Labels, ReadOptions};
use crate::data::set::expected::{Expected, Form};
use crate::data::set::schema::Schema;

/// The state of one call to a `read` function.
pub(super) struct Context<'a> {
    pub options: &'a ReadOptions,
    pub labels: Labels,
    pub expected: Option<&'a Expected>,
    /// The width and the schema of the first table, which the tables after it must follow.
    pub first_table: Option<(usize, Schema)>,
    /// The files that have given their labels to another file's samples.
    pub label_files: Vec<PathBuf>,
    /// The files that were read for their samples.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
    /// What may spoil the recordings that are being joined.
    pub warnings: Vec<String>,
    /// The samples of sound that are in memory already.
    pub sound_samples: u64,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a ReadOptions, expected: Option<&'a Expected>, labels: Labels) -> Self {
        Self {
            options,
            labels,
            expected,
            first_table: None,
            label_files: Vec::new(),
            files: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            sound_samples: 0,
        }
    }

    pub fn note(&mut self, path: &Path, text: impl Display) {
        self.notes.push(format!("{}: {text}", shown(path)));
    }

    /// Whether tables and arrays are recordings, as the model or a flag says.
    pub fn reads_recordings(&self) -> bool {
        match self.expected.map(|expected| expected.form) {
            Some(form) => matches!(form, Form::Signals(_) | Form::Sounds(_)),
            None => self.options.timing.flag().is_some(),
        }
    }

    /// Whether recordings are for a model to run on, and so give every window as a device would.
    pub fn streams(&self) -> bool {
        self.expected.is_some() && self.labels == Labels::Ignored
    }

    /// The file with one label a sample, unless its labels are those of the training data.
    pub fn labels_file(&self) -> Option<&Path> {
        let spent = self.expected.and_then(|expected| expected.labels_file.as_deref());
        self.options.labels.as_deref().filter(|&file| Some(file) != spent)
    }

    /// The width and the height of the pictures that flat rows hold, if they are pictures.
    pub fn flat_size(&self) -> Option<(usize, usize)> {
        match self.expected.map(|expected| expected.form) {
            Some(Form::Table { .. } | Form::Signals(_) | Form::Sounds(_)) => None,
            Some(Form::Pictures { source, .. }) => {
                self.options.shape.or(Some((source.width, source.height)))
            }
            None => self.options.shape,
        }
    }

    /// The numbers of values that a flat row may have. With none, any number will do.
    pub fn widths(&self) -> Vec<usize> {
        match (self.flat_size(), self.expected.map(|expected| expected.form)) {
            (Some((width, height)), _) => vec![width * height, width * height * 3],
            (_, Some(Form::Table { columns })) => vec![columns],
            (_, Some(Form::Signals(cut))) => {
                vec![self.schema().and_then(|schema| schema.row_length).unwrap_or(cut.channels)]
            }
            _ => self.first_table.iter().map(|&(columns, _)| columns).collect(),
        }
    }

    /// How the training file, or else the first table, was read.
    pub fn schema(&self) -> Option<&Schema> {
        let first = self.first_table.as_ref().map(|(_, schema)| schema);
        self.expected.map(|expected| &expected.schema).or(first)
    }

    /// Says that rows of `found` values are none of the [`widths`](Self::widths).
    pub fn wrong_width(&self, found: usize) -> String {
        let wanted = self.widths().first().copied().unwrap_or_default();
        match self.flat_size() {
            Some((width, height)) => format!(
                "the rows have {found} values, but a picture of {width}x{height} has {wanted}; \
                 give their size with --shape WxH"
            ),
            None => format!(
                "the rows have {found} values, but the training data has {wanted}; give every \
                 file the same columns"
            ),
        }
    }
}
