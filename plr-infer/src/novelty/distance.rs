//! How far a sample lies from a mode.

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::residuals::Residuals;
use crate::arch::{Native, portable};
use crate::dsp::log::log2;
use crate::layers::kernel::is_tuned;
use crate::novelty::layout::{DIRECTION_BITS, Modes, Novelty};

/// The largest residual from a class, in sixteenths of a standard deviation. A stranger differs in
/// many features, where a familiar sample in an odd posture differs much in a few.
pub const MOST_CLASS_RESIDUAL: u16 = 64;
/// The same from a mode of normal data, where one feature that is far out is an anomaly.
const MOST_NORMAL_RESIDUAL: u16 = 511;

/// One mode, borrowed.
#[derive(Clone, Copy, Debug)]
pub struct Mode<'a> {
    /// For each feature, 256 over its standard deviation.
    pub scales: &'a [u8],
    /// Each feature's mean.
    pub centre: &'a [u8],
    head: [u8; 4],
    /// The number of its set of directions, which need not exist.
    set: usize,
    /// The largest size of a residual.
    most: u16,
}

impl<'a> Modes<'a> {
    #[inline(always)]
    fn get(&self, number: usize, features: usize, set: usize, most: u16) -> Option<Mode<'a>> {
        let head = *self.heads.get(number)?;
        let (scales, rest) =
            self.vectors.get(2 * number * features..)?.split_at_checked(features)?;
        Some(Mode { scales, centre: rest.get(..features)?, head, set, most })
    }
}

impl<'a> Novelty<'a> {
    /// The mode of a class, if it has one.
    #[inline(always)]
    pub fn of_class(&self, class: usize) -> Option<Mode<'a>> {
        self.modes.get(class, self.features, 0, MOST_CLASS_RESIDUAL)
    }

    /// The mode of normal data with this number. Those of a learner come last.
    #[inline(always)]
    pub fn of_normal(&self, number: usize) -> Option<Mode<'a>> {
        let learned = number.checked_sub(self.modes.heads.len());
        let (modes, at) = learned.map_or((&self.modes, number), |at| (&self.learned, at));
        modes.get(at, self.features, number, MOST_NORMAL_RESIDUAL)
    }

    /// The number of the mode of normal data that lies nearest, and its [level](Self::level).
    #[inline(always)]
    pub fn nearest<const ANY_ORDER: bool>(&self, sample: &[u8], work: &mut [u8]) -> (usize, i32) {
        let (mut nearest, mut number) = ((0, i32::MAX), 0);
        while let Some(mode) = self.of_normal(number) {
            let level = self.level::<ANY_ORDER>(&mode, sample, work);
            if level < nearest.1 {
                nearest = (number, level);
            }
            number += 1;
            keep_rolled();
        }
        nearest
    }

    /// The logarithm of the squared distance from `mode`, in 256ths of a doubling, plus the mode's
    /// offset. `work` has [`residual_words`](Self::residual_words). Without `ANY_ORDER`, the tables
    /// must be aligned and in this core's order.
    #[inline(always)]
    pub fn level<const ANY_ORDER: bool>(
        &self,
        mode: &Mode<'_>,
        sample: &[u8],
        work: &mut [u8],
    ) -> i32 {
        let residuals = Residuals::new(sample, mode.centre, mode.scales, work, mode.most);
        let squares = residuals.map(Native::residuals).or_bug();
        let explained = match self.set(mode.set) {
            Some(set) => explained::<ANY_ORDER>(&set, work),
            None => 0,
        };
        let [a, b, c, d] = mode.head;
        let floor = u32::from(u16::from_le_bytes([a, b])) * self.features as u32;
        logarithm(squares.saturating_sub(explained) + floor) as i32
            + i32::from(i16::from_le_bytes([c, d]))
    }
}

/// [`log2`]. The plainest cores cannot count leading zeros, and the compiler's code for that is long.
#[inline(always)]
fn logarithm(value: u32) -> u32 {
    if Native::HAS_CONDITIONAL_MOVES {
        return log2(value);
    }
    let (mut top, mut zeros) = (value.max(1), 0);
    while top >> 31 == 0 {
        (top, zeros) = (top << 1, zeros + 1);
        keep_rolled();
    }
    log2(top | 1 << 31) - (zeros << 8)
}

/// The part of the squares that variation along the directions accounts for.
#[inline(always)]
fn explained<const ANY_ORDER: bool>(set: &Dense<'_>, residuals: &[u8]) -> u32 {
    let total = Native::total(residuals);
    let sums = if ANY_ORDER && !is_tuned(set, set.is_aligned()) {
        portable::dense::group_sums(set, residuals)
    } else {
        Native::group_sums::<DIRECTION_BITS>(set, residuals, total)
    };
    let offset = set.code_offset(total);
    let mut squares = 0_u32;
    for (direction, sum) in sums.iter().enumerate() {
        // The word's top half takes out the 128 that each residual's byte holds.
        let word = set.word(direction);
        let centred = sum.wrapping_sub(offset).wrapping_sub(64 * (word >> 16));
        let eighths = centred.wrapping_mul(word & 0xFFFF) >> 13;
        squares += eighths.wrapping_mul(eighths) as u32 >> 6;
        keep_rolled();
    }
    squares
}
