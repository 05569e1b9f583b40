//! The logarithm of the summaries.

/// 256·log₂(`value`), within 2. It counts 0 as 1.
#[inline(never)]
pub(super) fn log2(value: u32) -> i32 {
    let whole = (value | 1).ilog2();
    let fraction = ((value << (31 - whole)) >> 21) & 1023;
    let bulge = (fraction * (1024 - fraction) * 355) >> 20;
    (256 * whole + ((fraction + bulge + 2) >> 2)) as i32
}
