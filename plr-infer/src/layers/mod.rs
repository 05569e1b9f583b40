//! From features to scores: a dense projection f(Wx + b), and then the classifier D.

pub(crate) mod kernel;

use crate::arch::Native;
use crate::arch::loops::Loops;
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::{Activation, Dense};
use crate::arch::operands::order::{Order, Shape};
use crate::arch::portable::dense::unit_value;
use crate::error::{LoadError, require};
use crate::format::fields::Fields;
use crate::format::limits::MAX_HIDDEN;
use crate::format::reader::Reader;

/// W, b and D, borrowed from a checked file.
#[derive(Clone, Copy, Debug)]
pub struct Layers<'a> {
    pub(crate) projection: Dense<'a>,
    pub(crate) classifier: Classifier<'a>,
}

impl<'a> Layers<'a> {
    /// Checks the fields that describe the layers. `fields.classes` must be within its limit.
    pub const fn check(fields: &Fields<'a>, features: usize) -> Result<Self, LoadError> {
        let shape = Shape { features, units: fields.hidden as usize, bits: fields.bits as usize };
        require!(shape.units >= 1 && shape.units <= MAX_HIDDEN, "hidden");
        require!(matches!(shape.bits, 2 | 4 | 8), "bits");
        require!(fields.junk <= 1, "junk");
        require!(fields.sum_shift < 32, "sum_shift");
        require!(fields.scale_shift < 32, "scale_shift");
        require!(matches!(fields.activation.len(), 0 | 256), "activation");
        let Some(order) = Order::from_code(fields.order) else {
            return Err(LoadError::Invalid { field: "order" });
        };
        let outputs = (fields.classes + fields.junk) as usize;
        let mut tables = Reader::new(fields.tables);
        let (Some(words), Some(intercepts), Some(weights), Some(entries), true) = (
            tables.take(4 * shape.units),
            tables.take(4 * outputs),
            tables.take(shape.bytes()),
            tables.take(shape.units * outputs),
            tables.is_empty(),
        ) else {
            return Err(LoadError::Invalid { field: "tables" });
        };
        let activation = Activation {
            sum_shift: fields.sum_shift,
            scale_shift: fields.scale_shift,
            table: fields.activation.first_chunk(),
        };
        match (
            Dense::new(shape, order, words, weights, activation),
            Classifier::new(shape.units, order, intercepts, entries),
        ) {
            (Some(projection), Some(classifier)) => Ok(Self { projection, classifier }),
            _ => Err(LoadError::Invalid { field: "tables" }),
        }
    }

    /// Those of a model of normal data, which has none.
    pub(crate) const fn none(order: Order) -> Self {
        Self { projection: Dense::none(order), classifier: Classifier::none(order) }
    }

    /// The number of hidden units, r.
    pub const fn hidden(&self) -> usize {
        self.projection.shape().units
    }

    /// The number of scores that a kernel writes: the real classes, and junk if there is that.
    pub const fn outputs(&self) -> usize {
        self.classifier.outputs()
    }

    /// The entry of D from `unit` to `output`.
    pub const fn classifier_entry(&self, unit: usize, output: usize) -> i8 {
        self.classifier.entry(unit, output)
    }

    /// The intercept of `output`.
    pub fn intercept(&self, output: usize) -> i32 {
        self.classifier.intercept(output)
    }

    /// Writes the value of every hidden unit for these features, by the portable kernel. All of it
    /// is inlined, so it runs on the caller's vector instructions.
    #[inline(always)]
    pub fn fill_hidden(&self, features: &[u8], out: &mut [u8]) {
        let total = Native::total(features);
        for (unit, out) in (0..self.hidden()).zip(out) {
            *out = unit_value(&self.projection, unit, features, total);
        }
    }

    /// Whether the tables lie where a tuned kernel can read them.
    pub(crate) fn is_aligned(&self) -> bool {
        self.projection.is_aligned() && self.classifier.is_placed_for_tuning()
    }
}
