//! Chooses how many modes the data has.

use rayon::prelude::*;

use super::features::{Features, Fold};
use crate::base::thinning::thinned;
use crate::train::novelty::mixture::Mixture;

const COUNTS: [usize; 8] = [1, 2, 3, 4, 6, 8, 12, 16];
/// Each mode needs about this many samples.
const SAMPLES_A_MODE: usize = 50;
const MOST_ROWS: usize = 3000;
/// Folds are tried until they hold out this many samples.
const ENOUGH_ROWS: usize = 600;
/// More modes must lower the mean level by this much: 1% of each feature's spread.
const LEAST_GAIN: f64 = 3.7;

/// The mixture with the fewest modes that finds held-out samples about as likely as any up to `most`.
pub(super) fn best(features: &Features, folds: &[Fold], most: Mixture) -> Mixture {
    let limit = most.modes.min(features.samples.len() / SAMPLES_A_MODE).max(1);
    let counts = COUNTS.into_iter().filter(|&modes| modes < limit).chain([limit]);
    let candidates: Vec<Mixture> = counts.map(|modes| Mixture { modes, ..most }).collect();
    let wanted = (folds.len() * ENOUGH_ROWS).div_ceil(features.samples.len());
    let mean_level = |mixture: &Mixture| {
        let levels = folds.iter().take(wanted).flat_map(|(rest, held_out)| {
            let [rest, held_out] =
                [rest, held_out].map(|own| features.rows(&thinned(own, MOST_ROWS)));
            mixture.fit(&rest).nearest(&held_out)
        });
        let levels: Vec<f64> = levels.map(|(_, level)| level.into()).collect();
        levels.iter().sum::<f64>() / levels.len().max(1) as f64
    };
    let levels: Vec<f64> = candidates.par_iter().map(mean_level).collect();
    let lowest = levels.iter().copied().fold(f64::INFINITY, f64::min);
    candidates[levels.iter().position(|&level| level <= lowest + LEAST_GAIN).unwrap_or(0)]
}
