//! The recipes that the search may try: those that fit the limits and keep the user's flags.

use crate::features::{Layout, PictureLayout};
use crate::fit::Task;
use crate::recipe::Recipe;
use crate::{Activation, Error};

/// A camera frame must be classified within 4 kB of RAM, of which the stack needs the rest.
const MOST_FRAME_BYTES: usize = 3400;
/// More weights than this take long to train, and no longer suit a microcontroller.
const MOST_WEIGHTS: usize = 250_000;

pub(super) struct Space<'a> {
    pub task: &'a Task<'a>,
    /// What the flags ask for, with defaults for the rest.
    pub base: Recipe,
}

impl Space<'_> {
    pub fn size(&self, recipe: &Recipe) -> usize {
        self.task.packaging.size(recipe)
    }

    pub fn fits(&self, recipe: &Recipe) -> bool {
        self.task.settings.budget.is_none_or(|budget| self.size(recipe) <= budget)
    }

    /// Says how large, or how slow, the least of `recipes` is.
    pub fn explain_why_nothing_fits(&self, recipes: &[Recipe]) -> Error {
        let least = |recipe: &Recipe| Recipe {
            hidden: self.fewest_hidden(),
            bits: self.bit_widths()[0],
            ..*recipe
        };
        let minimum = recipes.iter().map(|recipe| self.size(&least(recipe))).min().unwrap_or(0);
        Error::BudgetTooSmall { budget: self.task.settings.budget.unwrap_or(0), minimum }
    }

    /// With fewer hidden units than this, the classes cannot all be told apart.
    pub fn fewest_hidden(&self) -> usize {
        self.task.settings.hidden.unwrap_or(self.task.classes() - 1)
    }

    /// More hidden units than this add time, and hardly any accuracy.
    fn most_hidden(&self, recipe: &Recipe) -> usize {
        let useful = (self.task.samples.len() / 30).clamp(160, 320);
        useful
            .min(MOST_WEIGHTS / recipe.layout.features())
            .max(self.base.hidden.min(2 * self.task.classes()))
    }

    /// `recipe` with as many hidden units as fit, if enough do.
    pub fn filled(&self, recipe: Recipe) -> Option<Recipe> {
        let most = self.task.settings.hidden.unwrap_or(self.most_hidden(&recipe));
        let counts: Vec<usize> = (self.fewest_hidden()..=most).collect();
        let fitting = counts.partition_point(|&hidden| self.fits(&Recipe { hidden, ..recipe }));
        Some(Recipe { hidden: *counts[..fitting].last()?, ..recipe })
    }

    /// `recipe` filled up, with the fewest bits that are allowed, or more where the room is free.
    pub fn filled_with_best_bits(&self, recipe: Recipe) -> Option<Recipe> {
        let choices =
            self.bit_widths().into_iter().filter_map(|bits| self.filled(Recipe { bits, ..recipe }));
        choices.max_by_key(|recipe| (recipe.hidden, recipe.bits))
    }

    pub fn bit_widths(&self) -> Vec<u8> {
        self.task.settings.bits.map_or(vec![2, 4, 8], |bits| vec![bits])
    }

    /// The front ends to start from: each kind, on grids from coarse to fine.
    pub fn layouts(&self) -> Vec<Layout> {
        let (settings, Layout::Picture(base)) = (self.task.settings, self.base.layout) else {
            return vec![self.base.layout];
        };
        let base =
            PictureLayout { colour: settings.colour.unwrap_or(base.held_channels == 3), ..base };
        let (edges, pixels) = match settings.front_end {
            Some(_) => (base.directions > 0, base.directions == 0),
            None => (true, settings.directions.is_none()),
        };
        let mut layouts = Vec::new();
        let mut add = |directions: u8, sides: &[usize]| {
            for &side in sides {
                let grid = settings.grid.unwrap_or(base.grid_of(side));
                layouts.extend(self.allowed(PictureLayout { grid, directions, ..base }));
            }
        };
        if edges {
            let sides =
                [1, 2, 3, 4, 5, 6, 7, 8, 10].map(|side| side.min((base.side() * 2 / 3).max(1)));
            add(settings.directions.unwrap_or(8), &sides);
            add(settings.directions.unwrap_or(4), &[1, 2]);
        }
        if pixels {
            add(0, &[1, 2, 4, 8, 14, 20, 32]);
        }
        layouts.dedup();
        if layouts.is_empty() { vec![self.base.layout] } else { layouts }
    }

    fn allowed(&self, layout: PictureLayout) -> Option<Layout> {
        let settings = self.task.settings;
        let is_users_choice = settings.grid.is_some() || settings.resize.is_some();
        Layout::Picture(layout)
            .checked()
            .ok()
            .filter(|layout| is_users_choice || layout.frame_bytes() <= MOST_FRAME_BYTES)
    }

    /// `recipe` with its front end changed in one way, for each way that the flags leave open.
    pub fn front_end_changes(&self, recipe: Recipe) -> Vec<Recipe> {
        let (settings, Layout::Picture(layout)) = (self.task.settings, recipe.layout) else {
            return Vec::new();
        };
        let has_edges = layout.directions > 0;
        let changes = [
            (
                settings.normalize.is_none(),
                PictureLayout { normalize: !layout.normalize, ..layout },
            ),
            (
                settings.colour.is_none() && (has_edges || layout.held_channels == 3),
                PictureLayout { colour: !layout.colour, ..layout },
            ),
            (
                settings.directions.is_none() && has_edges,
                PictureLayout { directions: if layout.directions == 8 { 4 } else { 8 }, ..layout },
            ),
        ];
        let layouts = changes
            .into_iter()
            .filter(|change| change.0)
            .filter_map(|change| self.allowed(change.1));
        layouts.filter_map(|layout| self.filled(Recipe { layout, ..recipe })).collect()
    }

    /// `recipe` on the next coarser and the next finer grid.
    pub fn grid_changes(&self, recipe: Recipe) -> Vec<Recipe> {
        let (None, Layout::Picture(layout)) = (self.task.settings.grid, recipe.layout) else {
            return Vec::new();
        };
        let side = ((layout.grid.0 * layout.grid.1) as f64).sqrt().round() as usize;
        let step = (side / 4).max(1);
        let grids = [side - step, side + step]
            .map(|side| PictureLayout { grid: layout.grid_of(side), ..layout });
        let layouts = grids.into_iter().filter_map(|layout| self.allowed(layout));
        layouts.filter_map(|layout| self.filled(Recipe { layout, ..recipe })).collect()
    }

    /// `recipe` with other bits, the other activation, and fewer units.
    pub fn layer_changes(&self, recipe: Recipe) -> Vec<Recipe> {
        let mut changes: Vec<Recipe> =
            self.bit_widths().into_iter().map(|bits| Recipe { bits, ..recipe }).collect();
        if self.task.settings.activation.is_none() {
            changes.push(Recipe { activation: Activation::Sigmoid, ..recipe });
        }
        let fewer = [2, 4].map(|part| Recipe { hidden: recipe.hidden / part, ..recipe });
        let fewer = fewer.into_iter().filter(|fewer| fewer.hidden >= self.fewest_hidden());
        changes.into_iter().filter_map(|change| self.filled(change)).chain(fewer).collect()
    }

    /// `recipe` with other weights of the low-rank term, and with other noise.
    pub fn penalty_changes(&self, recipe: Recipe) -> Vec<Recipe> {
        let (settings, mut changes) = (self.task.settings, Vec::new());
        if settings.alpha.is_none() {
            changes.push(Recipe { alpha: 0.0, ..recipe });
        }
        if settings.alpha.or(settings.beta).or(settings.lambda).is_none() {
            // Scaling every other term changes the weight of ‖Z‖* alone.
            let Recipe { alpha, beta, lambda, .. } = recipe;
            changes.extend([0.5, 4.0].map(|by| Recipe {
                alpha: by * alpha,
                beta: by * beta,
                lambda: by * lambda,
                ..recipe
            }));
        }
        if settings.noise.is_none() {
            changes.extend([0.0, 0.3, 0.6].map(|noise| Recipe { noise, ..recipe }));
        }
        changes
    }

    /// `recipe` with each strength of jitter.
    pub fn jitter_changes(&self, recipe: Recipe) -> Vec<Recipe> {
        let is_open =
            self.task.settings.jitter.is_none() && matches!(recipe.layout, Layout::Picture(_));
        [0.0, 0.5, 1.0]
            .into_iter()
            .filter(|_| is_open)
            .map(|jitter| Recipe { jitter, ..recipe })
            .collect()
    }
}
