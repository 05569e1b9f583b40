//! The dense kernel. Units are taken a block at a time, so the stack does not grow with their number.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{Uncleared, keep_rolled, opaque, opaque_slice};
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::{BLOCK_UNITS, GROUP_UNITS};
use crate::arch::riscv::tiles::{self, ORDER};

/// The sum of all `bytes`.
#[inline(never)]
pub(super) fn total(bytes: &[u8]) -> u32 {
    let (eights, rest) = bytes.as_chunks::<8>();
    let mut total = 0;
    for eight in eights {
        let [a, b, c, d, e, f, g, h] = eight.map(u32::from);
        total += a + b + c + d + e + f + g + h;
        keep_rolled();
    }
    for &byte in rest {
        total += u32::from(byte);
        keep_rolled();
    }
    total
}

/// Fills `scores`. The tables must be aligned, and in [`ORDER`].
#[inline(always)]
pub(super) fn scores<const BITS: usize>(
    dense: &Dense<'_>,
    classifier: &Classifier<'_>,
    features: &[u8],
    scores: &mut [i32],
) {
    holds(classifier.order == ORDER && scores.len() == classifier.outputs);
    let scores = opaque_slice(scores);
    for (output, score) in scores.iter_mut().enumerate() {
        *score = classifier.intercept(output);
        keep_rolled();
    }
    let mut entries = classifier.entries;
    project_blocks::<BITS>(dense, features, |hidden| {
        for score in scores.iter_mut() {
            let (own, later) = entries.split_at_checked(hidden.len()).or_bug();
            *score = score.wrapping_add(dot(own, hidden));
            entries = later;
            keep_rolled();
        }
    });
}

/// Σ entry·value, where entries are signed.
#[inline(always)]
fn dot(entries: &[u8], hidden: &[u32]) -> i32 {
    let product = |entry: u8, value: u32| i32::from(entry as i8).wrapping_mul(value as i32);
    let (entries, last_entries) = entries.as_chunks::<4>();
    let (hidden, last_hidden) = hidden.as_chunks::<4>();
    let mut sum = 0;
    for (&[a, b, c, d], &[w, x, y, z]) in entries.iter().zip(hidden) {
        sum += product(a, w) + product(b, x) + product(c, y) + product(d, z);
        keep_rolled();
    }
    for (&entry, &value) in last_entries.iter().zip(last_hidden) {
        sum += product(entry, value);
        keep_rolled();
    }
    sum
}

/// Computes f(Wx + b), and calls `take` with the values of each block.
#[inline(always)]
pub(super) fn project_blocks<const BITS: usize>(
    dense: &Dense<'_>,
    features: &[u8],
    mut take: impl FnMut(&[u32]),
) {
    let shape = &dense.shape;
    holds(dense.order == ORDER && shape.bits == BITS && features.len() == shape.features);
    let tiled = dense.weights.get(..ORDER.tiled_bits(shape) / 8).or_bug();
    let mut codes = Codes::<BITS> {
        tiles: bytemuck::try_cast_slice(tiled).or_bug(),
        weights: dense.weights,
        rest: 8 * tiled.len(),
    };
    let offset = dense.code_offset(total(features));
    let mut block = Uncleared::<BLOCK_UNITS>::new();
    let words: &[i32] = bytemuck::try_cast_slice(dense.words).or_bug();
    for words in words.get(..opaque(shape.units)).or_bug().chunks(BLOCK_UNITS) {
        let sums = block.words().get_mut(..words.len()).or_bug();
        let (groups, last) = sums.as_chunks_mut::<GROUP_UNITS>();
        for group in groups {
            codes.group(features, group);
            keep_rolled();
        }
        let last = codes.small_group::<4>(shape.units, features, last);
        let last = codes.small_group::<2>(shape.units, features, last);
        codes.small_group::<1>(shape.units, features, last);
        for (sum, &word) in sums.iter_mut().zip(words) {
            *sum = dense.activate((*sum as i32).wrapping_sub(offset), word).into();
            keep_rolled();
        }
        take(sums);
        keep_rolled();
    }
}

/// How far W has been read.
struct Codes<'a, const BITS: usize> {
    /// The tiles of the groups that are still to come.
    tiles: &'a [u32],
    weights: &'a [u8],
    /// The next of the codes that lie side by side after all tiles, in bits from W's start.
    rest: usize,
}

impl<const BITS: usize> Codes<'_, BITS> {
    /// Writes the sums of the next group.
    #[inline(always)]
    fn group<const UNITS: usize>(&mut self, features: &[u8], sums: &mut [u32; UNITS]) {
        let count = ORDER.tiled_features(features.len(), BITS, UNITS);
        let (tiled, untiled) = features.split_at_checked(count).or_bug();
        let (own, later) = self.tiles.split_at_checked(count * UNITS * BITS / 32).or_bug();
        self.tiles = later;
        *sums = [0; UNITS];
        tiles::add::<BITS, UNITS>(own, tiled, sums);
        if !untiled.is_empty() {
            self.add_rest(untiled, sums);
        }
    }

    /// Takes the group of `UNITS`, if the model's `units` end with one and `sums` is the last
    /// block's. It returns the sums after that group.
    #[inline(always)]
    fn small_group<'s, const UNITS: usize>(
        &mut self,
        units: usize,
        features: &[u8],
        sums: &'s mut [u32],
    ) -> &'s mut [u32] {
        if units & UNITS == 0 {
            return sums;
        }
        let Some((group, later)) = sums.split_first_chunk_mut::<UNITS>() else { return &mut [] };
        self.group(features, group);
        later
    }

    /// Adds the few features that fill no tile.
    #[inline(never)]
    fn add_rest(&mut self, features: &[u8], sums: &mut [u32]) {
        for sum in opaque_slice(sums) {
            for &x in features {
                let byte = self.weights.get(self.rest / 8).copied().or_bug();
                let code = (byte >> (self.rest % 8)) & (u8::MAX >> (8 - BITS));
                *sum = sum.wrapping_add(u32::from(code) * u32::from(x));
                self.rest += BITS;
                keep_rolled();
            }
        }
    }
}
