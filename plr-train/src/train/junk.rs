//! What the junk class is trained on: the front end's synthetic junk, and the user's examples.

use crate::data::set::dataset::Dataset;
use crate::front_end::sample::Sample;

#[derive(Clone, Copy, Default)]
pub(crate) struct Junk<'a> {
    pub synthetic: bool,
    pub examples: Option<&'a Dataset>,
}

/// The junk that goes with some number of real samples.
pub(super) struct Mix<'a> {
    synthetic: usize,
    given: usize,
    examples: Option<&'a Dataset>,
}

impl<'a> Junk<'a> {
    pub fn exists(&self) -> bool {
        self.synthetic || self.examples.is_some()
    }

    /// A few examples are repeated so that they count, and very many are thinned.
    pub(super) fn mix(&self, real: usize, samples_to_junk: usize) -> Mix<'a> {
        let synthetic = if self.synthetic {
            (real / samples_to_junk).max((real / 2).min(120)).max(8)
        } else {
            0
        };
        let given = self.examples.map_or(0, |examples| examples.len().clamp(real / 25, real));
        Mix { synthetic, given, examples: self.examples }
    }
}

impl<'a> Mix<'a> {
    pub fn len(&self) -> usize {
        self.synthetic + self.given
    }

    /// The user's example for this row, or `None` for a synthetic one. The two kinds are
    /// interleaved, so that any leading part holds both.
    pub fn example(&self, row: usize) -> Option<Sample<'a>> {
        let before = |row: usize| row * self.given / self.len();
        let examples = self.examples.filter(|_| before(row + 1) > before(row))?;
        let index = before(row) * examples.len().max(self.given) / self.given % examples.len();
        Some(Sample::of(examples, index))
    }
}
