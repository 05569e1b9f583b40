//! Who and what each sample was recorded with, which decides what a split may part.

use std::sync::Arc;

use crate::base::thinning::picked;

/// The stretch of one recording that a sample covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// The same number for all samples of one file or take, also across its gaps.
    pub recording: usize,
    /// The first reading, counted from the start of the recording.
    pub start: usize,
    /// The reading after the last.
    pub end: usize,
}

/// What the readers know of how samples belong together. A list is empty, or has an entry for
/// each sample.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    /// The person, device or day. Sets are compared by these names.
    pub groups: Vec<Arc<str>>,
    /// The places of windows. Rows and pictures need none: their origins tell file and order.
    pub places: Vec<Place>,
    /// Whether rows came with a clock, which marks them as a log.
    pub has_clock: bool,
    /// The warnings about class folders that gave no sample.
    pub losses: Vec<String>,
    /// The share of the files that were meant as samples, and gave none.
    pub unreadable_share: f64,
}

impl Provenance {
    pub fn subset(&self, indices: &[usize]) -> Self {
        Self {
            groups: picked(&self.groups, indices),
            places: picked(&self.places, indices),
            has_clock: self.has_clock,
            losses: self.losses.clone(),
            unreadable_share: self.unreadable_share,
        }
    }
}
