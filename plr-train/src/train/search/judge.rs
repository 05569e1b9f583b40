//! Trains candidates briefly, and ranks them on validation data.

use rayon::prelude::*;

use super::ranking::Ranking;
use crate::base::error::Error;
use crate::base::settings::Solver;
use crate::front_end::traits::SharedPlan;
use crate::solver::parameters::Parameters;
use crate::train::calibration::{Outcome, mean_of};
use crate::train::feature_cache::{CacheBudget, FeatureCache};
use crate::train::progress::{Progress, Trial};
use crate::train::recipe::{Recipe, passes};
use crate::train::task::{Fold, Task};

/// The search looks at no more samples than this.
const MOST_SAMPLES: usize = 60_000;
const VALIDATION_SAMPLES: usize = 8000;
/// Features are kept for this many front ends between rounds.
const KEPT_BANKS: usize = 2;
/// The effort that a candidate's front ends share, if they learn.
const FRONT_END_EFFORT: f32 = 0.15;

/// The most samples that a candidate sees when there is no search.
const GLANCE_VISITS: usize = 24_000;
/// And the most rows of features, if it has no jitter: copies in other light cost more than training.
const GLANCE_ROWS: usize = 4000;

/// How long each candidate of a round trains. It is counted, not timed, so that runs repeat.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The samples that a candidate may see, over all its passes and folds.
    visits: usize,
    /// Whether some candidate's front end learns from labels.
    learns: bool,
    /// The most rows of features for a candidate without jitter.
    most_rows: usize,
}

/// The arithmetic of one sample's visit, with an allowance for what does not grow with the model.
fn operations(recipe: &Recipe) -> f64 {
    (recipe.hidden * (6 * recipe.plan.features() + 3 * recipe.hidden) + 40_000) as f64
}

impl Effort {
    fn new(task: &Task<'_>, recipes: &[Recipe], share: f64, most_passes: usize) -> Self {
        let samples = task.samples.len().min(MOST_SAMPLES);
        let work = share * (1.5e10 + 6e5 * samples as f64);
        let visits = (work / recipes.iter().map(operations).fold(0.0, f64::max)) as usize;
        let learns = recipes.iter().any(|recipe| recipe.plan.learns_from_labels());
        Self { visits: visits.min(most_passes * samples.max(2000)), learns, most_rows: usize::MAX }
    }

    pub fn screening(task: &Task<'_>, recipes: &[Recipe]) -> Self {
        Self::new(task, recipes, 1.0, 40)
    }

    /// For the few candidates that are tried without a search.
    pub fn glance(task: &Task<'_>) -> Self {
        let visits = (100 * task.samples.len()).min(GLANCE_VISITS);
        Self { visits, learns: false, most_rows: GLANCE_ROWS }
    }

    pub fn finals(task: &Task<'_>, recipes: &[Recipe]) -> Self {
        Self::new(task, recipes, 4.0, 120)
    }

    /// The winner trains for longer than a default model, unless it would learn its samples by heart.
    pub fn final_iterations(task: &Task<'_>, recipe: &Recipe) -> usize {
        let samples = task.samples.len();
        let affordable = (3e11 + 3.5e7 * samples as f64)
            / (operations(recipe) * (samples * passes(samples)) as f64);
        let can_overfit =
            recipe.jitter == 0.0 && samples < 5 * recipe.hidden * recipe.plan.features();
        if can_overfit || task.settings.solver == Solver::Paper {
            return recipe.iterations;
        }
        (affordable as usize).min(40).max(recipe.iterations)
    }
}

pub(super) struct Judge<'a> {
    task: &'a Task<'a>,
    samples: Vec<usize>,
    faces_one_way: bool,
    trials: Vec<Trial>,
}

/// Candidates that get the same training and the same validation samples.
pub(super) struct Round<'j, 'a> {
    judge: &'j mut Judge<'a>,
    /// The samples that take part, and the folds over them.
    samples: Vec<usize>,
    folds: Vec<Fold>,
    visits_a_fold: usize,
    most_rows: usize,
    features: Vec<Features<'a>>,
    ranking: Ranking,
}

/// The caches that serve every recipe with one plan and one way of making copies.
struct Features<'a> {
    plan: SharedPlan,
    jitter: f32,
    mirror: bool,
    caches: Vec<FeatureCache<'a>>,
}

impl Features<'_> {
    fn serve(&self, recipe: &Recipe) -> bool {
        self.plan == recipe.plan && self.jitter == recipe.jitter && self.mirror == recipe.mirror
    }
}

impl<'a> Judge<'a> {
    pub fn new(task: &'a Task<'a>, plan: &SharedPlan) -> Self {
        let samples = task.at_most(task.samples, MOST_SAMPLES);
        let faces_one_way = plan.faces_one_way(task.data, &samples);
        Self { task, samples, faces_one_way, trials: Vec::new() }
    }

    /// False if there are too few samples to hold any out.
    pub fn can_judge(&self) -> bool {
        !self.task.folds(&self.samples, VALIDATION_SAMPLES, 1).is_empty()
    }

