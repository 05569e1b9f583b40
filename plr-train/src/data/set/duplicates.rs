//! Finds samples with exactly the same values.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;

use crate::data::set::samples::Samples;

#[derive(Clone, Debug)]
pub(crate) struct Duplicates {
    hashes: Vec<u64>,
    /// For each sample, the first one with the same values. That may be the sample itself.
    pub first: Vec<usize>,
}

/// A sample's bytes with their hash, so that a map need not hash them again.
#[derive(PartialEq, Eq)]
pub(crate) struct Key<'a>(u64, &'a [u8]);

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0);
    }
}

impl Duplicates {
    pub fn of(samples: &Samples) -> Self {
        let hash = |index| {
            let mut hasher = DefaultHasher::new();
            hasher.write(samples.bytes(index));
            hasher.finish()
        };
        let hashes = (0..samples.len()).into_par_iter().map(hash).collect();
        let hashed = Self { hashes, first: Vec::new() };
        let mut seen = HashMap::with_capacity(samples.len());
        let first = hashed.keys(samples).map(|(key, index)| *seen.entry(key).or_insert(index));
        Self { first: first.collect(), ..hashed }
    }

    /// The key and the index of each of the `samples` that were hashed.
    pub fn keys<'a>(&self, samples: &'a Samples) -> impl Iterator<Item = (Key<'a>, usize)> {
        let hashes = self.hashes.iter().enumerate();
        hashes.map(|(index, &hash)| (Key(hash, samples.bytes(index)), index))
    }
}
