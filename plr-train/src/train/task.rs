//! What every model of one run shares, and the folds over its samples.

use super::junk::Junk;
use super::packaging::Packaging;
use super::progress::Progress;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;

/// What every model of one run shares.
pub(crate) struct Task<'a> {
    pub data: &'a Dataset,
    /// The samples that may be trained and validated on.
    pub samples: &'a [usize],
    pub junk: Junk<'a>,
    pub settings: &'a Settings,
    pub packaging: Packaging,
    pub progress: &'a (dyn Fn(Progress<'_>) + Sync),
}

/// Places in a list of samples: those to train on, and those to validate on.
pub(crate) type Fold = (Vec<usize>, Vec<usize>);

impl Task<'_> {
    pub fn classes(&self) -> usize {
        self.data.classes().len()
    }

    /// `samples`, or a stratified part of about `most` of them, sorted.
    pub fn at_most(&self, samples: &[usize], most: usize) -> Vec<usize> {
        let excess = 1.0 - most as f64 / samples.len() as f64;
        let mut part = if excess > 0.0 {
            self.data.split(samples, excess, self.settings.seed).0
        } else {
            samples.to_vec()
        };
        part.sort_unstable();
        part
    }

    /// A fold that holds out about `wanted` of `samples`, unless they cannot be split.
    pub fn one_fold(&self, samples: &[usize], wanted: usize) -> Option<Fold> {
        let share = wanted as f64 / samples.len() as f64;
        self.fold(samples, self.data.split(samples, share, self.settings.seed).1)
    }

    /// As many of five folds of `samples` as hold out `wanted` of them, up to `most_folds`.
    pub fn folds(&self, samples: &[usize], wanted: usize, most_folds: usize) -> Vec<Fold> {
        let count = (5 * wanted).div_ceil(samples.len()).min(most_folds);
        let held_out = self.data.folds(samples, 5, self.settings.seed).into_iter();
        held_out.filter_map(|held_out| self.fold(samples, held_out)).take(count).collect()
    }

    fn fold(&self, samples: &[usize], mut held_out: Vec<usize>) -> Option<Fold> {
        // Duplicates stay together, so a fold may take a whole class, which no model could then know.
        let (labels, mut left) = (self.data.labels(), vec![0; self.classes()]);
        samples.iter().for_each(|&sample| left[labels[sample]] += 1);
        held_out.iter().for_each(|&sample| left[labels[sample]] -= 1);
        held_out.retain(|&sample| left[labels[sample]] > 0);
        held_out.sort_unstable();
        let is_kept = |place: &usize| held_out.binary_search(&samples[*place]).is_err();
        (!held_out.is_empty()).then(|| (0..samples.len()).partition(is_kept))
    }
}
