//! How one channel's values become levels and bytes.

use crate::arch::operands::scaler::{MAX_EXPONENT, Scaler};

/// A channel's scaling. Its factor is a power of two, so that no floating point is needed:
///
/// ```text
/// level = clamp(round(value·2^exponent) − 256·centre, −32768, 32767)
/// byte  = clamp(128 + round(level·gain/1024), 0, 255)
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    /// A value of 1 is 2 to this power in levels. It lies from −96 to 96.
    pub exponent: i8,
    /// The steps of a byte in 1,024 levels.
    pub gain: u8,
    /// The value that becomes level 0, in units of 256 levels.
    pub centre: i16,
}

impl Channel {
    /// The scaling and the fence for training values from `low` to `high`. The bytes span about
    /// `spread` on each side of `centre`, and the fence lies twice as far out as the training
    /// values. A channel that never varied gets no fence.
    pub fn fit(low: f32, high: f32, centre: f32, spread: f32) -> (Self, u8) {
        const MOST_LEVEL: f32 = 16_000.0;
        const MOST_CENTRE: f32 = 256.0 * 32_000.0;
        let reach = (high - centre).max(centre - low);
        let fits = |exponent| {
            libm::scalbnf(reach, exponent) <= MOST_LEVEL
                && libm::scalbnf(centre.abs(), exponent) <= MOST_CENTRE
        };
        let finest = if reach > 0.0 { MAX_EXPONENT } else { 0 };
        let exponent = (-MAX_EXPONENT..=finest).rev().find(|&exponent| fits(exponent));
        let exponent = exponent.unwrap_or(-MAX_EXPONENT);
        let levels = |value| libm::scalbnf(value, exponent);
        let channel = Self {
            exponent: exponent as i8,
            gain: (libm::roundf(128.0 * 1024.0 / levels(spread)) as u8).max(1),
            centre: libm::roundf(levels(centre) / 256.0) as i16,
        };
        // One more step takes in the rounding of the centre.
        let fence = libm::ceilf(2.0 * levels(reach) / 256.0) + 1.0;
        (channel, if reach > 0.0 { fence as u8 } else { 0 })
    }

    /// The channel that a section's four bytes describe.
    #[inline(always)]
    pub const fn from_bytes([exponent, gain, low, high]: [u8; 4]) -> Self {
        Self { exponent: exponent as i8, gain, centre: i16::from_le_bytes([low, high]) }
    }

    /// Those four bytes.
    pub const fn to_bytes(self) -> [u8; 4] {
        let [low, high] = self.centre.to_le_bytes();
        [self.exponent as u8, self.gain, low, high]
    }

    /// The byte that the filters see for a value. It is 0 if the exponent is out of range.
    #[inline]
    pub fn byte_of(self, value: f32) -> u8 {
        self.scaler(0, 1.0)
            .map_or(0, |scaler| scaler.byte(Scaler::saturated(scaler.of_float(value))))
    }

    #[inline(always)]
    pub(super) fn scaler(self, fence: u8, scale: f32) -> Option<Scaler> {
        Scaler::new(self.exponent, self.gain, self.centre, fence, scale)
    }
}
