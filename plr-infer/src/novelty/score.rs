//! Turns a distance and a margin into a number from 0 to 255.

use crate::arch::Native;
use crate::arch::hints::{keep_rolled, opaque_view};
use crate::arch::loops::Loops;
use crate::novelty::layout::{Form, Novelty};

/// The least novelty whose verdict is [`Unknown`](crate::Verdict::Unknown).
pub const UNKNOWN_FROM: u8 = 128;
/// The steps beyond which a wider margin makes a sample no more familiar.
pub const MARGIN_STEPS: u32 = 256;
/// The strangeness, to either side, that lies halfway from the threshold to the end of the scale.
const HALFWAY: u32 = 3 * 4096;

impl Novelty<'_> {
    /// The novelty of a sample that a classifier gave these `scores`. `form` is this one's own, as a
    /// constant if it is known.
    #[inline(always)]
    pub(crate) fn of_scores<const ANY_ORDER: bool>(
        &self,
        form: Form,
        sample: &[u8],
        scores: &[i32],
        work: &mut [u8],
    ) -> u8 {
        let (class, margin) = best_and_margin(scores);
        let steps = Native::quotient(margin >> 1, self.head.margin_step >> 1).min(MARGIN_STEPS);
        if self.is_taught(class) {
            return ((MARGIN_STEPS - steps) * u32::from(UNKNOWN_FROM - 1) / MARGIN_STEPS) as u8;
        }
        let mode = if form == Form::Classes { self.of_class(class) } else { None };
        let level = match &mode {
            Some(mode) => self.level::<ANY_ORDER>(mode, sample, work),
            None => 0,
        };
        squash(self.head.strangeness(level, steps))
    }

    /// The novelty of a sample for a model of normal data.
    #[inline(always)]
    pub(crate) fn of_sample<const ANY_ORDER: bool>(&self, sample: &[u8], work: &mut [u8]) -> u8 {
        squash(self.head.strangeness(self.nearest::<ANY_ORDER>(sample, work).1, 0))
    }
}

/// Maps a strangeness of 0 to [`UNKNOWN_FROM`]. It flattens slowly, so that samples far to either
/// side still have a rank.
#[inline(always)]
pub fn squash(strangeness: i32) -> u8 {
    let sign = strangeness >> 31;
    let size = ((strangeness ^ sign) as u32).min(1 << 23);
    let steps = Native::quotient(size * u32::from(UNKNOWN_FROM), size + HALFWAY) as i32;
    (i32::from(UNKNOWN_FROM) + (steps ^ sign)) as u8
}

/// The first index of the highest score, and how far that lies above the others.
#[inline(always)]
fn best_and_margin(scores: &[i32]) -> (usize, u32) {
    let (mut class, mut best, mut second) = (0, i32::MIN, i32::MIN);
    for (index, &score) in opaque_view(scores).iter().enumerate() {
        if score > best {
            (class, best, second) = (index, score, best);
        } else if score > second {
            second = score;
        }
        keep_rolled();
    }
    (class, best.wrapping_sub(second) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_rises_through_the_threshold_at_zero() {
        assert_eq!([i32::MIN, -1, 0, i32::MAX].map(squash), [0, 127, 128, 255]);
        assert_eq!([-1 - HALFWAY as i32, HALFWAY as i32].map(squash), [63, 192]);
        assert!((-2000..2000).map(|step| squash(step * 997)).is_sorted());
    }
}
