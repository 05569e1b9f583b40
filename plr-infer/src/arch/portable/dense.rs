//! The reference kernel. It runs on any processor, and reads every order at any alignment.

use nalgebra::DVectorView;

use crate::arch::bugs::holds;
use crate::arch::hints::keep_rolled;
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::{GROUP_UNITS, Order};

/// Fills `scores`, one for each output, from `features`, whose sum is `total`.
#[inline(always)]
pub(crate) fn scores(
    dense: &Dense<'_>,
    classifier: &Classifier<'_>,
    features: &[u8],
    total: u32,
    scores: &mut [i32],
) {
    holds(scores.len() == classifier.outputs);
    for (output, score) in scores.iter_mut().enumerate() {
        *score = classifier.intercept(output);
        keep_rolled();
    }
    for unit in 0..dense.shape.units {
        let hidden = i32::from(unit_value(dense, unit, features, total));
        for (output, score) in scores.iter_mut().enumerate() {
            *score = score.wrapping_add(i32::from(classifier.entry(unit, output)) * hidden);
            keep_rolled();
        }
    }
}

/// The value of one unit for `features`, whose sum is `total`.
#[inline(always)]
pub(crate) fn unit_value(dense: &Dense<'_>, unit: usize, features: &[u8], total: u32) -> u8 {
    holds(features.len() == dense.shape.features);
    let sum = dot(dense, unit, features).wrapping_sub(dense.code_offset(total));
    dense.activate(sum, dense.word(unit))
}

/// Σ code·x for each of eight units.
#[inline(always)]
pub(crate) fn group_sums(dense: &Dense<'_>, features: &[u8]) -> [i32; GROUP_UNITS] {
    let mut sums = [0; GROUP_UNITS];
    for (unit, sum) in sums.iter_mut().enumerate() {
        *sum = dot(dense, unit, features);
        keep_rolled();
    }
    sums
}

/// The dot product of a unit's codes with the features.
#[inline(always)]
fn dot(dense: &Dense<'_>, unit: usize, features: &[u8]) -> i32 {
    match (whole_row(dense, unit), dense.shape.bits) {
        (Some(row), 8) => dot_bytes(row, features),
        (Some(row), 4) => dot_packed::<2>(row, features),
        (Some(row), _) => dot_packed::<4>(row, features),
        (None, _) => dot_scattered(dense, unit, features),
    }
}

fn dot_scattered(dense: &Dense<'_>, unit: usize, features: &[u8]) -> i32 {
    let places = dense.order.places(&dense.shape, unit);
    features.iter().enumerate().fold(0, |sum: i32, (feature, &x)| {
        keep_rolled();
        sum.wrapping_add(i32::from(dense.code(&places, feature)) * i32::from(x))
    })
}

/// A unit's codes, if they lie side by side in whole bytes.
#[inline(always)]
fn whole_row<'a>(dense: &Dense<'a>, unit: usize) -> Option<&'a [u8]> {
    let bits = dense.shape.features * dense.shape.bits;
    if dense.order != Order::Rows || !bits.is_multiple_of(8) {
        return None;
    }
    dense.weights.get(unit * (bits / 8)..)?.get(..bits / 8)
}

#[inline(always)]
fn dot_bytes(codes: &[u8], features: &[u8]) -> i32 {
    let length = codes.len().min(features.len());
    let codes = DVectorView::from_slice(&codes[..length], length);
    let features = DVectorView::from_slice(&features[..length], length);
    // `dot` would multiply in u8, and a cast would copy the row to the stack.
    codes.zip_fold(&features, 0, |sum: i32, u, x| {
        keep_rolled();
        sum.wrapping_add(i32::from(u) * i32::from(x))
    })
}

#[inline(always)]
fn dot_packed<const PER_BYTE: usize>(codes: &[u8], features: &[u8]) -> i32 {
    let bits = 8 / PER_BYTE;
    let mut sum = 0_i32;
    for (&byte, group) in codes.iter().zip(features.as_chunks::<PER_BYTE>().0) {
        for (place, &x) in group.iter().enumerate() {
            let code = (byte >> (place * bits)) & (u8::MAX >> (8 - bits));
            sum = sum.wrapping_add(i32::from(code) * i32::from(x));
        }
        keep_rolled();
    }
    sum
}
