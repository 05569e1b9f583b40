//! What an adaptable model keeps of its training data.

use serde::Serialize;

use crate::arch::bugs::OrBug;
use crate::format::fields::extra;
use crate::format::reader::Reader;
use crate::learn::error::LearnError;
use crate::learn::sums::{class_start, samples_in, triangle};
use crate::model::info::ModelInfo;

/// The most hidden units in an adaptable model.
pub const MAX_ADAPTABLE_HIDDEN: usize = 1024;

/// The model's `LEARNING` record, in its order on the wire. Its statistics are of hidden values.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The least number of samples that the training data of one output counts as.
    pub weight: u32,
    /// The ridge for each sample of that weight.
    pub ridge: f32,
    /// The unrounded margin from one point of `confidence` to the next.
    pub margin_step: f32,
    /// Percentages at evenly spaced margins of a refitted D, from a margin of 0.
    pub confidence: &'a [u8],
    /// The mean of each class that was trained, and then of junk.
    pub means: &'a [u8],
    /// The value that 127 stands for in each row of `factor`.
    pub scales: &'a [u8],
    /// The rows of the lower Cholesky factor of the covariance within a class, as signed bytes.
    pub factor: &'a [u8],
    /// The sums of the samples that `plr-train adapt` added, or nothing.
    pub learned: &'a [u8],
    #[serde(skip)]
    pub(super) has_junk: bool,
}

impl<'a> Record<'a> {
    /// Reads and checks a model's record.
    pub const fn of(info: &ModelInfo<'a>) -> Result<Self, LearnError> {
        if info.finds_anomalies() {
            return Err(LearnError::OtherLearner);
        }
        let Some(bytes) = info.extra(extra::LEARNING) else {
            return Err(LearnError::NotAdaptable);
        };
        let has_junk = info.layers.outputs() > info.classes;
        match Self::read(bytes, has_junk) {
            Some(record) if record.suits(info) => Ok(record),
            _ => Err(LearnError::InvalidRecord),
        }
    }

    /// Later releases may append fields, so bytes after the last one are ignored.
    const fn read(bytes: &'a [u8], has_junk: bool) -> Option<Self> {
        let mut reader = Reader::new(bytes);
        let (Some(weight), Some(ridge), Some(margin_step), Some(confidence)) =
            (reader.number(), reader.word(), reader.word(), reader.bytes())
        else {
            return None;
        };
        let (Some(means), Some(scales), Some(factor), Some(learned)) =
            (reader.bytes(), reader.bytes(), reader.bytes(), reader.bytes())
        else {
            return None;
        };
        Some(Self {
            weight,
            ridge: f32::from_le_bytes(ridge),
            margin_step: f32::from_le_bytes(margin_step),
            confidence,
            means,
            scales,
            factor,
            learned,
            has_junk,
        })
    }

    const fn suits(&self, info: &ModelInfo<'_>) -> bool {
        let hidden = info.hidden();
        let Some(trained) = self.means.len().checked_div(hidden) else {
            return false;
        };
        hidden <= MAX_ADAPTABLE_HIDDEN
            && matches!(self.weight, 1..=65_535)
            && matches!(self.ridge, 0.0..=f32::MAX)
            && matches!(self.margin_step, f32::MIN_POSITIVE..=f32::MAX)
            && !self.confidence.is_empty()
            && trained * hidden == self.means.len()
            && trained > self.has_junk as usize
            && trained <= info.layers.outputs()
            && self.scales.len() == hidden
            && self.factor.len() == triangle(hidden)
            && (self.learned.is_empty()
                || self.learned.len() == 4 * class_start(hidden, info.classes))
    }

    /// The mean of `output` in training, or nothing for a class that was added since. Junk is the
    /// output after the `classes`.
    pub(super) fn mean(&self, output: usize, classes: usize) -> &'a [u8] {
        let hidden = self.scales.len();
        let junk_at = self.means.len().wrapping_sub(usize::from(self.has_junk) * hidden);
        let (real, junk) = self.means.split_at_checked(junk_at).or_bug();
        if output == classes {
            return junk;
        }
        // An added class lies past the trained means.
        real.get(output * hidden..).and_then(|rest| rest.get(..hidden)).unwrap_or_default()
    }

    /// The covariance of two units within a class.
    pub(super) fn covariance(&self, first: usize, second: usize) -> f32 {
        let row = |unit| self.factor.get(triangle(unit)..triangle(unit + 1)).or_bug();
        let scale = |unit| u32::from(self.scales.get(unit).copied().or_bug());
        let products = row(first).iter().zip(row(second));
        let dot: i32 = products.map(|(&a, &b)| i32::from(a as i8) * i32::from(b as i8)).sum();
        dot as f32 * ((scale(first) * scale(second)) as f32 * (1.0 / (127.0 * 127.0)))
    }

    /// A word of `learned`, where whatever lies past its end is zero.
    pub(super) fn learned_word(&self, at: usize) -> u32 {
        self.learned.as_chunks().0.get(at).map_or(0, |&word| u32::from_le_bytes(word))
    }

    /// The number of samples in `learned`.
    pub fn learned_samples(&self, hidden: usize) -> u32 {
        samples_in(self.learned, hidden)
    }
}
