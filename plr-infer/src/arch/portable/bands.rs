//! Sums of powers over bands of bins, and over frames.
//!
//! A sum over frames has up to 55 bits. It is kept as two words that need no carry between them: the
//! sum's low 32 bits, and the sum of each term's bits from [`HIGH_SHIFT`] on. What that leaves out is
//! below 2³² for up to 255 terms, so the low word restores it. A slot holds the low words of all
//! bands, and then the high ones.

use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::portable::log::{log2, log2_wide};

pub(in crate::arch) const HIGH_SHIFT: u32 = 24;
/// The steps of a triangle's byte in which its power doubles. A step is very nearly half a decibel.
pub const STEPS_TO_DOUBLE: i32 = 6;
/// The bits after the point in a triangle's weights.
pub(in crate::arch) const WEIGHT_BITS: i32 = 10;
/// The slope of a triangle's side, by its width in bins.
const SLOPES: &[u16; 129] = &{
    let mut slopes = [0; _];
    let mut width = 1;
    while width < slopes.len() {
        slopes[width] = (1 << WEIGHT_BITS) / width as u16;
        width += 1;
    }
    slopes
};

/// Adds each band's power times 2^`shift` to a slot. The shift lies between −32 and [`HIGH_SHIFT`].
#[inline(always)]
pub(crate) fn add_powers(powers: &[u32], shift: i32, slot: &mut [u32]) {
    let (lows, highs) = slot.split_at_mut(slot.len() / 2);
    let band_bins = powers.len().wrapping_shr(lows.len().trailing_zeros());
    let (left, right) = (shift.max(0) as u32 % 32, shift.wrapping_neg().max(0) as u32 % 32);
    let mut rest = powers;
    for (low, high) in lows.iter_mut().zip(highs) {
        let mut power = 0_u64;
        for &bin in rest.split_off(..band_bins).or_bug() {
            power += u64::from(bin);
            keep_rolled();
        }
        let power = power >> right << left;
        *low = low.wrapping_add(power as u32);
        *high += (power >> HIGH_SHIFT) as u32;
        keep_rolled();
    }
}

/// For each band, half of how far the logarithm of its sum over all `slots`, with `floor` added,
/// lies above that of `floor`.
#[inline(always)]
pub(crate) fn levels(slots: &[u32], floor: u32, levels: &mut [i32]) {
    let bands = levels.len();
    let base = log2(floor) as i32;
    for (band, level) in opaque_slice(levels).iter_mut().enumerate() {
        let (mut low, mut high, mut at) = (floor, 0, band);
        while let (Some(lower), Some(higher)) = (slots.get(at), slots.get(at + bands)) {
            low = low.wrapping_add(*lower);
            high += higher;
            at += 2 * bands;
            keep_rolled();
        }
        high += low.wrapping_sub(high << HIGH_SHIFT) >> HIGH_SHIFT;
        // The logarithm reads only the nine highest bits.
        let (top, dropped) =
            if high >> (32 - HIGH_SHIFT) == 0 { (low, 0) } else { (high, HIGH_SHIFT) };
        *level = ((log2(top) + 256 * dropped) as i32 - base) >> 1;
        keep_rolled();
    }
}

/// What turns the logarithm of a triangle's weighted sum into that of half its power.
#[inline(always)]
pub(in crate::arch) fn offset(exponent: i32) -> i32 {
    256 * (exponent - WEIGHT_BITS - 1)
}

/// Writes a byte for the logarithm of half the power in each triangle.
#[inline(always)]
pub(crate) fn triangles(powers: &[u32], edges: &[u8], exponent: i32, bytes: &mut [u8]) {
    let mut bytes = bytes.iter_mut();
    let mut risen = None;
    for pair in edges.windows(2) {
        let powers = powers.get(pair[0].into()..pair[1].into()).or_bug();
        let [sum, falling] = running_sums(powers);
        let slope = u32::from(SLOPES.get(powers.len()).copied().or_bug());
        let falling = times(falling, slope);
        if let Some(risen) = risen
            && let Some(byte) = bytes.next()
        {
            let level = (log2_wide(risen + falling) as i32 + offset(exponent)) * STEPS_TO_DOUBLE;
            *byte = ((level + 128) >> 8).clamp(0, 255) as u8;
        }
        risen = Some(times(sum, slope * powers.len() as u32) - falling);
        keep_rolled();
    }
}

/// The sum, and the sum of the running sums, which weighs the powers by a falling line with no
/// multiplication. Inlined, it would lack registers on the M0.
#[inline(never)]
fn running_sums(powers: &[u32]) -> [u64; 2] {
    let (mut sum, mut falling) = (0, 0);
    for &power in powers {
        sum += u64::from(power);
        falling += sum;
        keep_rolled();
    }
    [sum, falling]
}

/// `value` times a `factor` below 2¹⁶, with no long multiplication, which is slow on the M0.
#[inline(always)]
fn times(value: u64, factor: u32) -> u64 {
    let (low, high) = (value as u32, (value >> 32) as u32);
    let ends = u64::from(high * factor) << 32 | u64::from((low & 0xFFFF) * factor);
    ends + (u64::from((low >> 16) * factor) << 16)
}
