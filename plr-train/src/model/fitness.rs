//! Whether data is like what a model was trained on.

use super::file::Model;
use crate::data::set::dataset::Dataset;

impl Model {
    /// How `data` differs from the training data in ways that harm the answers: so far, a sensor's
    /// readings that are on another scale, or clipped.
    #[doc(hidden)]
    pub fn warnings(&self, data: &Dataset) -> Vec<String> {
        self.section().warnings(data)
    }
}
