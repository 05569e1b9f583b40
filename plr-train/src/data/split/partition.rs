//! Sets of samples that grow by joining.

use std::collections::HashMap;
use std::hash::Hash;

/// Each number starts as a set of its own.
#[derive(Clone, Debug)]
pub(crate) struct Partition {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Partition {
    pub fn new(len: usize) -> Self {
        Self { parents: (0..len).collect(), sizes: vec![1; len] }
    }

    /// The least number in the set of `member`.
    pub fn first_of(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn size_of(&mut self, member: usize) -> usize {
        let first = self.first_of(member);
        self.sizes[first]
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|member| self.first_of(member));
        if a != b {
            self.parents[a.max(b)] = a.min(b);
            self.sizes[a.min(b)] += self.sizes[a.max(b)];
        }
    }

    /// For each number, the least in its set.
    pub fn into_firsts(mut self) -> Vec<usize> {
        (0..self.parents.len()).map(|member| self.first_of(member)).collect()
    }
}

/// For each key, the place where it first comes.
pub(super) fn firsts<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut seen = HashMap::new();
    keys.enumerate().map(|(place, key)| *seen.entry(key).or_insert(place)).collect()
}

/// The number of sets in a list of firsts.
pub(super) fn distinct(firsts: &[usize]) -> usize {
    firsts.iter().enumerate().filter(|&(place, &first)| place == first).count()
}

/// The firsts of the sets that two lists of firsts make together.
pub(super) fn joined(a: &[usize], b: &[usize]) -> Vec<usize> {
    let mut sets = Partition::new(a.len());
    a.iter().enumerate().chain(b.iter().enumerate()).for_each(|(at, &first)| sets.join(at, first));
    sets.into_firsts()
}
