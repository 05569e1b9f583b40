//! Trains one recipe: as a float model to judge it, or all the way to a file.

use faer::Mat;
use rayon::prelude::*;

use crate::calibration::{Calibration, Outcome, outcomes};
use crate::data::Dataset;
use crate::export::{Contents, Packaging};
use crate::features::{Bank, Extractor, Junk, thinned};
use crate::quantize::{IntegerClassifier, IntegerProjection};
use crate::recipe::Recipe;
use crate::solver::{self, Iteration, Parameters, Problem, Solution, fit_classifier, label_scores};
use crate::{Error, Progress, Settings, Solver};

/// From this many samples on, a few are set aside for calibration until D is fitted. With fewer,
/// each is needed, and calibration comes from cross-validated models of the same recipe.
const MANY_SAMPLES: usize = 20_000;
const CALIBRATION_SAMPLES: usize = 1500;
/// The most rows of features, jittered copies included, that the final model trains on.
const MOST_ROWS: usize = 480_000;

/// What every model of one run shares.
pub(crate) struct Task<'a> {
    pub data: &'a Dataset,
    /// The samples that may be trained and validated on.
    pub samples: &'a [usize],
    pub junk: Junk<'a>,
    pub settings: &'a Settings,
    pub packaging: Packaging,
    pub progress: &'a (dyn Fn(Progress<'_>) + Sync),
}

pub(crate) struct FloatModel {
    pub solution: Solution,
    /// D, fitted on float values.
    classifier: Mat<f32>,
}

pub(crate) struct Fitted {
    pub file: Vec<u8>,
    pub extractor: Extractor,
    pub float: FloatModel,
    /// How the recipe did on the samples that calibrated it.
    pub validation: Vec<Outcome>,
}

