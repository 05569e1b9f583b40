//! What training tries by itself: a few front ends when there is no search, and how far the light
//! may be varied.

use super::judge::{Effort, Judge, Round};
use crate::base::error::Error;
use crate::front_end::traits::Change;
use crate::train::progress::Trial;
use crate::train::recipe::Recipe;
use crate::train::task::Task;

/// The default stays unless another front end gains this share of the samples, and more than chance.
const LEAST_GAIN: f64 = 0.01;
/// Varied light is for days and lamps that validation does not hold. So it may cost this share of
/// the samples there, and the weakest that is tried only must not clearly cost more.
const WORTH_OF_LIGHT: f64 = 0.005;

/// `base`, or an alternative that clearly does better in a brief training.
pub(super) fn choose(task: &Task<'_>, base: Recipe) -> Result<(Recipe, Vec<Trial>), Error> {
    let others = base.plan.alternatives(task.settings).into_iter().map(|plan| base.on(plan));
    let others: Vec<Recipe> = others.filter(|other| *other != base).collect();
    if others.is_empty() && base.plan.changes(Change::Light, task.settings).is_empty() {
        return Ok((base, Vec::new()));
    }
    let mut judge = Judge::new(task, &base.plan);
    if !judge.can_judge() {
        return Ok((base, Vec::new()));
    }
    let mut round = judge.round(Effort::glance(task));
    round.run(vec![base.clone()])?;
    if round.error(&base).is_none_or(|error| error > LEAST_GAIN) {
        round.run(others.clone())?;
    }
    let clear_gain = |other: Recipe| {
        let (gain, chance) = round.gain(&other, &base)?;
        (gain > LEAST_GAIN.max(chance)).then_some((gain, other))
    };
    let best = others.iter().cloned().filter_map(clear_gain).max_by(|a, b| a.0.total_cmp(&b.0));
    let mut best = best.map_or(base, |(_, best)| best);
    // Counts beside edges come before counts alone. The edges pay late in training, so they stay
    // unless they clearly cost accuracy.
    if let Some(first) = others.into_iter().find(|other| other.plan.ignores_place())
        && best.plan.ignores_place()
        && round.gain(&best, &first).is_some_and(|(gain, chance)| gain < LEAST_GAIN.max(chance))
    {
        best = first;
    }
    Ok((with_light(task, &mut round, best)?, judge.into_trials()))
}

/// `recipe`, which `round` has run, with as much varied light as its classes allow.
pub(super) fn with_light(
    task: &Task<'_>,
    round: &mut Round<'_, '_>,
    recipe: Recipe,
) -> Result<Recipe, Error> {
    let mut plans = recipe.plan.changes(Change::Light, task.settings).into_iter().peekable();
    while let Some(plan) = plans.next() {
        let lit = recipe.on(plan);
        round.run(vec![lit.clone()])?;
        let Some((gain, chance)) = round.gain(&lit, &recipe) else { continue };
        if -gain <= WORTH_OF_LIGHT + if plans.peek().is_none() { 2.0 * chance } else { 0.0 } {
            return Ok(lit);
        }
    }
    Ok(recipe)
}
