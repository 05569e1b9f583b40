//! How much the errors of each class count.

use faer::MatMut;
use faer::reborrow::ReborrowMut;

use super::linalg::column_mut;

/// A weight for each class. By default, and beyond the list, every sample counts once.
#[derive(Clone, Debug, Default)]
pub(crate) struct ClassWeights(Vec<f32>);

impl ClassWeights {
    /// Weights under which each class among `labels` counts equally, and all as much as before.
    pub fn balancing(labels: &[usize]) -> Self {
        let mut sizes = vec![0_usize; labels.iter().max().map_or(0, |last| last + 1)];
        labels.iter().for_each(|&label| sizes[label] += 1);
        let present = sizes.iter().filter(|&&size| size > 0).count();
        let each = labels.len() as f32 / present as f32;
        Self(sizes.into_iter().map(|size| each / size.max(1) as f32).collect())
    }

    pub fn of(&self, label: usize) -> f32 {
        self.0.get(label).copied().unwrap_or(1.0)
    }

    pub(super) fn are_even(&self) -> bool {
        self.0.is_empty()
    }

    /// Their square roots, which weigh a matrix that is then multiplied by itself.
    pub(super) fn roots(&self) -> Self {
        Self(self.0.iter().map(|weight| weight.sqrt()).collect())
    }

    /// Multiplies each column by the weight of its label.
    pub(super) fn apply(&self, labels: impl Iterator<Item = usize>, mut columns: MatMut<f32>) {
        if self.are_even() {
            return;
        }
        for (at, label) in labels.enumerate() {
            let weight = self.of(label);
            column_mut(columns.rb_mut(), at).iter_mut().for_each(|value| *value *= weight);
        }
    }
}
