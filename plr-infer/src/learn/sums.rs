//! The exact sums over the samples shown, and their order as words.
//!
//! The words are Σ zᵢzⱼ for each j and each i ≤ j, and then each class's count and its Σ zᵢ.

use core::slice;

use crate::arch::bugs::{OrBug, holds};

/// The most samples that a model can learn in its life. With more, Σ z² could overflow a u32.
pub const MAX_LEARNED_SAMPLES: usize = 65_535;

/// The number of pairs i ≤ j among `units`.
pub(super) const fn triangle(units: usize) -> usize {
    units * (units + 1) / 2
}

/// The place of a class's count among the words, which is also the number of words before it.
pub(super) const fn class_start(hidden: usize, class: usize) -> usize {
    triangle(hidden) + class * (hidden + 1)
}

/// The total of the counts in stored words.
pub(super) fn samples_in(words: &[u8], hidden: usize) -> u32 {
    let mut samples = 0_u32;
    let mut class = 0;
    while let Some(&count) = words.as_chunks().0.get(class_start(hidden, class)) {
        samples = samples.saturating_add(u32::from_le_bytes(count));
        class += 1;
    }
    samples
}

pub(super) struct Sums<const HIDDEN: usize, const CLASSES: usize> {
    /// Column j holds ZZᵀ down to the diagonal. A refit keeps its Cholesky factor below that.
    pub square: [[u32; HIDDEN]; HIDDEN],
    /// Each class's count, and its row of QZᵀ.
    pub classes: [(u32, [u32; HIDDEN]); CLASSES],
}

impl<const HIDDEN: usize, const CLASSES: usize> Sums<HIDDEN, CLASSES> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { square: [[0; HIDDEN]; HIDDEN], classes: [(0, [0; HIDDEN]); CLASSES] }
    }

    pub fn clear(&mut self) {
        self.square.as_flattened_mut().fill(0);
        for (count, totals) in &mut self.classes {
            *count = 0;
            totals.fill(0);
        }
    }

    pub fn samples(&self) -> u32 {
        self.classes.iter().map(|class| class.0).sum()
    }

    pub fn add(&mut self, class: usize, hidden: &[u8]) {
        holds(class < CLASSES);
        let Some((count, totals)) = self.classes.get_mut(class) else {
            return;
        };
        *count += 1;
        let columns = self.square.iter_mut().zip(totals).zip(hidden).enumerate();
        for (unit, ((column, total), &value)) in columns.filter(|(_, (_, value))| **value != 0) {
            *total = total.wrapping_add(value.into());
            add_multiple(column, value, hidden.get(..=unit).or_bug());
        }
    }

    pub fn words(&self, hidden: usize, classes: usize) -> impl Iterator<Item = u32> {
        let columns = self.square.iter().take(hidden).enumerate();
        let products = columns.flat_map(|(unit, column)| column.iter().take(unit + 1));
        let by_class = self.classes.iter().take(classes).flat_map(move |(count, totals)| {
            core::iter::once(count).chain(totals.iter().take(hidden))
        });
        products.chain(by_class).copied()
    }

    /// Replaces the sums with stored words.
    pub fn load(&mut self, hidden: usize, words: &[u8]) {
        let mut words = words.as_chunks().0.iter();
        for (unit, column) in self.square.iter_mut().take(hidden).enumerate() {
            fill(column.get_mut(..=unit).or_bug(), &mut words);
        }
        for (count, totals) in &mut self.classes {
            fill(slice::from_mut(count), &mut words);
            fill(totals.get_mut(..hidden).or_bug(), &mut words);
        }
    }
}

// These are never inlined, because the compiler would unroll them for every column.

#[inline(never)]
fn fill(sums: &mut [u32], words: &mut slice::Iter<'_, [u8; 4]>) {
    // The words end before the classes that the learner has room for but does not use.
    sums.fill_with(|| words.next().map_or(0, |&word| u32::from_le_bytes(word)));
}

#[inline(never)]
fn add_multiple(sums: &mut [u32], factor: u8, values: &[u8]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = sum.wrapping_add(u32::from(factor) * u32::from(value));
    }
}
