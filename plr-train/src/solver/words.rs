//! Packs each unit's scale and bias into the device's word, and proves that no sum overflows.

use crate::base::error::Error;

/// One unit, as `level = scale/2^shift · Σ (code − top/2) · byte + bias`.
pub(crate) struct Unit {
    pub codes: Vec<u8>,
    pub scale: u8,
    pub bias: f64,
}

/// The largest shift at which each of `slopes` is still a byte.
pub(crate) fn scale_shift(slopes: impl Iterator<Item = f64>) -> u32 {
    (255.0 / slopes.fold(0.0, f64::max)).log2().floor().clamp(0.0, 36.0) as u32
}

/// The part of `shift` that must come before scaling, and the units' words.
pub(crate) fn words(units: &[Unit], top: u8, shift: u32) -> Result<(u32, Vec<i32>), Error> {
    (0..=shift.min(31))
        .filter(|sum_shift| shift - sum_shift < 32)
        .find_map(|sum_shift| {
            let words = units.iter().map(|unit| unit.word(top, sum_shift, shift - sum_shift));
            Some((sum_shift, words.collect::<Option<Vec<_>>>()?))
        })
        .ok_or(Error::Overflow)
}

impl Unit {
    /// The unit's word, if no input at all can overflow its scaled sum.
    fn word(&self, top: u8, sum_shift: u32, scale_shift: u32) -> Option<i32> {
        let scale = i64::from(self.scale);
        let bias = self.bias * 2_f64.powi(scale_shift as i32);
        let word = i32::try_from(
            ((bias - scale as f64) / 256.0).round() as i128 * 256 + i128::from(scale),
        )
        .ok()?;
        let doubled_levels = || self.codes.iter().map(|&code| 2 * i64::from(code) - i64::from(top));
        let lowest = doubled_levels().map(|level| level.min(0)).sum::<i64>() * 255 / 2 - 1;
        let highest = doubled_levels().map(|level| level.max(0)).sum::<i64>() * 255 / 2 + 1;
        let fits = |sum: i64| i32::try_from((sum >> sum_shift) * scale + i64::from(word)).is_ok();
        (bias.is_finite() && fits(lowest) && fits(highest)).then_some(word)
    }
}
