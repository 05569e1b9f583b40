//! Logarithms of integers.

/// The base-2 logarithm in 256ths, within 4 of them. That of 0 is 0.
#[inline(always)]
pub(crate) const fn log2(value: u32) -> u32 {
    let zeros = (value | 1).leading_zeros();
    let fraction = (value << zeros >> 23) & 255;
    // Between two powers of two, a parabola is within 0.008 of the logarithm.
    let bulge = (fraction * (256 - fraction) * 89 + (1 << 15)) >> 16;
    ((31 - zeros) << 8) + fraction + bulge
}

/// [`log2`] for a value below 2⁴⁸.
#[inline(always)]
pub(crate) const fn log2_wide(value: u64) -> u32 {
    let (top, dropped) = if value >> 32 == 0 { (value, 0) } else { (value >> 16, 16) };
    log2(top as u32) + (dropped << 8)
}

#[cfg(test)]
mod tests {
    use super::log2_wide;

    #[test]
    fn the_logarithm_is_close_and_never_falls() {
        let (mut value, mut before) = (1_u64, 0);
        while value < 1 << 48 {
            let found = log2_wide(value);
            assert!((f64::from(found) - 256.0 * libm::log2(value as f64)).abs() < 4.0, "{value}");
            assert!(found >= before, "{value}");
            before = found;
            value += 1 + value / 700;
        }
        assert_eq!(log2_wide(0), 0);
    }
}
