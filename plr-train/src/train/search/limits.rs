//! The bounds on a model's bytes, time and RAM.

use crate::base::error::Error;
use crate::base::settings::NoveltyForm;
use crate::train::recipe::Recipe;
use crate::train::task::Task;

/// What an inference takes of the stack beside its workspace and its scores, at most.
pub(in crate::train) const STACK_BYTES: usize = 400;
/// Who counts instructions has a small chip, so RAM is then bounded too: by this, or by
/// [`RAM_EIGHTHS`] of the budget.
const SMALL_RAM: usize = 1536;
const RAM_EIGHTHS: usize = 3;

pub(super) struct Limits<'a> {
    task: &'a Task<'a>,
    ram: Option<usize>,
}

impl<'a> Limits<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        let settings = task.settings;
        let small_chip = settings.max_instructions.and(settings.budget);
        let ram = small_chip.map(|budget| (budget / 8 * RAM_EIGHTHS).max(SMALL_RAM));
        Self { task, ram: settings.max_ram.or(ram) }
    }

    /// The estimate, and the tenth by which it may be too low.
    fn instructions(&self, recipe: &Recipe) -> Option<u64> {
        let (_, core) = self.task.settings.max_instructions?;
        Some(self.task.packaging.instructions(recipe, core) * 11 / 10)
    }

    fn ram(&self, recipe: &Recipe) -> usize {
        let form = self.task.packaging.novelty(recipe);
        let has_residuals = form.is_some_and(|form| form != NoveltyForm::Margin);
        let residuals = if has_residuals { recipe.plan.features() } else { 0 };
        recipe.plan.sample_bytes() + residuals + STACK_BYTES + 8 * (self.task.classes() + 1)
    }

    fn has_room(&self, recipe: &Recipe) -> bool {
        self.task.settings.budget.is_none_or(|budget| self.task.packaging.size(recipe) <= budget)
    }

    fn has_time(&self, recipe: &Recipe) -> bool {
        self.instructions(recipe) <= self.task.settings.max_instructions.map(|(most, _)| most)
    }

    pub fn allow(&self, recipe: &Recipe) -> bool {
        self.ram.is_none_or(|ram| self.ram(recipe) <= ram)
            && self.has_time(recipe)
            && self.has_room(recipe)
    }

    /// Names the first limit that rules out all of `recipes`, and the least that it must be.
    pub fn explain(&self, recipes: &[Recipe]) -> Error {
        let small: Vec<&Recipe> = recipes.iter().filter(|recipe| self.has_room(recipe)).collect();
        let fast = small.iter().filter(|recipe| self.has_time(recipe));
        if let Some(ram) = fast.map(|recipe| self.ram(recipe)).min() {
            return Error::Unsuitable(format!(
                "no model for this data fits the RAM; the minimum is {ram} bytes, so raise \
                 --max-ram, or shrink pictures with --resize"
            ));
        }
        if let Some(fewest) = small.iter().filter_map(|recipe| self.instructions(recipe)).min() {
            return Error::Unsuitable(format!(
                "no model for this data is that fast; the minimum is {fewest}, so raise \
                 --max-instructions, or shrink pictures with --resize"
            ));
        }
        let minimum =
            recipes.iter().map(|recipe| self.task.packaging.size(recipe)).min().unwrap_or(0);
        Error::BudgetTooSmall { budget: self.task.settings.budget.unwrap_or(0), minimum }
    }
}
