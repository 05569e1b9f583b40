//! The same samples under other labels.

use crate::data::set::dataset::Dataset;

impl Dataset {
    /// A copy whose samples have these indices into `classes`.
    pub(crate) fn relabelled(&self, labels: Vec<usize>, classes: Vec<String>) -> Self {
        let mut copy = self.subset(&(0..self.len()).collect::<Vec<_>>());
        (copy.labels, copy.classes) = (labels, classes);
        copy
    }
}
