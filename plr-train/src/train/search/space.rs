//! The recipes that the search may try: those that fit the limits and keep the user's flags.

use super::limits::Limits;
use crate::base::settings::{Activation, Solver};
use crate::front_end::traits::{Change, SharedPlan};
use crate::train::recipe::Recipe;
use crate::train::task::Task;

/// More weights than this take long to train, and no longer suit a microcontroller.
const MOST_WEIGHTS: usize = 250_000;

pub(super) struct Space<'a> {
    pub task: &'a Task<'a>,
    /// What the flags ask for, with defaults for the rest.
    pub base: Recipe,
    pub limits: Limits<'a>,
}

impl<'a> Space<'a> {
    pub fn new(task: &'a Task<'a>, base: Recipe) -> Self {
        Self { task, base, limits: Limits::new(task) }
    }

    /// The smallest model on the front end of `recipe`.
    pub fn least(&self, recipe: &Recipe) -> Recipe {
        Recipe { hidden: self.fewest_hidden(), bits: self.bit_widths()[0], ..recipe.clone() }
    }

    fn fewest_hidden(&self) -> usize {
        self.task.settings.hidden.unwrap_or(1)
    }

    /// Fewer units than this can still tell the classes apart, as only the best score counts, but
    /// they are worth trying only where room is short.
    fn ample_hidden(&self) -> usize {
        self.task.settings.hidden.unwrap_or(self.task.classes() - 1)
    }

    /// `change` filled up, unless that leaves it far fewer units than `recipe` has and needs.
    fn filled_like(&self, change: &Recipe, recipe: &Recipe) -> Option<Recipe> {
        let fewest = self.ample_hidden().min(recipe.hidden / 2);
        self.filled(change).filter(|filled| filled.hidden >= fewest)
    }

    /// More hidden units than this add time, and hardly any accuracy.
    fn most_hidden(&self, recipe: &Recipe) -> usize {
        let useful = (self.task.samples.len() / 30).clamp(160, 320);
        useful
            .min(MOST_WEIGHTS / recipe.plan.features())
            .max(self.base.hidden.min(2 * self.task.classes()))
    }

    /// `recipe` with as many hidden units as fit, if enough do.
    pub fn filled(&self, recipe: &Recipe) -> Option<Recipe> {
        let most = self.task.settings.hidden.unwrap_or(self.most_hidden(recipe));
        let counts: Vec<usize> = (self.fewest_hidden()..=most).collect();
        let fitting = counts
            .partition_point(|&hidden| self.limits.allow(&Recipe { hidden, ..recipe.clone() }));
        Some(Recipe { hidden: *counts[..fitting].last()?, ..recipe.clone() })
    }

    /// `recipe` filled up, with the fewest bits that are allowed, or more where the room is free.
    pub fn filled_with_best_bits(&self, recipe: &Recipe) -> Option<Recipe> {
        let choices = self
            .bit_widths()
            .into_iter()
            .filter_map(|bits| self.filled(&Recipe { bits, ..recipe.clone() }));
        choices.max_by_key(|recipe| (recipe.hidden, recipe.bits))
    }

    pub fn bit_widths(&self) -> Vec<u8> {
        self.task.settings.bits.map_or(vec![2, 4, 8], |bits| vec![bits])
    }

    /// The front ends to start from, each in its best size that leaves room for a model, or else
    /// in its cheapest.
    pub fn plans(&self) -> Vec<SharedPlan> {
        // A front end that is trusted must not take the room of the units that it needs.
        let classes = self.task.classes();
        let enough = match self.task.settings.hidden {
            None if self.base.plan.is_conservative() => (2 * classes).clamp(12, classes + 16),
            _ => 0,
        };
        let has_room = |plan: &&SharedPlan| {
            let filled = self.filled_with_best_bits(&self.base.on((*plan).clone()));
            filled.is_some_and(|recipe| recipe.hidden >= enough)
        };
        let best_size =
            |sizes: Vec<SharedPlan>| sizes.iter().find(has_room).or(sizes.last()).cloned();
        let starts = self.base.plan.starts(self.task.settings);
        let mut plans: Vec<SharedPlan> = starts.into_iter().filter_map(best_size).collect();
        plans.dedup();
        if plans.is_empty() { vec![self.base.plan.clone()] } else { plans }
    }

    /// `recipe` with its front end changed in one way, for each that the flags leave open.
    pub fn plan_changes(&self, recipe: &Recipe, change: Change) -> Vec<Recipe> {
        let plans = recipe.plan.changes(change, self.task.settings);
        plans.into_iter().filter_map(|plan| self.filled_like(&recipe.on(plan), recipe)).collect()
    }

    /// `recipe` with other bits, the other activation, and fewer units.
    pub fn layer_changes(&self, recipe: &Recipe) -> Vec<Recipe> {
        let mut changes: Vec<Recipe> =
            self.bit_widths().into_iter().map(|bits| Recipe { bits, ..recipe.clone() }).collect();
        if self.task.settings.activation.is_none() {
            changes.push(Recipe { activation: Activation::Sigmoid, ..recipe.clone() });
        }
        let fewer = [2, 4].map(|part| Recipe { hidden: recipe.hidden / part, ..recipe.clone() });
        let fewer = fewer.into_iter().filter(|fewer| fewer.hidden >= self.ample_hidden());
        changes
            .into_iter()
            .filter_map(|change| self.filled_like(&change, recipe))
            .chain(fewer)
            .collect()
    }

    /// `recipe` with other weights of the low-rank term, and with other noise.
    pub fn penalty_changes(&self, recipe: &Recipe) -> Vec<Recipe> {
        let (settings, mut changes) = (self.task.settings, Vec::new());
        if settings.alpha.is_none() {
            changes.push(Recipe { alpha: 0.0, ..recipe.clone() });
        }
        if settings.alpha.or(settings.beta).or(settings.lambda).is_none() {
            // Scaling every other term changes the weight of ‖Z‖* alone.
            let Recipe { alpha, beta, lambda, .. } = *recipe;
            changes.extend([0.5, 4.0].map(|by| Recipe {
                alpha: by * alpha,
                beta: by * beta,
                lambda: by * lambda,
                ..recipe.clone()
            }));
        }
        if settings.noise.is_none() && settings.solver == Solver::Alm {
            changes.extend([0.0, 0.3, 0.6].map(|noise| Recipe { noise, ..recipe.clone() }));
        }
        changes
    }

    /// `recipe` with mirrored copies.
    pub fn mirror_changes(&self, recipe: &Recipe) -> Vec<Recipe> {
        let is_open = self.task.settings.mirror.is_none() && recipe.plan.can_mirror();
        is_open.then(|| Recipe { mirror: true, ..recipe.clone() }).into_iter().collect()
    }

    /// `recipe` with each strength of jitter.
    pub fn jitter_changes(&self, recipe: &Recipe) -> Vec<Recipe> {
        let jitters = if self.task.settings.jitter.is_none() { recipe.plan.jitters() } else { &[] };
        jitters.iter().map(|&jitter| Recipe { jitter, ..recipe.clone() }).collect()
    }
}
