//! The ridge regression of labels on hidden values, over the samples and the factory's record.
//!
//! Everything that adds up samples or classes is an integer, so their order cannot matter. The
//! sums are centred exactly too, which leaves f32 only a well-conditioned system to solve.

use crate::arch::bugs::OrBug;
use crate::learn::cholesky::Factor;
use crate::learn::error::LearnError;
use crate::learn::record::Record;
use crate::learn::sums::{Sums, class_start, triangle};

/// This many samples add as much ridge as one of the factory's, so that the system stays well
/// conditioned however many there are.
const SAMPLES_PER_RIDGE: f32 = 16.0;

/// The vectors that a refit works in.
pub(super) struct Scratch<const HIDDEN: usize> {
    totals: [u64; HIDDEN],
    pivots: [f32; HIDDEN],
    weights: [f32; HIDDEN],
}

impl<const HIDDEN: usize> Scratch<HIDDEN> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { totals: [0; HIDDEN], pivots: [0.0; HIDDEN], weights: [0.0; HIDDEN] }
    }
}

/// What is known of each output, from the samples and from the factory.
struct Evidence<'a, const HIDDEN: usize> {
    record: &'a Record<'a>,
    hidden: usize,
    classes: &'a [(u32, [u32; HIDDEN])],
    /// The most samples of one class.
    most: u32,
}

impl<const HIDDEN: usize> Evidence<'_, HIDDEN> {
    fn outputs(&self) -> usize {
        self.classes.len() + usize::from(self.record.has_junk)
    }

    /// The samples of `output` that were shown, now or before. Junk has none.
    fn shown(&self, output: usize) -> u32 {
        let earlier = || self.record.learned_word(class_start(self.hidden, output));
        self.classes.get(output).map_or(0, |class| class.0.saturating_add(earlier()).min(1 << 16))
    }

    /// The output's mean in training, and the number of samples that it counts as. An output with
    /// few samples of its own leans on the factory more, or one much-shown class would drown it.
    fn factory(&self, output: usize) -> (&[u8], u32) {
        let mean = self.record.mean(output, self.classes.len());
        if mean.is_empty() {
            return (mean, 0);
        }
        (mean, self.record.weight.max(self.most.checked_div(self.shown(output) + 1).unwrap_or(0)))
    }

    fn count(&self, output: usize) -> u32 {
        self.shown(output) + self.factory(output).1
    }

    /// Σ z of one unit over one output.
    fn total(&self, output: usize, unit: usize) -> u64 {
        let (mean, weight) = self.factory(output);
        let shown =
            self.classes.get(output).and_then(|class| class.1.get(unit)).map_or(0, |&own| {
                let earlier = self.record.learned_word(class_start(self.hidden, output) + 1 + unit);
                u64::from(own) + u64::from(earlier)
            });
        shown + u64::from(weight * at(mean, unit))
    }

    /// Σ zᵢzⱼ over all outputs, but for the factory's spread around its means.
    fn product(&self, first: usize, second: usize, own: u32) -> u64 {
        let of_mean = |output| {
            let (mean, weight) = self.factory(output);
            u64::from(weight * at(mean, first) * at(mean, second))
        };
        let earlier = self.record.learned_word(triangle(second) + first);
        u64::from(own) + u64::from(earlier) + (0..self.outputs()).map(of_mean).sum::<u64>()
    }
}

/// One unit's mean in training, or 0 for a class that was added since and so has none.
fn at(mean: &[u8], unit: usize) -> u32 {
    mean.get(unit).map_or(0, |&value| value.into())
}

/// Σ xy − Σ x · Σ y / n, with nothing lost in the subtraction.
fn centred(product: u64, x: u64, y: u64, count: u32) -> f32 {
    let scaled = i128::from(product) * i128::from(count) - i128::from(x) * i128::from(y);
    scaled as f32 / count as f32
}

/// The factored system.
pub(super) struct Regression<'a, const HIDDEN: usize> {
    evidence: Evidence<'a, HIDDEN>,
    factor: Factor<'a, HIDDEN>,
    count: u32,
    totals: &'a [u64; HIDDEN],
    weights: &'a mut [f32],
}

/// One output's row of D.
pub(super) struct Fit<'a> {
    pub weights: &'a [f32],
    totals: &'a [u64],
    count: f32,
    own_count: f32,
}

impl Fit<'_> {
    /// The intercept of scores that are multiplied by `scale`, and whose weights pass through
    /// `round`. It takes up the mean error of that rounding.
    pub fn intercept(&self, scale: f32, round: impl Fn(f32) -> f32) -> f32 {
        let terms = self.weights.iter().zip(self.totals);
        let total: f32 = terms.map(|(&weight, &total)| round(weight * scale) * total as f32).sum();
        (self.own_count * scale - total) / self.count
    }
}

impl<'a, const HIDDEN: usize> Regression<'a, HIDDEN> {
    pub fn new<const CLASSES: usize>(
        record: &'a Record<'a>,
        hidden: usize,
        classes: usize,
        sums: &'a mut Sums<HIDDEN, CLASSES>,
        scratch: &'a mut Scratch<HIDDEN>,
    ) -> Result<Self, LearnError> {
        let classes = sums.classes.get(..classes).or_bug();
        let mut evidence = Evidence { record, hidden, classes, most: 0 };
        let outputs = 0..evidence.outputs();
        let mut shown = 0;
        let mut trained = 0;
        let mut weight = 0;
        evidence.most = outputs.clone().fold(0, |most, output| most.max(evidence.shown(output)));
        for output in outputs.clone() {
            let factory = evidence.factory(output).1;
            shown += evidence.shown(output);
            trained += u32::from(factory > 0);
            weight += factory;
        }
        let count = shown + weight;
        let ridge =
            record.ridge * ((trained * record.weight) as f32 + shown as f32 / SAMPLES_PER_RIDGE);

        let Scratch { totals, pivots, weights } = scratch;
        for (unit, total) in totals.iter_mut().enumerate().take(hidden) {
            *total = outputs.clone().map(|output| evidence.total(output, unit)).sum();
        }
        let entry = |first, second, own| {
            let total = |unit| totals.get(unit).copied().or_bug();
            centred(evidence.product(first, second, own), total(first), total(second), count)
                + weight as f32 * record.covariance(first, second)
                + if first == second { ridge } else { 0.0 }
        };
        let columns = sums.square.get_mut(..hidden).or_bug();
        let factor = Factor::new(columns, pivots, entry).ok_or(LearnError::Singular)?;
        let weights = weights.get_mut(..hidden).or_bug();
        Ok(Self { evidence, factor, count, totals, weights })
    }

    /// The real classes, and junk after them if the model has it.
    pub fn outputs(&self) -> usize {
        self.evidence.outputs()
    }

    pub fn solve(&mut self, output: usize) -> Fit<'_> {
        let own_count = self.evidence.count(output);
        for (unit, (weight, &total)) in self.weights.iter_mut().zip(self.totals).enumerate() {
            *weight =
                centred(self.evidence.total(output, unit), total, own_count.into(), self.count);
        }
        self.factor.solve(self.weights);
        let (count, own_count) = (self.count as f32, own_count as f32);
        Fit { weights: self.weights, totals: self.totals, count, own_count }
    }
}
