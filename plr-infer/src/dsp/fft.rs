//! A complex FFT in 32-bit integers, which needs no long multiplication and never rescales.
//!
//! No value in it exceeds the sum of the inputs' magnitudes. While that sum is below 2^[`RANGE`],
//! a product with a twiddle factor therefore fits 32 bits.

use crate::arch::hints::keep_rolled;

/// A real and an imaginary part.
pub(super) type Complex = [i32; 2];

/// The bits that the sum of the inputs' magnitudes may have.
pub(super) const RANGE: u32 = 19;
const TWIDDLE_BITS: u32 = 31 - RANGE;

/// The cosine and the sine of `part / whole` of a turn, times 2^`bits`. It is for const tables.
pub(super) const fn turn(part: usize, whole: usize, bits: u32) -> [i16; 2] {
    let angle = core::f64::consts::TAU * part as f64 / whole as f64;
    let mut sums = [0.0; 2];
    let mut term = (1 << bits) as f64;
    let mut power = 0;
    while power < 32 {
        sums[power % 2] += if power % 4 < 2 { term } else { -term };
        power += 1;
        term *= angle / power as f64;
    }
    [(sums[0] + 0.5_f64.copysign(sums[0])) as i16, (sums[1] + 0.5_f64.copysign(sums[1])) as i16]
}

/// `value` turned clockwise by the angle of `twiddle`, and scaled by its size.
#[inline(always)]
pub(super) fn turned([re, im]: Complex, twiddle: [i16; 2]) -> Complex {
    let (cos, sin) = (i32::from(twiddle[0]), i32::from(twiddle[1]));
    [re * cos + im * sin, im * cos - re * sin]
}

/// Transforms 64 or 128 values that lie in bit-reversed order, after a right shift of each.
#[inline(always)]
pub(super) fn transform(values: &mut [Complex], shift: u32) {
    let shifted = |[re, im]: Complex| [re.wrapping_shr(shift), im.wrapping_shr(shift)];
    if values.len() == 64 {
        for group in values.as_chunks_mut::<4>().0 {
            let [a, b, c, d] = *group;
            *group = butterfly(shifted(a), shifted(b), shifted(c), shifted(d));
            keep_rolled();
        }
        join::<4>(values);
        join::<16>(values);
    } else {
        for [a, b] in values.as_chunks_mut::<2>().0 {
            (*a, *b) = sum_and_difference(shifted(*a), shifted(*b));
            keep_rolled();
        }
        join::<2>(values);
        join::<8>(values);
        join::<32>(values);
    }
}

/// Joins each four neighbouring transforms of `LENGTH` values into one.
#[inline(never)]
fn join<const LENGTH: usize>(values: &mut [Complex]) {
    let twiddles = const { &twiddles::<LENGTH>() };
    let by = |value, twiddle| {
        let [re, im] = turned(value, twiddle);
        [re >> TWIDDLE_BITS, im >> TWIDDLE_BITS]
    };
    for [a, b, c, d] in values.as_chunks_mut::<LENGTH>().0.as_chunks_mut::<4>().0 {
        // The first twiddle factors are 1. Short transforms gain enough to pay for a second copy.
        let plain = usize::from(LENGTH <= 4);
        for at in 0..plain {
            [a[at], b[at], c[at], d[at]] = butterfly(a[at], b[at], c[at], d[at]);
        }
        for at in plain..LENGTH {
            let [once, twice, thrice] = twiddles[at];
            [a[at], b[at], c[at], d[at]] =
                butterfly(a[at], by(b[at], twice), by(c[at], once), by(d[at], thrice));
            keep_rolled();
        }
    }
}

const fn twiddles<const LENGTH: usize>() -> [[[i16; 2]; 3]; LENGTH] {
    let mut table = [[[0; 2]; 3]; LENGTH];
    let mut at = 0;
    while at < 3 * LENGTH {
        table[at / 3][at % 3] = turn(at / 3 * (at % 3 + 1), 4 * LENGTH, TWIDDLE_BITS);
        at += 1;
    }
    table
}

/// The transform of four values that lie in bit-reversed order.
#[inline(always)]
fn butterfly(a: Complex, b: Complex, c: Complex, d: Complex) -> [Complex; 4] {
    let (even_sum, even_difference) = sum_and_difference(a, b);
    let (odd_sum, [re, im]) = sum_and_difference(c, d);
    let (first, third) = sum_and_difference(even_sum, odd_sum);
    let (second, fourth) = sum_and_difference(even_difference, [im, -re]);
    [first, second, third, fourth]
}

#[inline(always)]
pub(super) fn sum_and_difference(a: Complex, b: Complex) -> (Complex, Complex) {
    ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]])
}
