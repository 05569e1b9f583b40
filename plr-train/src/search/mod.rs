//! `--budget`: finds the most accurate recipe that fits, on validation data alone.
//!
//! Front ends are screened first. The leaders are then changed in one way at a time, and only the
//! few best candidates are trained for longer.

mod judge;
mod limits;
mod space;

use crate::Error;
use crate::fit::Task;
use crate::recipe::Recipe;
use judge::{Effort, Judge};
use space::Space;

/// The front ends that are screened, at most.
const STARTS: usize = 8;
const FINALISTS: usize = 3;

/// A candidate that the search judged on validation data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The flags that describe it.
    pub flags: String,
    /// The size of its file.
    pub bytes: usize,
    /// Its accuracy on validation data, after brief training.
    pub accuracy: f64,
}

/// The recipe to train, and the trials that led to it. Without limits, that is `base` itself.
pub(crate) fn choose(task: &Task<'_>, base: Recipe) -> Result<(Recipe, Vec<Trial>), Error> {
    if !task.settings.searches() {
        return Ok((base, Vec::new()));
    }
    let space = Space::new(task, base);
    let starts = starts(&space)?;
    let mut judge = Judge::new(task);
    let mut best = starts[0];
    if judge.can_judge() {
        let mut screening = judge.heat(Effort::screening(task, &starts));
        screening.run(starts)?;
        let leaders = screening.leaders(2);
        screening
            .run(leaders.iter().flat_map(|&leader| space.front_end_changes(leader)).collect())?;
        for changes in [
            Space::front_end_changes,
            Space::size_changes,
            Space::grid_changes,
            Space::layer_changes,
            Space::penalty_changes,
        ] {
            screening.run(changes(&space, screening.leaders(1)[0]))?;
        }
        let finalists = screening.leaders(FINALISTS);

        // Jitter pays only in longer training, so it is judged here.
        let mut finals = judge.heat(Effort::finals(task, &finalists));
        finals.run([vec![finalists[0]], space.jitter_changes(finalists[0])].concat())?;
        let jitter = finals.leaders(1)[0].jitter;
        finals.run(finalists.into_iter().map(|recipe| Recipe { jitter, ..recipe }).collect())?;
        best = finals.leaders(1)[0];
    }
    let iterations = task.settings.iterations.unwrap_or(Effort::final_iterations(task, &best));
    Ok((Recipe { iterations, ..best }, judge.into_trials()))
}

/// The front ends worth screening, each with as many units as fit.
fn starts(space: &Space<'_>) -> Result<Vec<Recipe>, Error> {
    let recipes: Vec<Recipe> =
        space.layouts().into_iter().map(|layout| Recipe { layout, ..space.base }).collect();
    let mut starts: Vec<Recipe> =
        recipes.iter().filter_map(|&recipe| space.filled_with_best_bits(recipe)).collect();
    if starts.is_empty() {
        return Err(space
            .limits
            .explain(&recipes.into_iter().map(|recipe| space.least(recipe)).collect::<Vec<_>>()));
    }
    // Accuracy needs both features and units; a lack of either shows at once.
    let classes = space.task.classes() as f64;
    let promise = |recipe: &Recipe| {
        let features =
            recipe.layout.features() as f64 / if recipe.layout.has_edges() { 1.0 } else { 3.0 };
        -(150.0 / features + classes / recipe.hidden as f64)
    };
    starts.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    let best_pixels = starts.iter().copied().find(|recipe| !recipe.layout.has_edges());
    starts.truncate(STARTS - 1);
    starts.extend(best_pixels);
    Ok(starts)
}
