//! What every model of one run shares, and the folds over its samples.

use super::junk::Junk;
use super::packaging::Packaging;
use super::progress::Progress;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::data::split::units::Grouping;

/// The most samples that a mixed fold holds out.
const MIXED_SAMPLES: f64 = 1500.0;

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

    /// Whether every class counts equally. The trainer has settled that from the data.
    pub fn balances(&self) -> bool {
        self.settings.balance == Some(true)
    }

    /// `samples`, or a stratified part of about `most` of them from every group and run, sorted.
    pub fn at_most(&self, samples: &[usize], most: usize) -> Vec<usize> {
        let excess = 1.0 - most as f64 / samples.len() as f64;
        let dropped = self.data.share_of(Grouping::Copies, samples, excess, self.settings.seed);
        let mut part = samples.to_vec();
        part.retain(|sample| dropped.binary_search(sample).is_err());
        part.sort_unstable();
        part
    }

    /// A fold that holds out about `wanted` of `samples`, unless they cannot be split.
    pub fn one_fold(&self, samples: &[usize], wanted: usize) -> Option<Fold> {
        let seed = self.settings.seed;
        let grouping = self.data.grouping_for_validation(samples, seed);
        let parts =
            self.data.split_by(grouping, samples, wanted as f64 / samples.len() as f64, seed);
        (!parts.1.is_empty()).then(|| places_of(samples, &parts))
    }

    /// A fold of rows or pictures that cuts across the groups, files and runs, if there are any.
    pub fn mixed_fold(&self) -> Option<Fold> {
        let ties = self.data.ties();
        let has_sessions = ties.is_log || ties.files.is_some() || ties.groups.is_some();
        if !has_sessions || !self.data.provenance.places.is_empty() {
            return None;
        }
        let share = (MIXED_SAMPLES / self.samples.len() as f64).min(0.3);
        let parts = self.data.split_by(Grouping::Copies, self.samples, share, self.settings.seed);
        (!parts.1.is_empty()).then(|| places_of(self.samples, &parts))
    }

    /// As many of five folds of `samples` as hold out `wanted` of them, up to `most_folds`.
    pub fn folds(&self, samples: &[usize], wanted: usize, most_folds: usize) -> Vec<Fold> {
        let count = (5 * wanted).div_ceil(samples.len()).min(most_folds);
        let folds = self.data.validation_folds(samples, 5, self.settings.seed);
        folds.iter().take(count).map(|parts| places_of(samples, parts)).collect()
    }

    /// For each sample that `folds` hold out, in turn: whether its fold trains on a third of its
    /// class. One long run can take nearly a whole class, and that fold is then unlike the final model.
    pub fn are_fair(&self, folds: &[Fold]) -> Vec<bool> {
        let class_of = |place: &usize| self.data.labels()[self.samples[*place]];
        let of_fold = |(rest, held_out): &Fold| {
            let mut sizes = vec![(0, 0); self.classes()];
            rest.iter().for_each(|place| sizes[class_of(place)].0 += 1);
            held_out.iter().for_each(|place| sizes[class_of(place)].1 += 1);
            let sizes = held_out.iter().map(|place| sizes[class_of(place)]);
            sizes.map(|(kept, held)| 2 * kept >= held).collect::<Vec<_>>()
        };
        folds.iter().flat_map(of_fold).collect()
    }
}

/// The places in `samples` of two sorted lists of them.
fn places_of(samples: &[usize], (rest, held_out): &(Vec<usize>, Vec<usize>)) -> Fold {
    let places = |part: &[usize]| {
        (0..samples.len()).filter(|&place| part.binary_search(&samples[place]).is_ok()).collect()
    };
    (places(rest), places(held_out))
}
