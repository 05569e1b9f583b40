//! Chooses the front end, and the most modes that fit the limits on bytes, time and RAM.

use plr_infer::format::encoded_len;
use plr_infer::format::novelty::{Head, MAX_NOVELTY_FEATURES};

use super::packaging::Packaging;
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::front_end::normal::{Choices, choices};
use crate::front_end::traits::SharedPlan;
use crate::model::cost;
use crate::train::novelty::mixture::Mixture;
use crate::train::novelty::tables::Tables;
use crate::train::search::limits::STACK_BYTES;

const MOST_MODES: usize = 16;
/// Without `--budget`, a model stays within this if it can.
const USUAL_BYTES: usize = 8192;

pub(super) struct Limits<'a> {
    pub settings: &'a Settings,
    pub packaging: &'a Packaging,
}

impl Limits<'_> {
    /// The richest front end that leaves room for enough modes, and the largest mixture on it.
    pub fn choose(&self, data: &Dataset) -> Result<(SharedPlan, Mixture), Error> {
        let Choices { mut plans, enough_modes } = choices(data, self.settings)?;
        let features = plans.last().map_or(0, |plan| plan.features());
        plans.retain(|plan| plan.features() <= MAX_NOVELTY_FEATURES);
        let Some(cheapest) = plans.last() else {
            return Err(Error::Unsuitable(format!(
                "--normal takes at most {MAX_NOVELTY_FEATURES} features, but there are {features}; \
                 choose fewer with --columns, --grid or --features"
            )));
        };
        let mixture = |modes, has_directions| Mixture {
            modes,
            has_directions,
            doubted: 0.0,
            seed: self.settings.seed,
        };
        let budget = self.settings.budget.unwrap_or(USUAL_BYTES);
        let largest = |plan: &SharedPlan, has_directions, fewest: usize| {
            let mut mixtures =
                (fewest..=MOST_MODES).rev().map(|modes| mixture(modes, has_directions));
            Some((plan.clone(), mixtures.find(|&mixture| self.allow(plan, mixture, budget))?))
        };
        let least = mixture(1, false);
        let ample = plans.iter().find_map(|plan| largest(plan, true, enough_modes));
        let tight = || largest(cheapest, true, 1).or_else(|| largest(cheapest, false, 1));
        let unbounded = || {
            let one = mixture(1, true);
            let is_free = self.settings.budget.is_none() && self.allow(cheapest, one, usize::MAX);
            is_free.then(|| (cheapest.clone(), one))
        };
        ample.or_else(tight).or_else(unbounded).ok_or_else(|| self.explain(cheapest, least))
    }

    /// The file's bytes, the estimated instructions with a tenth to spare, and the RAM.
    fn needs(&self, plan: &SharedPlan, mixture: Mixture) -> (usize, Option<u64>, usize) {
        let sets = if mixture.has_directions { mixture.modes } else { 0 };
        let novelty =
            Tables::blank(true, plan.features(), mixture.modes, sets).field(Head::default());
        let section = plan.outline();
        let fields = self.packaging.fields(&*section, &novelty);
        let instructions = self
            .settings
            .max_instructions
            .map(|(_, core)| cost::instructions(core, &fields) * 11 / 10);
        (encoded_len(&fields), instructions, plan.sample_bytes() + plan.features() + STACK_BYTES)
    }

    fn allow(&self, plan: &SharedPlan, mixture: Mixture, budget: usize) -> bool {
        let (bytes, instructions, ram) = self.needs(plan, mixture);
        bytes <= budget
            && instructions <= self.settings.max_instructions.map(|(most, _)| most)
            && self.settings.max_ram.is_none_or(|most| ram <= most)
    }

    fn explain(&self, plan: &SharedPlan, least: Mixture) -> Error {
        let (minimum, instructions, ram) = self.needs(plan, least);
        if let Some(budget) = self.settings.budget.filter(|&budget| budget < minimum) {
            return Error::BudgetTooSmall { budget, minimum };
        }
        Error::Unsuitable(match self.settings.max_ram.filter(|&most| most < ram) {
            Some(_) => format!(
                "no model for this data fits the RAM; the minimum is {ram} bytes, so raise --max-ram"
            ),
            None => format!(
                "no model for this data is that fast; the minimum is {}, so raise --max-instructions",
                instructions.unwrap_or_default()
            ),
        })
    }
}
