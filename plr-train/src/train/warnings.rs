//! What a finished run should tell its user beside the accuracy.

use super::calibration::share_right;
use super::fit::Fitted;
use super::recipe::Recipe;
use super::task::Task;
use crate::base::error::Error;
use crate::base::settings::Solver;
use crate::base::thinning::thinned;
use crate::model::file::Model;

impl Task<'_> {
    pub fn warnings(
        &self,
        recipe: &Recipe,
        fitted: &Fitted,
        model: &Model,
    ) -> Result<Vec<String>, Error> {
        let found = [
            self.guessing(recipe, fitted),
            self.capacity(recipe, fitted),
            self.real_junk(model)?,
            fitted.novelty.warning.clone(),
        ];
        Ok(found.into_iter().flatten().collect())
    }

    fn guessing(&self, recipe: &Recipe, fitted: &Fitted) -> Option<String> {
        let accuracy = share_right(&fitted.validation);
        let chance = 1.0 / self.classes() as f64;
        let remedy = (recipe.plan.blind_spot(self.settings)).unwrap_or(
            "check the labels, and that `plr-train inspect` shows the data as you expect",
        );
        (fitted.validation.len() >= 8 && accuracy < chance + 0.3 * (1.0 - chance)).then(|| {
            format!(
                "{:.0}% in validation is little better than guessing; {remedy}",
                100.0 * accuracy
            )
        })
    }

    /// Few units need not cost accuracy, so they are blamed only if some is missing.
    fn capacity(&self, recipe: &Recipe, fitted: &Fitted) -> Option<String> {
        let rank = fitted.float.solution.history.last().map_or(0, |last| last.rank);
        let classes = self.classes();
        if recipe.hidden + 1 < classes {
            let is_bounded = self.settings.searches() || self.settings.hidden.is_some();
            return (is_bounded && share_right(&fitted.validation) < 0.95).then(|| {
                format!(
                    "{} hidden units are few for {classes} classes; allow a larger model",
                    recipe.hidden
                )
            });
        }
        let harm = match self.settings.solver {
            Solver::Paper => "ruins a D that is fitted on Z",
            Solver::Alm => "costs accuracy",
        };
        (rank + 1 < classes.min(recipe.plan.features())).then(|| {
            format!(
                "Z has rank {rank} for {classes} classes, which {harm}; raise --alpha or --beta"
            )
        })
    }

    /// Examples of junk that are, or resemble, real samples make real samples `unknown`.
    fn real_junk(&self, model: &Model) -> Result<Option<String>, Error> {
        let Some(examples) = self.junk.examples else {
            return Ok(None);
        };
        let answers = model.predict(&self.data.subset(&thinned(self.samples, 2000)))?;
        // Junk has the highest novelty.
        let unknown = answers.iter().filter(|answer| answer.novelty == u8::MAX).count();
        let share = unknown as f64 / answers.len() as f64;
        let cause = match self.data.shared_with(examples).len() {
            0 if share < 0.05 => return Ok(None),
            0 => "the examples of --unknown resemble real samples".into(),
            shared => format!("{shared} of the examples of --unknown are in the labelled data too"),
        };
        Ok(Some(format!(
            "{cause}, and {:.0}% of the training samples get the verdict unknown, which accuracy \
             does not count; give --unknown only what belongs to no class",
            100.0 * share
        )))
    }
}
