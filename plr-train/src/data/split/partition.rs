//! Sets of samples that grow by joining.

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
