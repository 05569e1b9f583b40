//! Finds the few faulty samples among normal ones.

use rayon::prelude::*;

use super::features::{Features, Fold};
use crate::base::statistics::quantile;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::train::novelty::mixture::Mixture;
use crate::train::novelty::tables::Tables;

/// At most this share of the samples may be faulty. More that lie together are a mode.
const DOUBTED: f64 = 0.06;
const MOST_MODES: usize = 8;
const MOST_ROWS: usize = 3000;
/// A sample is faulty if its level lies this many spreads above the median, or above a gap of
/// [`GAP`] spreads. A spread reaches from the median to the ninth decile.
const FAR: f64 = 6.0;
const GAP: f64 = 2.0;
/// The least spread, as a level: a twelfth of a doubling.
const LEAST_SPREAD: f64 = 20.0;

/// A mixture that faults can neither pull at nor have a mode of their own in.
fn robust(rows: &[&[u8]], seed: u64) -> Tables {
    let modes = (rows.len() / 100).clamp(2, MOST_MODES);
    Mixture { modes, has_directions: true, doubted: DOUBTED, seed }.fit(&thinned(rows, MOST_ROWS))
}

/// `data`, with each sample's nearest mode as its class.
pub(super) fn by_mode(data: &Dataset, features: &Features, seed: u64) -> Dataset {
    let rows = features.rows(&features.samples);
    let tables = robust(&rows, seed);
    let modes = tables.nearest(&rows).into_iter().map(|(mode, _)| mode).collect();
    data.relabelled(modes, (1..=tables.modes()).map(|mode| format!("mode {mode}")).collect())
}

/// The held-out samples that lie far from their fold's mixture, sorted.
pub(super) fn find(features: &Features, folds: &[Fold], seed: u64) -> Vec<usize> {
    let judge = |(rest, held_out): &Fold| {
        let nearest = robust(&features.rows(rest), seed).nearest(&features.rows(held_out));
        nearest
            .into_iter()
            .map(|(_, level)| level)
            .zip(held_out.iter().copied())
            .collect::<Vec<_>>()
    };
    let mut levels: Vec<(i32, usize)> = folds.par_iter().flat_map_iter(judge).collect();
    if levels.is_empty() {
        return Vec::new();
    }
    levels.sort_unstable();
    let at = |share| quantile(levels.iter().map(|own| own.0.into()), share);
    let (median, spread) = (at(0.5), (at(0.9) - at(0.5)).max(LEAST_SPREAD));
    let is_faulty = |&place: &usize| {
        let [below, own] = [place - 1, place].map(|place| f64::from(levels[place].0));
        own > median + FAR * spread || own > below + GAP * spread
    };
    let first_doubted = levels.len() - (DOUBTED * levels.len() as f64) as usize;
    let first = (first_doubted..levels.len()).find(is_faulty).unwrap_or(levels.len());
    let mut faulty: Vec<usize> = levels[first..].iter().map(|own| own.1).collect();
    faulty.sort_unstable();
    faulty
}
