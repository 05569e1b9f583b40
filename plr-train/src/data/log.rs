//! What reading has to tell the user, and the files that it has used.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::{counted, listed, shown};

pub(crate) type Fallible<T> = Result<T, DataError>;

#[derive(Default)]
pub(crate) struct Log {
    pub notes: Vec<String>,
    /// What may spoil the recordings that are being joined.
    pub warnings: Vec<String>,
    /// The files that were read for their samples.
    pub files: Vec<PathBuf>,
    /// The files that gave their labels to another file's samples.
    pub label_files: Vec<PathBuf>,
    /// How many files were meant as samples, and gave none.
    pub unreadable: usize,
    /// The first source of colour pictures that were turned grey.
    pub lost_colour: Option<PathBuf>,
    /// Why nothing is left of a class, which training cannot do without.
    pub lost_class: Option<DataError>,
    /// The samples of sound that are in memory already.
    pub sound_samples: u64,
    said: HashSet<String>,
}

impl Log {
    pub fn note(&mut self, path: &Path, text: impl Display) {
        self.notes.push(format!("{}: {text}", shown(path)));
    }

    /// A note that many files would repeat is given for the first alone.
    pub fn note_once(&mut self, path: &Path, text: impl Display) {
        if self.said.insert(text.to_string()) {
            self.note(path, text);
        }
    }

    /// Counts and names the files below `root` that are not read.
    pub fn left_out(&mut self, root: &Path, files: &[PathBuf], reason: &str) {
        let below = |path: &PathBuf| {
            shown(path.strip_prefix(root).ok().filter(|_| path != root).unwrap_or(path))
        };
        if !files.is_empty() {
            let (count, names) = (counted(files.len(), "file"), listed(files.iter().map(below)));
            self.note(root, format!("left out {count} {reason}: {names}"));
        }
    }
}
