//! The recipes that the search may try: those that fit the limits and keep the user's flags.

use super::limits::Limits;
use crate::Activation;
use crate::features::{Layout, PictureLayout};
use crate::fit::Task;
use crate::recipe::Recipe;

/// A camera frame must be classified within 4 kB of RAM, of which the stack needs the rest.
const MOST_FRAME_BYTES: usize = 3400;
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
    pub fn least(&self, recipe: Recipe) -> Recipe {
        Recipe { hidden: self.fewest_hidden(), bits: self.bit_widths()[0], ..recipe }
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
        let fitting =
            counts.partition_point(|&hidden| self.limits.allow(&Recipe { hidden, ..recipe }));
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
        // The tightest limits may leave no room for colour.
        let lean = PictureLayout { colour: settings.colour.unwrap_or(false), ..base };
        let (edges, pixels) = match settings.front_end {
            Some(_) => (base.directions > 0, base.directions == 0),
            None => (true, settings.directions.is_none()),
        };
        let mut layouts = Vec::new();
        let mut add = |base: PictureLayout, directions: u8, sides: &[usize]| {
            for &side in sides {
                let grid = settings.grid.unwrap_or(base.grid_of(side));
                let layout = PictureLayout { grid, directions, ..base };
                // The largest picture that leaves time for a model, or else the smallest.
                let sizes: Vec<Layout> =
                    self.sizes(layout).filter_map(|layout| self.allowed(layout)).collect();
                let has_time = |layout: &&Layout| {
                    self.filled_with_best_bits(Recipe { layout: **layout, ..self.base }).is_some()
                };
                layouts.extend(sizes.iter().find(has_time).or(sizes.last()));
            }
        };
        if edges {
            let sides =
                [1, 2, 3, 4, 5, 6, 7, 8, 10].map(|side| side.min((base.side() * 2 / 3).max(1)));
            add(base, settings.directions.unwrap_or(8), &sides);
            add(lean, settings.directions.unwrap_or(4), &[1, 2]);
        }
        if pixels {
            add(base, 0, &[1, 2, 4, 8, 14, 20, 32]);
            add(lean, 0, if lean == base { &[] } else { &[1, 4] });
        }
        layouts.dedup();
        if layouts.is_empty() { vec![self.base.layout] } else { layouts }
    }

    /// `layout`, and where time is short also on smaller pictures, which take less of it.
    fn sizes(&self, layout: PictureLayout) -> impl Iterator<Item = PictureLayout> {
        let (Layout::Picture(base), settings) = (self.base.layout, self.task.settings) else {
            unreachable!("only pictures have sizes");
        };
        // Pictures that shrank while loading cannot be resized again as the device would do it.
        let may_shrink = settings.max_instructions.is_some()
            && settings.resize.is_none()
            && base.size == base.source;
        (1..=if may_shrink { 4 } else { 1 }).map(move |part| PictureLayout {
            size: ((base.size.0 / part).max(1), (base.size.1 / part).max(1)),
            ..layout
        })
    }

    /// `recipe` on pictures of the other sizes.
    pub fn size_changes(&self, recipe: Recipe) -> Vec<Recipe> {
        match recipe.layout {
            Layout::Picture(layout) => {
                self.on_layouts(recipe, self.sizes(layout).filter(|other| *other != layout))
            }
            Layout::Table { .. } => Vec::new(),
        }
    }

    fn on_layouts(
        &self,
        recipe: Recipe,
        layouts: impl IntoIterator<Item = PictureLayout>,
    ) -> Vec<Recipe> {
        let layouts = layouts.into_iter().filter_map(|layout| self.allowed(layout));
        layouts.filter_map(|layout| self.filled(Recipe { layout, ..recipe })).collect()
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
        self.on_layouts(
            recipe,
            changes.into_iter().filter(|change| change.0).map(|change| change.1),
        )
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
        self.on_layouts(recipe, grids)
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
