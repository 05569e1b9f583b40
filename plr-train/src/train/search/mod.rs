//! `--budget`: finds the most accurate recipe that fits, on validation data alone.
//!
//! Front ends are screened first. The leaders are then changed in one way at a time, and only the
//! few best candidates are trained for longer.

mod defaults;
mod judge;
pub(super) mod limits;
mod ranking;
mod space;

use super::progress::Trial;
use super::recipe::Recipe;
use super::task::Task;
use crate::base::error::Error;
use crate::front_end::traits::Change;
use judge::{Effort, Judge};
use space::Space;

/// The front ends that are screened, at most, beside a few with counts.
const STARTS: usize = 8;
const FINALISTS: usize = 3;

/// The recipe to train, and the trials that led to it. Without limits, only a few are tried.
pub(crate) fn choose(task: &Task<'_>, base: Recipe) -> Result<(Recipe, Vec<Trial>), Error> {
    if !task.settings.searches() {
        return defaults::choose(task, base);
    }
    let space = Space::new(task, base);
    let starts = starts(&space)?;
    let mut judge = Judge::new(task, &space.base.plan);
    let mut best = starts[0].clone();
    if judge.can_judge() {
        let mut screening = judge.round(Effort::screening(task, &starts));
        screening.run(starts.clone())?;
        let leaders = screening.leaders(2);
        let changes =
            leaders.iter().flat_map(|leader| space.plan_changes(leader, Change::Features));
        screening.run(changes.collect())?;
        for change in [Change::Features, Change::Size, Change::Grid] {
            screening.run(space.plan_changes(&screening.leader(), change))?;
        }
        screening.run(space.layer_changes(&screening.leader()))?;
        screening.run(space.penalty_changes(&screening.leader()))?;
        let mut finalists = screening.leaders(FINALISTS);
        // Counts alone and beside edges are often too close for the screening, and no change leads
        // from the first to the second.
        if finalists[0].plan.ignores_place() {
            finalists.extend(starts.into_iter().filter(|start| start.plan.ignores_place()).take(2));
        }

        // Jitter and mirroring pay only in longer training, so they are judged here.
        let mut finals = judge.round(Effort::finals(task, &finalists));
        finals.run([vec![finalists[0].clone()], space.jitter_changes(&finalists[0])].concat())?;
        finals.run(space.mirror_changes(&finals.leader()))?;
        let Recipe { jitter, mirror, .. } = finals.leader();
        let finalists = finalists.into_iter().map(|recipe| Recipe { jitter, mirror, ..recipe });
        finals.run(finalists.collect())?;
        let leader = finals.leader();
        best = defaults::with_light(task, &mut finals, leader)?;
    }
    let iterations = task.settings.iterations.unwrap_or(Effort::final_iterations(task, &best));
    Ok((Recipe { iterations, ..best }, judge.into_trials()))
}

/// The front ends worth screening, each with as many units as fit.
fn starts(space: &Space<'_>) -> Result<Vec<Recipe>, Error> {
    let recipes: Vec<Recipe> = space.plans().into_iter().map(|plan| space.base.on(plan)).collect();
    let mut starts: Vec<Recipe> =
        recipes.iter().filter_map(|recipe| space.filled_with_best_bits(recipe)).collect();
    if starts.is_empty() {
        let least: Vec<Recipe> = recipes.iter().map(|recipe| space.least(recipe)).collect();
        return Err(space.limits.explain(&least));
    }
    if space.base.plan.is_conservative() {
        return Ok(starts);
    }
    // Accuracy needs both features and units; a lack of either shows at once.
    let classes = space.task.classes() as f64;
    let promise = |recipe: &Recipe| {
        let features = recipe.plan.features() as f64 / if recipe.plan.is_raw() { 3.0 } else { 1.0 };
        -(150.0 / features + classes / recipe.hidden as f64)
    };
    starts.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    let best_raw = starts.iter().find(|recipe| recipe.plan.is_raw()).cloned();
    let (anywhere, mut starts): (Vec<_>, Vec<_>) =
        starts.into_iter().partition(|recipe| recipe.plan.ignores_place());
    starts.truncate(STARTS - 1);
    starts.extend(anywhere.into_iter().take(STARTS / 2));
    starts.extend(best_raw);
    Ok(starts)
}
