//! The classifier D, which turns hidden values into scores.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::operands::order::Order;

/// The bytes before D that a tuned kernel may read, and ignore.
const MARGIN_BEFORE: usize = 31;
/// The bytes after D that a tuned kernel may read, and ignore.
const MARGIN_AFTER: usize = 3;

/// D and its intercepts: in wrapping i32, score = intercept + Σ D·hidden.
///
/// Unless it is [`none`](Self::none), it has at least one unit and one output. Its tables have just
/// the lengths for those.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classifier<'a> {
    pub(in crate::arch) units: usize,
    /// The real classes, and the junk class if there is one.
    pub(in crate::arch) outputs: usize,
    pub(in crate::arch) order: Order,
    pub(in crate::arch) intercepts: &'a [u8],
    pub(in crate::arch) entries: &'a [u8],
    /// Whether the margins around `entries` are known to be readable. Tuned kernels need that.
    pub(in crate::arch) has_margins: bool,
}

impl<'a> Classifier<'a> {
    /// `None` unless there are a word for each output, and an entry for each unit and output.
    #[inline(always)]
    pub const fn new(
        units: usize,
        order: Order,
        intercepts: &'a [u8],
        entries: &'a [u8],
    ) -> Option<Self> {
        let outputs = intercepts.len() / 4;
        let is_valid = intercepts.len().is_multiple_of(4)
            && matches!(units.checked_mul(outputs), Some(count @ 1..) if count == entries.len());
        if !is_valid {
            return None;
        }
        Some(Self { units, outputs, order, intercepts, entries, has_margins: false })
    }

    /// That of a model with no classifier, whose scores come from elsewhere. No tuned kernel takes
    /// it, as it has no margins.
    pub const fn none(order: Order) -> Self {
        Self { units: 0, outputs: 0, order, intercepts: &[], entries: &[], has_margins: false }
    }

    /// Takes the entries anew from `buffer`, where they end `after` bytes before its end, and so
    /// learns of their margins. `None` if the buffer has no room for those.
    #[inline(always)]
    pub const fn within(self, buffer: &'a [u8], after: usize) -> Option<Self> {
        let Some(end) = buffer.len().checked_sub(after) else { return None };
        let Some(start @ MARGIN_BEFORE..) = end.checked_sub(self.entries.len()) else {
            return None;
        };
        let Some((_, rest)) = buffer.split_at_checked(start) else { return None };
        match rest.split_at_checked(self.entries.len()) {
            Some((entries, margin)) if margin.len() >= MARGIN_AFTER => {
                Some(Self { entries, has_margins: true, ..self })
            }
            _ => None,
        }
    }

    pub const fn outputs(&self) -> usize {
        self.outputs
    }

    /// The intercepts, as little-endian words.
    #[cfg(feature = "learn")]
    pub const fn intercepts(&self) -> &'a [u8] {
        self.intercepts
    }

    pub const fn entries(&self) -> &'a [u8] {
        self.entries
    }

    /// Whether a tuned kernel can read the tables where they lie.
    #[inline(always)]
    pub fn is_placed_for_tuning(&self) -> bool {
        self.has_margins && self.intercepts.as_ptr().addr().is_multiple_of(4)
    }

    /// The entry from `unit` to `output`.
    #[inline(always)]
    pub const fn entry(&self, unit: usize, output: usize) -> i8 {
        let at = self.order.classifier_index(self.units, self.outputs, unit, output);
        if holds(at < self.entries.len()) { self.entries[at] as i8 } else { 0 }
    }

    /// The intercept of `output`, at any alignment.
    #[inline(always)]
    pub fn intercept(&self, output: usize) -> i32 {
        i32::from_le_bytes(self.intercepts.as_chunks().0.get(output).copied().or_bug())
    }
}

/// Room in RAM for the entries of D, with their margins. `Before` is what the owner keeps in the
/// first margin.
#[cfg(feature = "learn")]
#[repr(C)]
pub(crate) struct Entries<Before, const UNITS: usize, const CLASSES: usize> {
    pub before: Before,
    /// An array cannot have the length `CLASSES + 1`, so each class has a twin's room, for junk.
    entries: [[[u8; UNITS]; 2]; CLASSES],
    after: [u8; MARGIN_AFTER],
}

#[cfg(feature = "learn")]
impl<Before, const UNITS: usize, const CLASSES: usize> Entries<Before, UNITS, CLASSES> {
    #[inline(always)]
    pub const fn new(before: Before) -> Self {
        const {
            let start = core::mem::offset_of!(Self, entries);
            let end = start + 2 * UNITS * CLASSES;
            assert!(CLASSES == 0 || start >= MARGIN_BEFORE, "D lacks the margin before it");
            assert!(end + MARGIN_AFTER <= size_of::<Self>(), "D lacks the margin after it");
        }
        Self { before, entries: [[[0; UNITS]; 2]; CLASSES], after: [0; MARGIN_AFTER] }
    }

    #[inline(always)]
    pub fn entries_mut(&mut self) -> &mut [u8] {
        self.entries.as_flattened_mut().as_flattened_mut()
    }

    /// The classifier that the first entries make with `intercepts`, if there are enough.
    #[inline(always)]
    pub fn classifier<'a>(
        &'a self,
        units: usize,
        order: Order,
        intercepts: &'a [u8],
    ) -> Option<Classifier<'a>> {
        let count = units.checked_mul(intercepts.len() / 4)?;
        let entries = self.entries.as_flattened().as_flattened().get(..count)?;
        Some(Classifier {
            has_margins: true,
            ..Classifier::new(units, order, intercepts, entries)?
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_buffer_with_both_margins_gives_them() {
        let classifier = Classifier::new(3, Order::Rows, &[0; 8], &[0; 6]).unwrap();
        assert!(!classifier.has_margins);
        let buffer: [u8; 40] = core::array::from_fn(|at| at as u8);
        let placed = classifier.within(&buffer, 3).unwrap();
        assert!(placed.has_margins);
        assert_eq!(placed.entries, [31, 32, 33, 34, 35, 36]);
        assert!(classifier.within(&buffer, 2).is_none());
        assert!(classifier.within(&buffer, 4).is_none());
        assert!(Classifier::new(3, Order::Rows, &[0; 8], &[0; 5]).is_none());
    }
}
