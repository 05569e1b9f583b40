//! The modes of normal data: a mixture of low-rank models, each with scales of its own.
//!
//! A mode's level is minus the logarithm of the density of a Student t with as many degrees of
//! freedom as features, for each feature. Its heavy tails keep a few odd samples from mattering.

use plr_infer::format::novelty::DIRECTIONS;

use super::clusters::{by_group, k_means};
use super::directions::{principal, to_bytes};
use super::tables::{Moments, Tables, residuals, scales, shrunk};
use crate::base::statistics::quantile;
use crate::base::thinning::thinned;

/// Fitting the modes and giving each row to its nearest take this many turns.
const ROUNDS: usize = 3;
/// A mode's variances lean on those of all modes as on this many rows.
const PRIOR_ROWS: f32 = 60.0;
/// The variance that is granted across the directions, which are only so exact.
const LEAST_REST: f32 = 0.1;
/// The device clamps a residual at this many standard deviations.
const REACH: f32 = 32.0;
const FEWEST_ROWS: usize = 10;
/// A mode's directions are fitted to no more rows than this.
const MOST_ROWS: usize = 3000;

/// How a mixture is fitted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mixture {
    /// The most modes.
    pub modes: usize,
    /// Without directions, a mode takes a third of the bytes.
    pub has_directions: bool,
    /// The share of the rows that may be faulty. No mode is that small, and so many of the
    /// strangest rows are left out of each round.
    pub doubted: f64,
    pub seed: u64,
}

impl Mixture {
    /// The tables for `rows` of features, of which there must be some.
    pub fn fit(self, rows: &[&[u8]]) -> Tables {
        let mut modes = k_means(rows, self.modes, self.seed);
        let mut kept = rows.to_vec();
        // A direction would point at faults that lie together, so the first doubts go without.
        let mut tables = self.of_groups(&kept, &modes, self.doubted == 0.0);
        for _ in 1..ROUNDS {
            let nearest = tables.nearest(rows);
            let limit = quantile(nearest.iter().map(|own| own.1.into()), 1.0 - self.doubted);
            let trusted = rows.iter().zip(nearest).filter(|(_, own)| f64::from(own.1) <= limit);
            (kept, modes) = trusted.map(|(&row, own)| (row, own.0)).unzip();
            tables = self.of_groups(&kept, &modes, true);
        }
        tables
    }

    fn of_groups(self, rows: &[&[u8]], modes: &[usize], may_have_directions: bool) -> Tables {
        let fewest = FEWEST_ROWS.max((self.doubted * rows.len() as f64) as usize);
        let mut members = by_group(rows, modes);
        members.retain(|own| own.len() >= fewest);
        if members.is_empty() {
            members.push(rows.to_vec());
        }
        let moments: Vec<Moments> = members.iter().map(|own| Moments::of(own)).collect();
        let pooled = Moments::pooled(moments.iter().zip(members.iter().map(Vec::len)));
        let mut tables = Tables { is_normal: true, ..Tables::default() };
        for (own, Moments { centre, variances }) in members.iter().zip(moments) {
            let scales = scales(&shrunk(&variances, own.len(), &pooled, PRIOR_ROWS));
            let has_directions = self.has_directions && may_have_directions;
            tables.push_mode(
                own,
                &scales,
                &centre,
                has_directions,
                own.len() as f32 / rows.len() as f32,
            );
        }
        tables
    }
}

impl Tables {
    fn push_mode(
        &mut self,
        rows: &[&[u8]],
        scales: &[u8],
        centre: &[u8],
        has_directions: bool,
        share: f32,
    ) {
        let placed: Vec<_> =
            thinned(rows, MOST_ROWS).into_iter().map(|row| (row, scales, centre)).collect();
        let (residuals, features) = (residuals(&placed, REACH), scales.len());
        let count = DIRECTIONS.min(features.div_ceil(4)).min(features - 1).min(rows.len() / 5);
        let directions = principal(&residuals, if has_directions { count } else { 0 });
        let along: f32 = directions.iter().map(|direction| direction.variance).sum();
        let total = residuals.squared_norm_l2() / placed.len() as f32;
        let across = (features - directions.len()) as f32;
        let rest = (total - along).max(0.0) / across + LEAST_REST;

        // The logarithm of the mode's volume: of the root of its covariance's determinant.
        let of_scales: f32 = scales.iter().map(|&scale| (256.0 / f32::from(scale)).log2()).sum();
        let of_directions: f32 = directions.iter().map(|own| own.variance.max(rest).log2()).sum();
        let volume = of_scales + (of_directions + across * rest.log2()) / 2.0;
        self.push_head(rest, (volume - share.log2()) / features as f32 - rest.log2());
        self.vectors.extend(scales.iter().chain(centre));
        if has_directions {
            self.directions.push(to_bytes(&directions, features, rest));
        }
    }

    /// The nearest mode of each row, and its level there.
    pub fn nearest(&self, rows: &[&[u8]]) -> Vec<(usize, i32)> {
        self.map(rows, |novelty, place, work| novelty.nearest::<true>(rows[place], work))
    }

    /// The mean square of each row's residuals at its nearest mode, with no direction taken out.
    pub fn plain_distances(&self, rows: &[&[u8]]) -> Vec<f64> {
        self.map(rows, |novelty, place, work| {
            let nearest = novelty.nearest::<true>(rows[place], work).0;
            let mode = novelty.of_normal(nearest).expect("the nearest mode");
            let residuals = residuals(&[(rows[place], mode.scales, mode.centre)], REACH);
            f64::from(residuals.squared_norm_l2()) / mode.scales.len() as f64
        })
    }
}
