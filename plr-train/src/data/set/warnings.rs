//! What spoils a result without being an error.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::base::text::{counted, listed, quoted};
use crate::data::set::dataset::Dataset;

const FEWEST_SAMPLES: usize = 5;

/// Says what would spoil a result: a class with too few samples, one class under two spellings,
/// a class named `NA`, one sample under two labels, and test samples that repeat the training set,
/// share its groups, or are of no class in it. Near copies take longer to find, so training warns
/// of those.
pub fn warnings(train: &Dataset, test: Option<&Dataset>) -> Vec<String> {
    let mut found =
        vec![small_classes(train), spellings(train), placeholders(train), conflicts(train)];
    if let Some(test) = test {
        found.extend([conflicts(test), unseen_classes(train, test)]);
        found.extend([exact_leaks(train, test), shared_groups(train, test)]);
    }
    let of_recordings = [train].into_iter().chain(test).flat_map(|data| data.samples.warnings());
    train
        .provenance
        .losses
        .iter()
        .chain(of_recordings)
        .cloned()
        .chain(found.into_iter().flatten())
        .collect()
}

fn small_classes(data: &Dataset) -> Option<String> {
    let small = (data.classes.iter().zip(data.class_sizes()))
        .filter(|&(_, size)| size < FEWEST_SAMPLES)
        .map(|(name, size)| format!("{} has {size}", quoted(name)));
    let small = listed(small);
    (!small.is_empty()).then(|| {
        format!(
            "a class with fewer than {FEWEST_SAMPLES} samples is too small to learn and measure \
             well: {small}"
        )
    })
}

fn spellings(data: &Dataset) -> Option<String> {
    let mut seen = HashMap::new();
    let pairs = listed(data.classes.iter().filter_map(|name| {
        let plain = name.nfkc().collect::<String>().to_lowercase();
        // Letters such as "a" and "A" are classes of their own in character recognition.
        let plain =
            Some(plain.trim_end_matches('.').to_owned()).filter(|_| plain.chars().count() > 1)?;
        let other = seen.insert(plain, name)?;
        Some(format!("{} and {}", quoted(other), quoted(name)))
    }));
    (!pairs.is_empty()).then(|| {
        format!(
            "these labels differ only in letter case, character width or a final period, and \
             count as separate classes: {pairs}; spell them alike if they are one"
        )
    })
}

/// They stay classes, since `NA` may as well be North America.
fn placeholders(data: &Dataset) -> Option<String> {
    let found =
        data.classes.iter().filter(|name| ["NA", "N/A", "n/a", "#N/A"].contains(&name.as_str()));
    let found = listed(found.map(|name| quoted(name)));
    (!found.is_empty()).then(|| {
        format!(
            "these labels count as classes, but often mark a missing one: {found}; empty those \
             cells to leave their rows out"
        )
    })
}

fn conflicts(data: &Dataset) -> Option<String> {
    let first = &data.duplicates().first;
    let mut odd = (0..data.labels.len()).filter(|&i| data.labels[i] != data.labels[first[i]]);
    let example = odd.next()?;
    let describe = |i| format!("{} ({})", data.origin(i), quoted(&data.classes[data.labels[i]]));
    Some(format!(
        "found {} with a duplicate under another label, such as {} and {}",
        counted(odd.count() + 1, "sample"),
        describe(first[example]),
        describe(example)
    ))
}

pub(crate) fn exact_leaks(train: &Dataset, test: &Dataset) -> Option<String> {
    let shared = train.shared_with(test);
    let &(tested, trained) = shared.first()?;
    Some(format!(
        "the training set holds duplicates of {} of the {} test samples, which flatters the \
         accuracy; for example, {} equals {}",
        shared.len(),
        test.len(),
        test.origin(tested),
        train.origin(trained)
    ))
}

pub(crate) fn shared_groups(train: &Dataset, test: &Dataset) -> Option<String> {
    let mut trained: HashSet<_> = train.provenance.groups.iter().collect();
    let shared = test.provenance.groups.iter().filter(|group| trained.remove(group));
    let names = listed(shared.map(|group| quoted(group)));
    (!names.is_empty()).then(|| {
        format!(
            "the test set shares groups with the training set, so its accuracy does not hold for \
             new ones: {names}; keep each group on one side"
        )
    })
}

fn unseen_classes(train: &Dataset, test: &Dataset) -> Option<String> {
    let unseen = test.classes.iter().filter(|name| !train.classes.contains(name));
    let unseen = listed(unseen.map(|name| quoted(name)));
    (!unseen.is_empty()).then(|| {
        format!(
            "the test set has labels that the training set lacks, so no answer for them can be \
             right: {unseen}"
        )
    })
}
