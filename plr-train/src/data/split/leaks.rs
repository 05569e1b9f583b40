//! Says how a test set repeats the training set.

use std::collections::HashSet;
use std::mem::discriminant;

use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::warnings::{exact_leaks, shared_groups};
use crate::data::split::near::copies::{Item, near_copies_across};

/// The most test samples that are searched for in the training set.
const MOST_PROBES: usize = 500;
/// Below this share, near copies change little, and may be chance.
const MANY_NEAR_COPIES: f64 = 0.05;

/// Says in what ways `test` is not new after `train`.
pub(crate) fn leaks(train: &Dataset, test: &Dataset) -> impl Iterator<Item = String> {
    [exact_leaks(train, test), near_leaks(train, test), shared_groups(train, test)]
        .into_iter()
        .flatten()
}

/// Says so if many samples of `test` are near copies of samples of `train`.
pub(crate) fn near_leaks(train: &Dataset, test: &Dataset) -> Option<String> {
    if !train.is_labelled() || !are_alike(train, test) {
        return None;
    }
    let distinct = (0..train.len()).filter(|&at| train.duplicates().first[at] == at);
    let mut items: Vec<Item<'_>> =
        distinct.map(|at| (&train.samples, at, train.labels[at])).collect();
    let first_probe = items.len();
    let probes = thinned(&(0..test.labels.len()).collect::<Vec<_>>(), MOST_PROBES);
    let exact: HashSet<usize> = train.shared_with(test).into_iter().map(|pair| pair.0).collect();
    items.extend(probes.iter().filter(|at| !exact.contains(at)).filter_map(|&at| {
        let class = train.classes.iter().position(|name| name == test.label_name(at))?;
        Some((&test.samples, at, class))
    }));
    let copies = near_copies_across(&items, first_probe);
    let &(tested, trained) = copies.first()?;
    let share = copies.len() as f64 / probes.len() as f64;
    (copies.len() > 1 && share >= MANY_NEAR_COPIES).then(|| {
        format!(
            "about {:.0}% of the test samples are near copies of training samples, which flatters \
             the accuracy; for example, {} nearly repeats {}. Test on data that was recorded apart",
            100.0 * share,
            test.origin(items[tested].1),
            train.origin(items[trained].1)
        )
    })
}

/// Whether both sets hold samples, of one kind and size.
fn are_alike(a: &Dataset, b: &Dataset) -> bool {
    let form = |data: &Dataset| (discriminant(&data.samples), data.samples.bytes(0).len());
    !a.is_empty() && !b.is_empty() && form(a) == form(b)
}
