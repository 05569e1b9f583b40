//! One file of samples, before it is read.

use std::path::{Path, PathBuf};

use crate::base::text::{counted, listed, shown};
use crate::data::assemble::context::Context;

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub path: PathBuf,
    /// The caller's path that led here: a folder, or the file itself.
    pub root: PathBuf,
    pub is_picture: bool,
    pub is_test: bool,
    /// Whether a word in its name, and not its folder, put it in the training or the test set.
    pub is_split_by_name: bool,
    /// The name of the class folder that it lies in.
    pub folder: Option<String>,
    pub label: Option<String>,
    pub group: Option<String>,
}

impl Entry {
    pub fn new(path: PathBuf, root: &Path, is_picture: bool) -> Self {
        Self { path, root: root.to_owned(), is_picture, ..Self::default() }
    }

    /// Whether the caller named this very file.
    pub fn is_named(&self) -> bool {
        self.path == self.root
    }
}

/// Counts and names the files below `root` that are not read.
pub(super) fn leave_out(root: &Path, files: &[PathBuf], reason: &str, context: &mut Context) {
    if !files.is_empty() {
        let below = |path: &PathBuf| {
            shown(path.strip_prefix(root).ok().filter(|_| path != root).unwrap_or(path))
        };
        let count = counted(files.len(), "file");
        context
            .note(root, format!("left out {count} {reason}: {}", listed(files.iter().map(below))));
    }
}
