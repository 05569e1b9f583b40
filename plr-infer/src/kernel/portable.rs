//! The reference kernel. It runs on any processor, and reads every order at any alignment.

use nalgebra::DVectorView;

use super::layers::{Layers, words};
use crate::assembly::keep_rolled;
use crate::format::Order;

pub(super) fn scores(layers: &Layers<'_>, features: &[u8], scores: &mut [i32]) {
    for (score, intercept) in scores.iter_mut().zip(words(layers.intercepts)) {
        *score = intercept;
    }
    for (unit, hidden) in hidden_values(layers, features).enumerate() {
        for (output, score) in scores.iter_mut().enumerate() {
            let entry = i32::from(layers.classifier_entry(unit, output));
            *score = score.wrapping_add(entry * i32::from(hidden));
            keep_rolled();
        }
    }
}

#[inline(always)]
pub(super) fn hidden_values(layers: &Layers<'_>, features: &[u8]) -> impl Iterator<Item = u8> {
    let offset = layers.code_offset(super::total(features));
    words(layers.units).enumerate().map(
        #[inline(always)]
        move |(unit, word)| {
            layers.activate(project(layers, unit, features).wrapping_sub(offset), word)
        },
    )
}

#[inline(always)]
pub(super) fn fill_hidden(layers: &Layers<'_>, features: &[u8], out: &mut [u8]) {
    let offset = layers.code_offset(super::total(features));
    for (unit, (word, out)) in words(layers.units).zip(out).enumerate() {
        *out = layers.activate(project(layers, unit, features).wrapping_sub(offset), word);
    }
}

/// The dot product of a unit's codes with the features.
#[inline(always)]
fn project(layers: &Layers<'_>, unit: usize, features: &[u8]) -> i32 {
    match (whole_row(layers, unit), layers.bits) {
        (Some(row), 8) => dot_bytes(row, features),
        (Some(row), 4) => dot_packed::<2>(row, features),
        (Some(row), _) => dot_packed::<4>(row, features),
        (None, _) => dot_scattered(layers, unit, features),
    }
}

fn dot_scattered(layers: &Layers<'_>, unit: usize, features: &[u8]) -> i32 {
    let row = layers.order.row(layers, unit);
    features.iter().enumerate().fold(0, |sum: i32, (feature, &x)| {
        keep_rolled();
        sum.wrapping_add(i32::from(layers.code_in(&row, feature)) * i32::from(x))
    })
}

/// A unit's codes, if they lie side by side in whole bytes.
#[inline(always)]
fn whole_row<'a>(layers: &Layers<'a>, unit: usize) -> Option<&'a [u8]> {
    let bits = layers.features * layers.bits;
    if layers.order != Order::Rows || !bits.is_multiple_of(8) {
        return None;
    }
    layers.weights.get(unit * (bits / 8)..)?.get(..bits / 8)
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
