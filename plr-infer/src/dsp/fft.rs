//! A complex FFT in 32-bit integers, which needs no long multiplication and never rescales.
//!
//! No value in it exceeds the sum of the inputs' magnitudes. While that sum is below 2^[`RANGE`],
//! a product with a twiddle factor therefore fits 32 bits.

use crate::arch::Native;
use crate::arch::hints::{keep_order, keep_rolled};
use crate::arch::loops::Loops;
use crate::arch::portable::fft::{
    Complex, TWIDDLE_BITS, Twiddles, butterfly, rescaled, sum_and_difference,
};

/// The bits that the sum of the inputs' magnitudes may have.
pub(super) const RANGE: u32 = 31 - TWIDDLE_BITS;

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

/// Finishes the transform of 64 or 128 values in bit-reversed order, whose neighbours have been
/// joined in pairs. Each is first shifted right.
#[inline(always)]
pub(super) fn transform(values: &mut [Complex], shift: u32) {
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
        join::<4>(values);
        join::<16>(values);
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
    join::<8>(values);
    join::<32>(values);
}

/// Joins each four neighbouring transforms of `LENGTH` values into one.
#[inline(always)]
fn join<const LENGTH: usize>(values: &mut [Complex]) {
    let groups = values.as_chunks_mut::<LENGTH>().0.as_chunks_mut().0;
    Native::fft_join(groups, const { &twiddles::<LENGTH>() });
}

const fn twiddles<const LENGTH: usize>() -> [Twiddles; LENGTH] {
    let mut table = [[0; 3]; LENGTH];
    let mut at = 0;
    while at < 3 * LENGTH {
        let [cos, sin] = turn(at / 3 * [1, 3, 2][at % 3], 4 * LENGTH, TWIDDLE_BITS);
        table[at / 3][at % 3] = (sin as i32) << 16 | cos as u16 as i32;
        at += 1;
    }
    table
}
