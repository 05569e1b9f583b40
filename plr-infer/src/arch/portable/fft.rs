//! A complex FFT in 32-bit integers, which needs no long multiplication and never rescales.
//!
//! No value in it exceeds the sum of the inputs' magnitudes. While that sum is below 2^[`RANGE`],
//! a product with a twiddle factor therefore fits 32 bits.

use crate::arch::hints::{keep_order, keep_rolled};

/// A real and an imaginary part.
pub(crate) type Complex = [i32; 2];
/// Four transforms that become one.
pub(crate) type Quarters<const LENGTH: usize> = [[Complex; LENGTH]; 4];
/// The twiddle factors of a butterfly's third, fourth and second value. Each has its cosine in the
/// low half of its word, and its sine in the high half.
pub(in crate::arch) type Twiddles = [i32; 3];

/// The bits after the point in a twiddle factor.
pub(crate) const TWIDDLE_BITS: u32 = 12;
/// The bits that the sum of the inputs' magnitudes may have.
pub(crate) const RANGE: u32 = 31 - TWIDDLE_BITS;

/// The cosine and the sine of `part / whole` of a turn, times 2^`bits`. It is for const tables.
pub(crate) const fn turn(part: usize, whole: usize, bits: u32) -> [i16; 2] {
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

/// The cosine and the sine for butterfly `at` of a join: `which` is 0 for its third value, 1 for its
/// fourth, and 2 for its second.
pub(in crate::arch) const fn twiddle(length: usize, at: usize, which: usize) -> [i16; 2] {
    turn(at * [1, 3, 2][which], 4 * length, TWIDDLE_BITS)
}

pub(in crate::arch) const fn twiddles<const LENGTH: usize>() -> [Twiddles; LENGTH] {
    let mut table = [[0; 3]; LENGTH];
    let mut at = 0;
    while at < 3 * LENGTH {
        let [cos, sin] = twiddle(LENGTH, at / 3, at % 3);
        table[at / 3][at % 3] = (sin as i32) << 16 | cos as u16 as i32;
        at += 1;
    }
    table
}

/// Turns 64 or 128 values in bit-reversed order, whose neighbours have been joined in pairs, into
/// 16 transforms. Each value is first shifted right.
#[inline(always)]
pub(in crate::arch) fn shift_and_join(values: &mut [Complex], shift: u32) {
    let shifted = |[re, im]: Complex| [re.wrapping_shr(shift), im.wrapping_shr(shift)];
    let quarter_turned = |[re, im]: Complex| [im, -re];
    let is_short = values.len() == 64;
    let pairs = values.as_chunks_mut::<2>().0;
    if is_short {
        for [a, b] in pairs.as_chunks_mut().0 {
            (a[0], b[0]) = sum_and_difference(shifted(a[0]), shifted(b[0]));
            (a[1], b[1]) = sum_and_difference(shifted(a[1]), quarter_turned(shifted(b[1])));
            keep_rolled();
        }
        return;
    }
    let root_half = i32::from(const { turn(1, 8, TWIDDLE_BITS)[0] });
    let eighth_turned =
        |[re, im]: Complex| rescaled([(re + im) * root_half, (im - re) * root_half]);
    for [a, b, c, d] in pairs.as_chunks_mut().0 {
        [a[0], b[0], c[0], d[0]] =
            butterfly(shifted(a[0]), shifted(b[0]), shifted(c[0]), shifted(d[0]));
        keep_order();
        let third = eighth_turned(shifted(c[1]));
        let fourth = quarter_turned(eighth_turned(shifted(d[1])));
        [a[1], b[1], c[1], d[1]] =
            butterfly(shifted(a[1]), quarter_turned(shifted(b[1])), third, fourth);
        keep_rolled();
    }
}

/// Joins each four transforms into one.
#[inline(never)]
pub(crate) fn join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
    let twiddles = const { &twiddles::<LENGTH>() };
    let by = |value, word: i32| rescaled(turned(value, [word as i16, (word >> 16) as i16]));
    for [a, b, c, d] in groups {
        for (at, &[third, fourth, second]) in twiddles.iter().enumerate() {
            [a[at], b[at], c[at], d[at]] =
                butterfly(a[at], by(b[at], second), by(c[at], third), by(d[at], fourth));
            keep_rolled();
        }
    }
}

/// `value` turned clockwise by the angle of `twiddle`, and scaled by its size.
#[inline(always)]
pub(crate) fn turned([re, im]: Complex, twiddle: [i16; 2]) -> Complex {
    let (cos, sin) = (i32::from(twiddle[0]), i32::from(twiddle[1]));
    [re * cos + im * sin, im * cos - re * sin]
}

/// A product with a twiddle factor, back at the scale of the values.
#[inline(always)]
pub(crate) fn rescaled([re, im]: Complex) -> Complex {
    [re >> TWIDDLE_BITS, im >> TWIDDLE_BITS]
}

/// The transform of four values that lie in bit-reversed order.
#[inline(always)]
pub(crate) fn butterfly(a: Complex, b: Complex, c: Complex, d: Complex) -> [Complex; 4] {
    let (even_sum, even_difference) = sum_and_difference(a, b);
    let (odd_sum, [re, im]) = sum_and_difference(c, d);
    let (first, third) = sum_and_difference(even_sum, odd_sum);
    let (second, fourth) = sum_and_difference(even_difference, [im, -re]);
    [first, second, third, fourth]
}

#[inline(always)]
pub(crate) fn sum_and_difference(a: Complex, b: Complex) -> (Complex, Complex) {
    ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]])
}
