//! What every reader is given, and what it hands back.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::error::shown;
use super::options::Form;
use super::{Expected, Labels, ReadOptions, Schema, Shape};

/// The samples of one file or folder, before they are scaled, resized and joined.
#[derive(Debug)]
pub(super) struct Part {
    pub path: PathBuf,
    pub content: Content,
    pub labels: Option<Vec<String>>,
    /// Each sample's line, if the file is text.
    pub lines: Vec<usize>,
    pub schema: Schema,
    /// Whether the file or folder says that these samples are for testing.
    pub is_test: bool,
    /// The bytes of IDX pictures are pixels as they stand, however dark.
    pub is_idx: bool,
}

impl Part {
    pub fn new(path: &Path, content: Content, labels: Option<Vec<String>>) -> Self {
        Self {
            path: path.to_owned(),
            content,
            labels,
            lines: Vec::new(),
            schema: Schema::default(),
            is_test: false,
            is_idx: false,
        }
    }
}

#[derive(Debug)]
pub(super) enum Content {
    /// Picture files, not yet decoded.
    Files(Vec<PathBuf>),
    /// Pictures of one shape.
    Pictures(Shape, Values),
    /// Flat rows of this many values, at least one.
    Rows(usize, Values),
    /// Rows of column numbers and values. Their width is known only once all files are read.
    Sparse(Vec<Vec<(u32, f32)>>),
}

impl Content {
    pub fn len(&self) -> usize {
        match self {
            Self::Files(files) => files.len(),
            Self::Pictures(shape, values) => values.len() / shape.values(),
            Self::Rows(columns, values) => values.len() / columns,
            Self::Sparse(rows) => rows.len(),
        }
    }
}

#[derive(Debug)]
pub(super) enum Values {
    Bytes(Vec<u8>),
    Floats(Vec<f32>),
}

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Floats(floats) => floats.len(),
        }
    }

    pub fn into_floats(self) -> Vec<f32> {
        match self {
            Self::Bytes(bytes) => bytes.into_iter().map(f32::from).collect(),
            Self::Floats(floats) => floats,
        }
    }
}

/// The state of one call to a `read` function.
pub(super) struct Reading<'a> {
    pub options: &'a ReadOptions,
    pub labels: Labels,
    pub expected: Option<&'a Expected>,
    /// The width and the schema of the first table, which the tables after it must follow.
    pub first_table: Option<(usize, Schema)>,
    /// The files that have given their labels to another file's samples.
    pub label_files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

impl Reading<'_> {
    pub fn note(&mut self, path: &Path, text: impl Display) {
        self.notes.push(format!("{}: {text}", shown(path)));
    }

    /// The file with one label a sample, unless its labels are those of the training data.
    pub fn labels_file(&self) -> Option<&Path> {
        let spent = self.expected.and_then(|expected| expected.labels_file.as_deref());
        self.options.labels.as_deref().filter(|&file| Some(file) != spent)
    }

    /// The width and the height of the pictures that flat rows hold, if they are pictures.
    pub fn flat_size(&self) -> Option<(usize, usize)> {
        match self.expected.map(|expected| expected.form) {
            Some(Form::Table { .. }) => None,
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
