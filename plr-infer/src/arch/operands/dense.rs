//! A dense projection f(Wx + b), and the arithmetic that every kernel must reproduce.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::operands::order::{Order, Places, Shape};

/// How a unit's sum becomes a byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Activation<'a> {
    /// The right shift of a sum before it is scaled.
    pub sum_shift: u32,
    /// The right shift of a sum after it is scaled.
    pub scale_shift: u32,
    /// `None` for ReLU, which the clamp has already applied.
    pub table: Option<&'a [u8; 256]>,
}

/// W, b and f, which turn bytes into bytes. It knows nothing of what takes its values.
///
/// With x the features, u a unit's codes and `word` its entry in `words`, all in wrapping i32:
///
/// ```text
/// sum   = Σ u·x − ((2^bits − 1)·Σx >> 1)
/// level = ((sum >> sum_shift)·(word & 255) + word) >> scale_shift
/// value = table[clamp(level, 0, 255)]
/// ```
///
/// It has at least one feature and, unless it is [`none`](Self::none), one unit. Its tables have just
/// the lengths of its shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dense<'a> {
    pub(in crate::arch) shape: Shape,
    pub(in crate::arch) order: Order,
    /// A word for each unit: its bias, whose low byte is also its scale.
    pub(in crate::arch) words: &'a [u8],
    /// The codes of W, packed from the low bits of each byte up.
    pub(in crate::arch) weights: &'a [u8],
    pub(in crate::arch) activation: Activation<'a>,
}

impl<'a> Dense<'a> {
    /// The most codes in W: with more, their places in bits would not fit a 32-bit core.
    const MAX_CODES: usize = 1 << 27;

    /// That of a model with no classifier.
    pub const fn none(order: Order) -> Self {
        let shape = Shape { features: 1, units: 0, bits: 8 };
        let activation = Activation { sum_shift: 0, scale_shift: 0, table: None };
        Self { shape, order, words: &[], weights: &[], activation }
    }

    /// `None` unless the shape is valid and the tables have its lengths.
    #[inline(always)]
    pub const fn new(
        shape: Shape,
        order: Order,
        words: &'a [u8],
        weights: &'a [u8],
        activation: Activation<'a>,
    ) -> Option<Self> {
        let is_valid = matches!(shape.bits, 2 | 4 | 8)
            && matches!(shape.units.checked_mul(shape.features), Some(1..=Self::MAX_CODES))
            && words.len() == 4 * shape.units
            && weights.len() == shape.bytes();
        if is_valid { Some(Self { shape, order, words, weights, activation }) } else { None }
    }

    pub const fn shape(&self) -> &Shape {
        &self.shape
    }

    pub const fn order(&self) -> Order {
        self.order
    }

    pub const fn weights(&self) -> &'a [u8] {
        self.weights
    }

    /// Whether the words and W lie at multiples of four, as tuned kernels need.
    #[inline(always)]
    pub fn is_aligned(&self) -> bool {
        (self.words.as_ptr().addr() | self.weights.as_ptr().addr()).is_multiple_of(4)
    }

    /// The word of `unit`, at any alignment.
    #[inline(always)]
    pub fn word(&self, unit: usize) -> i32 {
        i32::from_le_bytes(self.words.as_chunks().0.get(unit).copied().or_bug())
    }

    /// The code of the weight from `feature` to the unit whose codes lie at `places`.
    #[inline(always)]
    pub(in crate::arch) const fn code(&self, places: &Places, feature: usize) -> u8 {
        let (bit, inverted) = places.place(feature);
        if !holds(bit / 8 < self.weights.len()) {
            return 0;
        }
        (self.weights[bit / 8] >> (bit % 8)) & self.shape.top_code() ^ inverted
    }

    /// What centres the codes on zero: it is subtracted from every unit's sum.
    #[inline(always)]
    pub fn code_offset(&self, feature_total: u32) -> i32 {
        (u32::from(self.shape.top_code()).wrapping_mul(feature_total) >> 1) as i32
    }

    /// A unit's value, from its centred sum and its word.
    #[inline(always)]
    pub(in crate::arch) fn activate(&self, sum: i32, word: i32) -> u8 {
        let Activation { sum_shift, scale_shift, table } = self.activation;
        let scaled = sum.wrapping_shr(sum_shift).wrapping_mul(word & 255).wrapping_add(word);
        let level = scaled.wrapping_shr(scale_shift).clamp(0, 255) as u8;
        table.map_or(level, |table| table[usize::from(level)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_of_other_lengths_are_refused() {
        let is_taken = |features, words, weights| {
            let shape = Shape { features, units: 3, bits: 4 };
            let relu = Activation { sum_shift: 0, scale_shift: 0, table: None };
            Dense::new(shape, Order::Rows, &[0; 16][..words], &[0; 16][..weights], relu).is_some()
        };
        assert!(is_taken(5, 12, 8));
        assert!(!is_taken(5, 11, 8));
        assert!(!is_taken(5, 12, 7));
        assert!(!is_taken(0, 12, 0));
        assert!(!is_taken(usize::MAX, 12, 8));
    }
}