/// Places in a list of samples: those to train on, and those to validate on.
pub(crate) type Fold = (Vec<usize>, Vec<usize>);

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
    pub fn classes(&self) -> usize {
        self.data.classes().len()
    }

    /// `samples`, or a stratified part of about `most` of them, sorted.
    pub fn at_most(&self, samples: &[usize], most: usize) -> Vec<usize> {
        let excess = 1.0 - most as f64 / samples.len() as f64;
        let mut part = if excess > 0.0 {
            self.data.split(samples, excess, self.settings.seed).0
        } else {
            samples.to_vec()
        };
        part.sort_unstable();
        part
    }

    /// A fold that holds out about `wanted` of `samples`, unless they cannot be split.
    pub fn one_fold(&self, samples: &[usize], wanted: usize) -> Option<Fold> {
        let share = wanted as f64 / samples.len() as f64;
        self.fold(samples, self.data.split(samples, share, self.settings.seed).1)
    }

    /// As many of five folds of `samples` as hold out `wanted` of them, up to `most_folds`.
    pub fn folds(&self, samples: &[usize], wanted: usize, most_folds: usize) -> Vec<Fold> {
        let count = (5 * wanted).div_ceil(samples.len()).min(most_folds);
        let held_out = self.data.folds(samples, 5, self.settings.seed).into_iter();
        held_out.filter_map(|held_out| self.fold(samples, held_out)).take(count).collect()
    }

    fn fold(&self, samples: &[usize], mut held_out: Vec<usize>) -> Option<Fold> {
        // Duplicates stay together, so a fold may take a whole class, which no model could then know.
        let (labels, mut left) = (self.data.labels(), vec![0; self.classes()]);
        samples.iter().for_each(|&sample| left[labels[sample]] += 1);
        held_out.iter().for_each(|&sample| left[labels[sample]] -= 1);
        held_out.retain(|&sample| left[labels[sample]] > 0);
        held_out.sort_unstable();
        let is_kept = |place: &usize| held_out.binary_search(&samples[*place]).is_err();
        (!held_out.is_empty()).then(|| (0..samples.len()).partition(is_kept))
    }

    fn fit_float(
        &self,
        problem: &Problem<'_>,
        parameters: &Parameters,
        observe: &(dyn Fn(&Iteration) + Sync),
    ) -> Result<FloatModel, Error> {
        let mut solution = solver::solve(problem, parameters, observe)?;
        let classifier = match solution.code.take() {
            Some(code) => self.fit_classifier(&code, &problem.labels, &solution, parameters)?,
            None => solution.dictionary.clone(),
        };
        Ok(FloatModel { solution, classifier })
    }

    fn fit_classifier(
        &self,
        code: &Mat<f32>,
        labels: &[usize],
        solution: &Solution,
        parameters: &Parameters,
    ) -> Result<Mat<f32>, Error> {
        let kappa = self.settings.kappa.unwrap_or(match parameters.solver {
            Solver::Alm => parameters.lambda / parameters.beta,
            // A small ridge would let D lean on the directions in which Z and F differ.
            Solver::Paper => (labels.len() as f32 / 600.0).max(1.0),
        });
        fit_classifier(code.as_ref(), labels, &solution.dictionary, kappa, parameters.targets)
            .ok_or(Error::Diverged { learning_rate: parameters.learning_rate })
    }

    /// Trains `recipe` on all samples, and exports it.
    pub fn fit(&self, recipe: &Recipe) -> Result<Fitted, Error> {
        let bank = Bank::new(self, self.samples, recipe, MOST_ROWS);
        let everything: Vec<usize> = (0..self.samples.len()).collect();
        let (set_aside, twins) = match self.samples.len() {
            MANY_SAMPLES.. => (self.one_fold(self.samples, CALIBRATION_SAMPLES), Vec::new()),
            _ => (None, self.folds(self.samples, CALIBRATION_SAMPLES / 3, 3)),
        };
        let problem = bank.problem(set_aside.as_ref().map_or(&everything, |fold| &fold.0));
        let parameters = recipe.parameters(&problem, self.settings);
        let observe = |iteration: &Iteration| {
            (self.progress)(Progress::Solved { iteration, of: recipe.iterations + 1 })
        };
        let brief = Recipe { iterations: recipe.iterations.div_ceil(3), ..*recipe };
        let (float, validation) = rayon::join(
            || self.fit_float(&problem, &parameters, &observe),
            || {
                self.cross_validate(&bank, &twins, |problem| {
                    brief.parameters(problem, self.settings)
                })
            },
        );
        let (float, mut validation) = (float?, validation?);
        if let Some((_, held_out)) = &set_aside {
            validation =
                float.outcomes(&bank.rows(held_out), &bank.labels(held_out), self.classes());
        }

        let whole = bank.problem(&everything);
        let rows = whole.rows(0);
        let projection =
            IntegerProjection::new(&float.solution.projection, recipe.bits, &thinned(&rows, 8192))?;
        let hidden = projection.hidden(&rows);
        let classifier = match parameters.solver {
            Solver::Alm => {
                self.fit_classifier(&hidden, &whole.labels, &float.solution, &parameters)?
            }
            Solver::Paper => float.classifier.clone(),
        };
        let classifier = IntegerClassifier::new(&classifier, &projection.gains, &hidden)?;
        let mut file = self.packaging.write(&Contents {
            extractor: &bank.extractor,
            projection: &projection,
            classifier: &classifier,
            calibration: Calibration::fit(&validation),
        });
        if self.settings.adaptable {
            file = crate::adapt::make_adaptable(&file, &rows, &whole.labels)?;
        }
        Ok(Fitted { file, extractor: bank.extractor, float, validation })
    }

    /// Trains a model on each fold, and gives the outcomes on the samples that it holds out.
    pub fn cross_validate(
        &self,
        bank: &Bank<'_>,
        folds: &[Fold],
        parameters: impl Fn(&Problem<'_>) -> Parameters + Sync,
    ) -> Result<Vec<Outcome>, Error> {
        let validate = |(rest, held_out): &Fold| {
            let problem = bank.problem(rest);
            let model = self.fit_float(&problem, &parameters(&problem), &|_| ())?;
            Ok(model.outcomes(&bank.rows(held_out), &bank.labels(held_out), self.classes()))
        };
        Ok(folds.par_iter().map(validate).collect::<Result<Vec<_>, Error>>()?.concat())
    }
}
