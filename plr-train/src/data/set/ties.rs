//! Which samples are not independent of each other: copies, runs, files and groups.

use std::sync::Arc;

use crate::data::set::provenance::Place;

/// Each list gives, for each sample, the first one that it is tied to in that way.
#[derive(Clone, Debug)]
pub(crate) struct Ties {
    /// Duplicates and near copies.
    pub copies: Vec<usize>,
    /// The groups that the user named.
    pub groups: Option<Vec<usize>>,
    /// Files, recordings or their sources, if there are enough to hold some out whole.
    pub files: Option<Vec<usize>>,
    /// Whether samples of one such file are more alike than those of two.
    pub files_differ: bool,
    /// The name of each sample's source, if `files` joins the files that share one.
    pub sources: Vec<Arc<str>>,
    /// The stretches of one file that keep one label.
    pub runs: Vec<usize>,
    /// Whether samples resemble their neighbours in a run.
    pub is_log: bool,
    /// Where windows lie in their recordings, even if they were cut before they were saved.
    pub places: Vec<Place>,
}
