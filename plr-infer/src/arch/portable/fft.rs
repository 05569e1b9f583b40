//! The butterflies of the FFT.

use crate::arch::hints::keep_rolled;

/// A real and an imaginary part.
pub(crate) type Complex = [i32; 2];
/// Four transforms that become one.
pub(crate) type Quarters<const LENGTH: usize> = [[Complex; LENGTH]; 4];
/// The twiddle factors of a butterfly's third, fourth and second value. Each has its cosine in the
/// low half of its word, and its sine in the high half.
pub(crate) type Twiddles = [i32; 3];

/// The bits after the point in a twiddle factor.
pub(crate) const TWIDDLE_BITS: u32 = 12;

/// Joins each four transforms into one.
#[inline(never)]
pub(crate) fn join<const LENGTH: usize>(
    groups: &mut [Quarters<LENGTH>],
    twiddles: &[Twiddles; LENGTH],
) {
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
