//! The two layers' tables, and the arithmetic that every kernel must reproduce.

use crate::LoadError;
use crate::format::order::Row;
use crate::format::{Fields, MAX_HIDDEN, Order, Reader, require};

/// W, b and D, borrowed from a checked file.
///
/// With x the features, u a unit's codes and `word` its entry in `units`, all in wrapping i32:
///
/// ```text
/// sum    = Σ u·x − ((2^bits − 1)·Σx >> 1)
/// level  = ((sum >> sum_shift)·(word & 255) + word) >> scale_shift
/// hidden = activation[clamp(level, 0, 255)]
/// score  = intercept + Σ D·hidden
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Layers<'a> {
    pub(crate) features: usize,
    pub(crate) hidden: usize,
    /// The real classes, and the junk class if there is one.
    pub(crate) outputs: usize,
    pub(crate) bits: usize,
    pub(crate) sum_shift: u32,
    pub(crate) scale_shift: u32,
    pub(crate) order: Order,
    /// A word for each unit: its bias, whose low byte is also its scale.
    pub(crate) units: &'a [u8],
    pub(crate) intercepts: &'a [u8],
    /// The codes of W, packed from the low bits of each byte up.
    pub(crate) weights: &'a [u8],
    /// A tuned kernel may read, and ignore, 31 bytes before D and 3 after it. A file has them.
    pub(crate) classifier: &'a [u8],
    /// `None` for ReLU, which the clamp has already applied.
    pub(crate) activation: Option<&'a [u8; 256]>,
}

impl<'a> Layers<'a> {
    /// Checks the fields that describe the layers. `fields.classes` must be within its limit.
    pub const fn check(fields: &Fields<'a>, features: usize) -> Result<Self, LoadError> {
        let (hidden, bits) = (fields.hidden as usize, fields.bits as usize);
        require!(hidden >= 1 && hidden <= MAX_HIDDEN, "hidden");
        require!(matches!(bits, 2 | 4 | 8), "bits");
        require!(fields.junk <= 1, "junk");
        require!(fields.sum_shift < 32, "sum_shift");
        require!(fields.scale_shift < 32, "scale_shift");
        require!(matches!(fields.activation.len(), 0 | 256), "activation");
        let Some(order) = Order::from_code(fields.order) else {
            return Err(LoadError::Invalid { field: "order" });
        };
        let outputs = (fields.classes + fields.junk) as usize;
        let mut tables = Reader::new(fields.tables);
        let (Some(units), Some(intercepts), Some(weights), Some(classifier), true) = (
            tables.take(4 * hidden),
            tables.take(4 * outputs),
            tables.take((hidden * features * bits).div_ceil(8)),
            tables.take(hidden * outputs),
            tables.is_empty(),
        ) else {
            return Err(LoadError::Invalid { field: "tables" });
        };
        Ok(Self {
            features,
            hidden,
            outputs,
            bits,
            sum_shift: fields.sum_shift,
            scale_shift: fields.scale_shift,
            order,
            units,
            intercepts,
            weights,
            classifier,
            activation: fields.activation.first_chunk(),
        })
    }

    /// The number of scores that a kernel writes.
    pub const fn outputs(&self) -> usize {
        self.outputs
    }

    /// The order that the tuned kernel of the core being built for reads.
    pub const fn native_order(&self) -> Order {
        Order::NATIVE
    }

    /// The code of the weight from `feature` to `unit`.
    pub const fn code(&self, unit: usize, feature: usize) -> u8 {
        self.code_in(&self.order.row(self, unit), feature)
    }

    /// The same, for the unit whose codes lie at `row`.
    #[inline(always)]
    pub(crate) const fn code_in(&self, row: &Row, feature: usize) -> u8 {
        let (bit, inverted) = row.place(feature);
        if bit / 8 >= self.weights.len() {
            return 0;
        }
        (self.weights[bit / 8] >> (bit % 8)) & self.top_code() ^ inverted
    }

    /// The entry of D from `unit` to `output`.
    pub const fn classifier_entry(&self, unit: usize, output: usize) -> i8 {
        let at = self.order.classifier_index(self, unit, output);
        if at < self.classifier.len() { self.classifier[at] as i8 } else { 0 }
    }

    /// The intercept of `output`.
    pub fn intercept(&self, output: usize) -> i32 {
        words(self.intercepts).nth(output).unwrap_or(0)
    }

    /// The value of every hidden unit for these features, by the portable kernel.
    #[inline(always)]
    pub fn hidden_values(&self, features: &[u8]) -> impl Iterator<Item = u8> {
        super::portable::hidden_values(self, features)
    }

    /// The same values. All of it is inlined, so it runs on the caller's vector instructions.
    #[inline(always)]
    pub fn fill_hidden(&self, features: &[u8], out: &mut [u8]) {
        super::portable::fill_hidden(self, features, out);
    }

    /// Whether the tables lie at a multiple of four.
    pub(crate) fn is_aligned(&self) -> bool {
        self.units.as_ptr().addr().is_multiple_of(4)
    }

    pub(crate) const fn top_code(&self) -> u8 {
        ((1_u32 << (self.bits & 15)) - 1) as u8
    }

    /// What centres the codes on zero: it is subtracted from every unit's sum.
    #[inline(always)]
    pub(crate) fn code_offset(&self, feature_total: u32) -> i32 {
        (u32::from(self.top_code()).wrapping_mul(feature_total) >> 1) as i32
    }

    /// A unit's value, from its centred sum and its word.
    #[inline(always)]
    pub(crate) fn activate(&self, sum: i32, word: i32) -> u8 {
        let scaled = sum.wrapping_shr(self.sum_shift).wrapping_mul(word & 255).wrapping_add(word);
        let level = scaled.wrapping_shr(self.scale_shift).clamp(0, 255) as u8;
        self.activation.map_or(level, |table| table[usize::from(level)])
    }
}

/// The little-endian words of a table, at any alignment.
#[inline(always)]
pub(crate) fn words(table: &[u8]) -> impl Iterator<Item = i32> {
    table.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word))
}
