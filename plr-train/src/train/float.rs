//! Trains float models: the final one, and those that validate a recipe.

use faer::Mat;
use rayon::prelude::*;

use super::calibration::{Outcome, outcomes};
use super::feature_cache::FeatureCache;
use super::task::{Fold, Task};
use crate::base::error::Error;
use crate::base::settings::Solver;
use crate::solver;
use crate::solver::dictionary::{fit_classifier, label_scores};
use crate::solver::parameters::Parameters;
use crate::solver::problem::Problem;
use crate::solver::solution::{Iteration, Solution};

pub(crate) struct FloatModel {
    pub solution: Solution,
    /// D, fitted on float values.
    pub classifier: Mat<f32>,
}

impl FloatModel {
    pub fn outcomes(&self, rows: &[&[u8]], labels: &[usize], classes: usize) -> Vec<Outcome> {
        outcomes(
            &label_scores(&self.classifier, self.solution.projection.project(rows).as_ref()),
            labels,
            classes,
        )
    }
}

impl Task<'_> {
    pub fn fit_float(
        &self,
        problem: &Problem<'_>,
        parameters: &Parameters,
        observe: &(dyn Fn(&Iteration) + Sync),
    ) -> Result<FloatModel, Error> {
        let mut solution = solver::solve(problem, parameters, observe)?;
        let classifier = match solution.code.take() {
            Some(code) => self.fit_classifier(&code, problem, &solution, parameters)?,
            None => solution.dictionary.clone(),
        };
        Ok(FloatModel { solution, classifier })
    }

    pub fn fit_classifier(
        &self,
        code: &Mat<f32>,
        problem: &Problem<'_>,
        solution: &Solution,
        parameters: &Parameters,
    ) -> Result<Mat<f32>, Error> {
        let kappa = self.settings.kappa.unwrap_or(match parameters.solver {
            Solver::Alm => parameters.lambda / parameters.beta,
            // A small ridge would let D lean on the directions in which Z and F differ.
            Solver::Paper => (problem.samples() as f32 / 600.0).max(1.0),
        });
        fit_classifier(code.as_ref(), problem, &solution.dictionary, kappa, parameters.targets)
            .ok_or(Error::Diverged { learning_rate: parameters.learning_rate })
    }

    /// Trains a model on each fold, and gives the outcomes on the samples that it holds out.
    /// `caches` holds a cache for each fold, or one for all.
    pub fn cross_validate(
        &self,
        caches: &[FeatureCache<'_>],
        folds: &[Fold],
        parameters: impl Fn(&Problem<'_>) -> Parameters + Sync,
    ) -> Result<Vec<Outcome>, Error> {
        let validate = |(number, (rest, held_out)): (usize, &Fold)| {
            let cache = &caches[number % caches.len()];
            let problem = cache.problem(rest);
            let model = self.fit_float(&problem, &parameters(&problem), &|_| ())?;
            Ok(model.outcomes(&cache.rows(held_out), &cache.labels(held_out), self.classes()))
        };
        let outcomes = folds.par_iter().enumerate().map(validate);
        Ok(outcomes.collect::<Result<Vec<_>, Error>>()?.concat())
    }
}
