//! The few directions in which residuals vary most, in codes of four bits.

use faer::{Accum, Mat};
use plr_infer::format::novelty::{DIRECTION_BITS, DIRECTIONS};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::solver::linalg::{multiply, padded, padded_copy};
use crate::solver::rounding::nearest_code;

const ITERATIONS: usize = 12;
const TOP_CODE: u8 = (1 << DIRECTION_BITS) - 1;
/// A residual's byte saturates at this many standard deviations.
const REACH: f32 = 8.0;

/// One direction, as the device holds it.
pub(super) struct Direction {
    codes: Vec<u8>,
    /// The length of the codes, once they are centred on zero.
    length: f32,
    /// The mean square of the residuals along it.
    pub variance: f32,
}

/// The `count` leading principal directions of `residuals`, which has a column for each sample.
pub(super) fn principal(residuals: &Mat<f32>, count: usize) -> Vec<Direction> {
    let (features, samples) = residuals.shape();
    let clamped = Mat::from_fn(features, samples, |i, j| residuals[(i, j)].clamp(-REACH, REACH));
    let clamped = padded_copy(clamped.as_ref());
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let start = Mat::from_fn(features, count, |_, _| rng.random_range(-1.0..1.0));
    let (mut basis, mut along) = (padded_copy(start.as_ref()), padded(samples, count));
    for _ in 0..ITERATIONS {
        multiply(along.as_mut(), Accum::Replace, clamped.transpose(), basis.as_ref(), 1.0);
        multiply(basis.as_mut(), Accum::Replace, clamped.as_ref(), along.as_ref(), 1.0);
        (0..count).for_each(|column| orthonormalize(&mut basis, column));
    }
    // Each is rounded before the next is made orthogonal to it, so that none counts a part twice.
    let round = |column: usize| {
        orthonormalize(&mut basis, column);
        let codes = nearest_codes(basis.col_as_slice(column));
        let length = norm(&centred(&codes));
        let rounded = basis.col_as_slice_mut(column).iter_mut().zip(centred(&codes));
        rounded.for_each(|(entry, level)| *entry = level / length);
        (codes, length)
    };
    let rounded: Vec<_> = (0..count).map(round).collect();
    multiply(along.as_mut(), Accum::Replace, clamped.transpose(), basis.as_ref(), 1.0);
    let direction = |(column, (codes, length))| {
        let variance = norm(along.col_as_slice(column)).powi(2) / samples as f32;
        Direction { codes, length, variance }
    };
    rounded.into_iter().enumerate().map(direction).collect()
}

/// A set of directions as the file holds it. `rest` is the variance along any other direction.
pub(super) fn to_bytes(directions: &[Direction], features: usize, rest: f32) -> Vec<u8> {
    let (mut words, mut all_codes) = (Vec::new(), Vec::new());
    for at in 0..DIRECTIONS {
        let direction = directions.get(at);
        let mut codes = direction.map_or(Vec::new(), |direction| direction.codes.clone());
        codes.resize(features.next_multiple_of(4), TOP_CODE / 2);
        let gain = direction.map_or(0.0, |direction| {
            (1.0 - rest / direction.variance.max(rest)).sqrt() * 65_536.0 / direction.length
        });
        let total: f32 = centred(&codes).iter().sum();
        words.extend((gain as u16).to_le_bytes());
        words.extend(((2.0 * total) as i16).to_le_bytes());
        all_codes.extend(codes);
    }
    words.extend(all_codes.chunks(2).map(|pair| pair[0] | pair[1] << DIRECTION_BITS));
    words
}

/// Takes the earlier columns, which are orthonormal, out of this one, and gives it length 1.
fn orthonormalize(basis: &mut Mat<f32>, column: usize) {
    let mut vector = basis.col_as_slice(column).to_vec();
    let before = norm(&vector);
    for earlier in (0..column).map(|earlier| basis.col_as_slice(earlier)) {
        let share = dot(&vector, earlier);
        vector.iter_mut().zip(earlier).for_each(|(entry, other)| *entry -= share * other);
    }
    // What is left of a column that lay among the others is rounding error.
    let length = norm(&vector);
    let factor = if length > 1e-4 * before { 1.0 / length } else { 0.0 };
    let entries = basis.col_as_slice_mut(column).iter_mut().zip(vector);
    entries.for_each(|(entry, value)| *entry = value * factor);
}

/// The codes that point most nearly along `vector`.
fn nearest_codes(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most));
    let candidate = |stretch: u8| {
        let factor = (5.0 + f32::from(stretch) / 2.0) / largest;
        let code = |value: &f32| nearest_code(value * factor, TOP_CODE.into()) as u8;
        let codes: Vec<u8> = vector.iter().map(code).collect();
        let levels = centred(&codes);
        (dot(&levels, vector) / norm(&levels), codes)
    };
    (0..24).map(candidate).max_by(|a, b| a.0.total_cmp(&b.0)).expect("some stretches").1
}

fn centred(codes: &[u8]) -> Vec<f32> {
    codes.iter().map(|&code| f32::from(code) - f32::from(TOP_CODE) / 2.0).collect()
}

fn dot(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn norm(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt()
}