    pub fn round(&mut self, effort: Effort) -> Round<'_, 'a> {
        // Each fold of a front end that learns needs features of its own.
        let is_costly = effort.learns;
        // Fewer samples for at least six passes rank candidates better than all for one or two.
        let room = (effort.visits / 6).max(20 * self.task.classes());
        let samples = self.task.at_most(&self.samples, room + room.min(VALIDATION_SAMPLES));
        let is_large = samples.len() > if is_costly { 1 } else { 2 } * VALIDATION_SAMPLES;
        let folds = if samples.len() < self.samples.len() || is_large {
            self.task
                .one_fold(&samples, (samples.len() / 3).min(VALIDATION_SAMPLES))
                .into_iter()
                .collect()
        } else {
            let affordable = (effort.visits / (10 * samples.len())).max(1);
            self.task.folds(&samples, VALIDATION_SAMPLES, affordable)
        };
        let visits_a_fold = effort.visits / folds.len().max(1);
        let ranking = Ranking::new(self.faces_one_way);
        let Effort { most_rows, .. } = effort;
        Round {
            judge: self,
            samples,
            folds,
            visits_a_fold,
            most_rows,
            features: Vec::new(),
            ranking,
        }
    }

    pub fn into_trials(self) -> Vec<Trial> {
        self.trials
    }
}

impl Round<'_, '_> {
    pub fn leaders(&self, count: usize) -> Vec<Recipe> {
        self.ranking.recipes().take(count).cloned().collect()
    }

    /// The best recipe so far. Some must have been run.
    pub fn leader(&self) -> Recipe {
        self.leaders(1).remove(0)
    }

    /// The share of mistakes that `recipe` made, if it has been run and did not diverge.
    pub fn error(&self, recipe: &Recipe) -> Option<f64> {
        self.ranking.error(recipe)
    }

    /// By how much `recipe` did better than `other`, and the standard error of that.
    pub fn gain(&self, recipe: &Recipe, other: &Recipe) -> Option<(f64, f64)> {
        self.ranking.gain(recipe, other)
    }

    /// Ranks those of `recipes` that are new.
    pub fn run(&mut self, recipes: Vec<Recipe>) -> Result<(), Error> {
        let task = self.judge.task;
        let mut new = Vec::new();
        for recipe in recipes {
            if !new.contains(&recipe) && self.ranking.recipes().all(|other| *other != recipe) {
                new.push(recipe);
            }
        }
        for recipe in &new {
            if self.caches(recipe).is_none() {
                let rows = self.visits_a_fold.min(4 * self.samples.len().max(4000));
                let rows = if recipe.jitter == 0.0 { rows.min(self.most_rows) } else { rows };
                let budget =
                    CacheBudget { rows, effort: FRONT_END_EFFORT / self.folds.len() as f32 };
                let caches =
                    FeatureCache::for_folds(task, &self.samples, &self.folds, recipe, budget)?;
                self.features.push(Features {
                    plan: recipe.plan.clone(),
                    jitter: recipe.jitter,
                    mirror: recipe.mirror,
                    caches,
                });
            }
        }
        let results: Vec<_> =
            new.par_iter().with_max_len(1).map(|recipe| self.validate(recipe)).collect();
        let mut failure = None;
        let mut judged = Vec::new();
        for (recipe, outcomes) in new.into_iter().zip(results) {
            match outcomes {
                Ok(outcomes) => {
                    self.record(&recipe, &outcomes);
                    judged.push((recipe, outcomes));
                }
                Err(error) => failure = Some(error),
            }
        }
        self.ranking.enter(judged, task.balances());
        let leaders = self.leaders(KEPT_BANKS);
        self.features.retain(|features| leaders.iter().any(|recipe| features.serve(recipe)));
        // One candidate that diverges just drops out.
        failure.filter(|_| leaders.is_empty()).map_or(Ok(()), Err)
    }

    fn record(&mut self, recipe: &Recipe, outcomes: &[Outcome]) {
        let task = self.judge.task;
        let balance = task.balances();
        let trial = Trial {
            flags: recipe.flags(),
            bytes: task.packaging.size(recipe),
            accuracy: mean_of(outcomes, balance, |outcome| outcome.is_right.into()),
        };

        (task.progress)(Progress::Tried(&trial));
        self.judge.trials.push(trial);
    }

    fn caches(&self, recipe: &Recipe) -> Option<&[FeatureCache<'_>]> {
        self.features.iter().find(|features| features.serve(recipe)).map(|found| &found.caches[..])
    }

    fn validate(&self, recipe: &Recipe) -> Result<Vec<Outcome>, Error> {
        let task = self.judge.task;
        let caches = self.caches(recipe).expect("features for every new recipe");
        task.cross_validate(caches, &self.folds, |problem| {
            let full = recipe.parameters(problem, task.settings);
            let all_passes = (self.visits_a_fold / problem.samples()).max(4);
            match full.solver {
                Solver::Alm => {
                    let iterations = (all_passes / 2).min(5);
                    Parameters { iterations, passes: all_passes / iterations, ..full }
                }
                Solver::Paper => Parameters { iterations: all_passes.min(full.iterations), ..full },
            }
        })
    }
}
