//! What is known while the paths of one call are read.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::text::shown;
use crate::data::assemble::options::{Labels, ReadOptions};
use crate::data::set::expected::{Expected, Form};
use crate::data::set::schema::Schema;

/// Whether a table's labels are kept apart from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Apart {
    No,
    /// Its folder or name has one, in case it has none.
    Perhaps,
    /// A file of labels lies beside it, so no column of numbers is guessed to hold them.
    Beside,
    /// Its folder, name or a list has one, so only a column that is named so overrules that.
    Found,
    /// The caller says where they are.
    Stated,
}

/// The state of one call to a `read` function.
pub(super) struct Context<'a> {
    pub options: &'a ReadOptions,
    pub labels: Labels,
    pub expected: Option<&'a Expected>,
    /// Whether the caller gave that, and it is not just the training part of the same paths.
    pub is_later: bool,
    /// The width and the schema of the first table, which the tables after it must follow.
    pub first_table: Option<(usize, Schema)>,
    /// The files that have given their labels to another file's samples.
    pub label_files: Vec<PathBuf>,
    /// The files that were read for their samples.
    pub files: Vec<PathBuf>,
    /// The tables in a folder that list its files, and are yet to be used.
    pub lists: Vec<PathBuf>,
    /// Whether the file of `--labels` has turned out to list files by name.
    pub has_stated_list: bool,
    pub has_tables: bool,
    /// The folders of the training set that should each give a class.
    pub class_folders: Vec<PathBuf>,
    /// Says where the labels came from, once a file has taken one from there.
    pub pending_note: Option<String>,
    pub notes: Vec<String>,
    said: HashSet<String>,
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
            is_later: expected.is_some(),
            first_table: None,
            label_files: Vec::new(),
            files: Vec::new(),
            lists: Vec::new(),
            has_stated_list: false,
            has_tables: false,
            class_folders: Vec::new(),
            pending_note: None,
            notes: Vec::new(),
            said: HashSet::new(),
            warnings: Vec::new(),
            sound_samples: 0,
        }
    }

    pub fn note(&mut self, path: &Path, text: impl Display) {
        self.notes.push(format!("{}: {text}", shown(path)));
    }

    /// A note that many files would repeat is given for the first alone.
    pub fn note_once(&mut self, path: &Path, text: impl Display) {
        if self.said.insert(text.to_string()) {
            self.note(path, text);
        }
    }

    /// The same call, going on to samples that must be like those that it has read.
    pub fn expecting<'b>(self, expected: &'b Expected) -> Context<'b>
    where
        'a: 'b,
    {
        Context { expected: Some(expected), ..self }
    }

    /// Whether the flags were given for these files, and not for the training files before them.
    pub fn owns_flags(&self) -> bool {
        self.expected.is_none_or(|expected| !expected.shares_flags)
    }

    pub fn needs_labels(&self) -> bool {
        self.labels == Labels::Required
    }

    /// Whether the samples are for a model to answer, so that one without a label counts too.
    pub fn keeps_unlabelled(&self) -> bool {
        self.expected.is_some() && !self.needs_labels()
    }

    pub fn skips_bad_rows(&self) -> bool {
        self.options.skip_bad_rows || self.schema().is_some_and(|schema| schema.skips_bad_rows)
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
        self.is_later && self.labels == Labels::Ignored
    }

    /// The file with one label a sample, unless its labels are those of the training data.
    pub fn labels_file(&self) -> Option<&Path> {
        let spent = self.expected.and_then(|expected| expected.labels_file.as_deref());
        self.options.labels.as_deref().filter(|&file| Some(file) != spent && !self.has_stated_list)
    }

    /// The width and the height of the pictures that flat rows hold, if they are pictures.
    pub fn flat_size(&self) -> Option<(usize, usize)> {
        match self.expected.map(|expected| expected.form) {
            Some(Form::Table { .. } | Form::Signals(_) | Form::Sounds(_)) => None,
            Some(Form::Pictures { source, .. }) => {
                let uncropped = self.schema().and_then(|schema| schema.uncropped);
                self.options.shape.or(uncropped).or(Some((source.width, source.height)))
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
