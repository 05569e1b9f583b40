//! Division by an area that stays the same, which is fast on a core with no instruction for it.

use crate::arch::Native;
use crate::arch::loops::Loops;

/// An area of at most 2²⁴, by which sums of bytes are divided.
#[derive(Clone, Copy)]
pub(crate) struct Divisor {
    area: u32,
    /// Drops the area's bits below its top 12.
    shift: u32,
    /// 2²³ over what remains of it, rounded down so that no estimate is too large.
    inverse: u32,
}

impl Divisor {
    #[inline(always)]
    pub fn new(area: u32, divide: impl Fn(u32, u32) -> u32) -> Self {
        let area = area.max(1);
        let mut shift = 0;
        while area >> shift >= 1 << 12 {
            shift += 1;
        }
        Self {
            area,
            shift,
            inverse: divide(1 << 23, (area - 1).wrapping_shr(shift).saturating_add(1)),
        }
    }

    /// The mean, with halves rounded up.
    #[inline(always)]
    pub fn mean(self, sum: u32) -> u8 {
        let sum = sum + self.area / 2;
        let mean =
            if Native::DIVIDES_SLOWLY { self.by_inverse(sum) } else { sum / self.area.max(1) };
        mean.min(255) as u8
    }

    /// The quotient, if it is below 512.
    #[inline(always)]
    fn by_inverse(self, sum: u32) -> u32 {
        let estimate = (sum.wrapping_shr(self.shift) * self.inverse) >> 23;
        estimate + u32::from(sum - estimate * self.area >= self.area)
    }
}

#[cfg(test)]
mod tests {
    use super::Divisor;

    #[test]
    fn the_inverse_gives_the_exact_quotient() {
        let near_powers = (12..=24).flat_map(|power| (0..3).map(move |less| (1 << power) - less));
        for area in (1..9000).chain((9000..1 << 24).step_by(4099)).chain(near_powers) {
            let divisor = Divisor::new(area, |dividend, divisor| dividend / divisor);
            for sum in (0..256).flat_map(|mean| [mean * area, mean * area + (area - 1)]) {
                assert_eq!(divisor.by_inverse(sum), sum / area, "{sum} / {area}");
            }
        }
    }
}
