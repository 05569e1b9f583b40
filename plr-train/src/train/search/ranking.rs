//! Orders candidates by their outcomes on the same validation samples.

use crate::solver::projection::sigmoid;
use crate::train::calibration::{Outcome, mean_of};
use crate::train::recipe::Recipe;

/// Neighbouring windows fail together, so chance is measured between this many runs of them.
const RUNS: usize = 64;
/// A smaller gain than this is no reason to leave a trusted candidate.
const LEAST_GAIN: f64 = 0.001;
/// Jitter is for people and mountings that validation seldom holds, so it stays unless it costs
/// this share of the samples there.
const WORTH_OF_JITTER: f64 = 0.025;

/// Where jitter is no default, it must cut the error by this share. A near tie is mostly chance, and
/// copies that do not help cost the long final training more than a candidate's short one.
/// Mirrored copies are held to the same if the samples face one way. If they face either way, the
/// copies are as good as new samples, and may raise the error of a short training by as much.
/// That is not so beside counts, which a mirror leaves as they are.
const COST_OF_COPIES: f64 = 0.03;

/// Filters are judged after a small part of their training, and gain about this much from the rest.
const WORTH_OF_TRAINING: f64 = 0.01;

struct Entry {
    recipe: Recipe,
    /// What it is ranked by: its error, unless it was not clearly better than the leader.
    rank: f64,
    error: f64,
    /// The error in each run of samples.
    errors: Vec<f64>,
}

pub(super) struct Ranking {
    /// The best candidate comes first.
    entries: Vec<Entry>,
    faces_one_way: bool,
}

impl Ranking {
    pub fn new(faces_one_way: bool) -> Self {
        Self { entries: Vec::new(), faces_one_way }
    }

    pub fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.entries.iter().map(|entry| &entry.recipe)
    }

    fn find(&self, recipe: &Recipe) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.recipe == *recipe)
    }

    pub fn error(&self, recipe: &Recipe) -> Option<f64> {
        self.find(recipe).map(|entry| entry.error)
    }

    pub fn gain(&self, recipe: &Recipe, other: &Recipe) -> Option<(f64, f64)> {
        let (own, other) = (self.find(recipe)?, self.find(other)?);
        Some((other.error - own.error, standard_error(&own.errors, &other.errors)))
    }

    /// Ranks one round's candidates. Of the very first round, the first one is taken as the leader
    /// that the others must beat.
    pub fn enter(&mut self, round: Vec<(Recipe, Vec<Outcome>)>, balance: bool) {
        for (recipe, outcomes) in round {
            let error = smooth_error(&outcomes);
            let runs = outcomes.chunks(outcomes.len().div_ceil(RUNS).max(1));
            let errors: Vec<f64> = runs.map(|run| mean_of(run, false, &error)).collect();
            let error = mean_of(&outcomes, balance, &error);
            let mut rank = error;
            if recipe.jitter > 0.0 && !recipe.plan.is_conservative() {
                rank *= 1.0 + COST_OF_COPIES;
            }
            if recipe.mirror {
                let are_new = !self.faces_one_way && !recipe.plan.ignores_place();
                rank *= 1.0 + if are_new { -COST_OF_COPIES } else { COST_OF_COPIES };
            }
            if let Some(leader) = self.entries.first().filter(|_| recipe.plan.is_conservative())
                && rank + doubt(&recipe, &errors, leader) >= leader.rank
            {
                rank = rank.max(leader.rank);
            }
            self.entries.push(Entry { recipe, rank, error, errors });
        }
        // The sort is stable, so a leader stays ahead of its equals.
        self.entries.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    }
}

/// How much of a mistake each outcome is, with near misses and narrow wins counted in part. The
/// mean of that varies less than the share of mistakes, and still ranks candidates that make none.
fn smooth_error(outcomes: &[Outcome]) -> impl Fn(&Outcome) -> f64 + use<> {
    let count = outcomes.len().max(1) as f64;
    let typical = outcomes.iter().map(|outcome| f64::from(outcome.lead.abs())).sum::<f64>() / count;
    // Many samples need less smoothing, which would favour models with uniform scores.
    let width = (0.1 * typical * (1000.0 / count).min(1.0).sqrt()).max(1e-9) as f32;
    move |outcome| sigmoid(-outcome.lead / width).into()
}

/// By how much the error of `recipe` must be lower than the leader's for it to take the lead.
fn doubt(recipe: &Recipe, errors: &[f64], leader: &Entry) -> f64 {
    let chance = standard_error(errors, &leader.errors).max(LEAST_GAIN);
    let drops_jitter = recipe.jitter < leader.recipe.jitter;
    let drops_filters =
        leader.recipe.plan.learns_from_labels() && !recipe.plan.learns_from_labels();
    let worths = [(drops_jitter, WORTH_OF_JITTER), (drops_filters, WORTH_OF_TRAINING)];
    chance + worths.iter().filter(|worth| worth.0).map(|worth| worth.1).sum::<f64>()
}

/// The standard error of the mean difference between pairs.
fn standard_error(first: &[f64], second: &[f64]) -> f64 {
    let count = first.len() as f64;
    let differences = || first.iter().zip(second).map(|(first, second)| first - second);
    let mean = differences().sum::<f64>() / count;
    let squares: f64 = differences().map(|difference| (difference - mean).powi(2)).sum();
    (squares / (count * (count - 1.0).max(1.0))).sqrt()
}
