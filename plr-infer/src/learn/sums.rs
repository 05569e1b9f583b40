//! The exact sums over the samples shown, and their order as words.
//!
//! The words are Σ zᵢzⱼ for each j and each i ≤ j, and then each class's count and its Σ zᵢ.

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
    let (mut samples, mut class) = (0_u32, 0);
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
        let Some((count, totals)) = self.classes.get_mut(class) else {
            return;
        };
        *count += 1;
        let columns = self.square.iter_mut().zip(totals).zip(hidden).enumerate();
        for (unit, ((column, total), &value)) in columns.filter(|(_, (_, value))| **value != 0) {
            *total = total.wrapping_add(value.into());
            for (sum, &other) in column.iter_mut().zip(hidden.get(..=unit).unwrap_or_default()) {
                *sum = sum.wrapping_add(u32::from(value) * u32::from(other));
            }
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
        let mut fill =
            |sum: &mut u32| *sum = words.next().map_or(0, |&word| u32::from_le_bytes(word));
        for (unit, column) in self.square.iter_mut().take(hidden).enumerate() {
            column.iter_mut().take(unit + 1).for_each(&mut fill);
        }
        for (count, totals) in &mut self.classes {
            fill(count);
            totals.iter_mut().take(hidden).for_each(&mut fill);
        }
    }
}
