//! Finds samples with exactly the same values.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;

use super::Dataset;

#[derive(Clone, Debug)]
pub(super) struct Duplicates {
    hashes: Vec<u64>,
    /// For each sample, the first one with the same values. That may be the sample itself.
    pub first: Vec<usize>,
}

/// A sample's bytes with their hash, so that a map need not hash them again.
#[derive(PartialEq, Eq)]
struct Key<'a>(u64, &'a [u8]);

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0);
    }
}

fn keys<'a>(data: &'a Dataset, hashes: &'a [u64]) -> impl Iterator<Item = (Key<'a>, usize)> {
    (hashes.iter().enumerate()).map(|(index, &hash)| (Key(hash, data.samples.bytes(index)), index))
}

impl Duplicates {
    pub fn of(data: &Dataset) -> Self {
        let hash = |index| {
            let mut hasher = DefaultHasher::new();
            hasher.write(data.samples.bytes(index));
            hasher.finish()
        };
        let hashes: Vec<u64> = (0..data.len()).into_par_iter().map(hash).collect();
        let mut seen = HashMap::with_capacity(data.len());
        let first =
            keys(data, &hashes).map(|(key, index)| *seen.entry(key).or_insert(index)).collect();
        Self { hashes, first }
    }
}

/// The samples of `test` that `train` holds too, as pairs of indices into `test` and `train`.
pub(super) fn shared(train: &Dataset, test: &Dataset) -> Vec<(usize, usize)> {
    let trained: HashMap<_, _> = keys(train, &train.duplicates().hashes).collect();
    keys(test, &test.duplicates().hashes)
        .filter_map(|(key, index)| Some((index, *trained.get(&key)?)))
        .collect()
}
