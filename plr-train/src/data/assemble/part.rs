//! The samples of one file or folder, as its reader hands them back.

use std::path::{Path, PathBuf};

use crate::data::formats::json::Signals;
use crate::data::formats::libsvm::Entries;
use crate::data::formats::table::clock::Clock;
use crate::data::formats::values::Values;
use crate::data::set::samples::Shape;
use crate::data::set::schema::Schema;

/// The samples of one file or folder, before they are scaled, resized and joined.
#[derive(Debug)]
pub(super) struct Part {
    pub path: PathBuf,
    pub content: Content,
    pub labels: Option<Vec<String>>,
    /// Each sample's line, if the file is text.
    pub lines: Vec<usize>,
    /// Each sample's person, device or day.
    pub groups: Option<Vec<String>>,
    /// When each row was taken, if the file is a table that tells.
    pub clock: Option<Clock>,
    /// The rows before which something was cut out, such as a restart or a bad row.
    pub breaks: Vec<usize>,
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
            groups: None,
            clock: None,
            breaks: Vec::new(),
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
    Sparse(Vec<Entries>),
    /// A sensor's recordings, each of which counts as one sample until windows are cut.
    Signals(Signals),
    /// The part's file is a sound, not yet decoded.
    Sound,
}

impl Content {
    pub fn len(&self) -> usize {
        match self {
            Self::Files(files) => files.len(),
            Self::Pictures(shape, values) => values.len() / shape.values(),
            Self::Rows(columns, values) => values.len() / columns,
            Self::Sparse(rows) => rows.len(),
            Self::Signals(signals) => signals.recordings.len(),
            Self::Sound => 1,
        }
    }
}
