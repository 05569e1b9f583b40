//! Trains one recipe all the way to a file.

use std::iter::zip;
use std::slice;

use super::calibration::{Calibration, Outcome, outcomes};
use super::feature_cache::{CacheBudget, FeatureCache};
use super::float::FloatModel;
use super::novelty::threshold::samples_needed;
use super::novelty::validation::FittedNovelty;
use super::packaging::Contents;
use super::progress::Progress;
use super::quantize::{IntegerClassifier, IntegerProjection};
use super::recipe::{MANY_SAMPLES, Recipe};
use super::task::Task;
use crate::base::error::Error;
use crate::base::settings::Solver;
use crate::base::thinning::thinned;
use crate::front_end::traits::Section;
use crate::model::adapt::factory::make_adaptable;
use crate::solver::dictionary::label_scores;
use crate::solver::solution::Iteration;

/// A large set keeps this many samples aside for calibration until D is fitted. A small one needs
/// every sample, so its calibration comes from cross-validated models of the same recipe.
const CALIBRATION_SAMPLES: usize = 1500;
/// The folds that calibrate share this effort, where each needs a front end of its own.
const CALIBRATION_EFFORT: f32 = 0.3;
/// Fewer [fair](Task::are_fair) samples than this cannot calibrate alone.
const FEWEST_FAIR_SAMPLES: usize = 33;

pub(crate) struct Fitted {
    pub file: Vec<u8>,
    pub section: Box<dyn Section>,
    pub float: FloatModel,
    /// How the recipe did on the samples that calibrated it.
    pub validation: Vec<Outcome>,
    pub novelty: FittedNovelty,
}

impl Task<'_> {
    /// Trains `recipe` on all samples, and exports it.
    pub fn fit(&self, recipe: &Recipe) -> Result<Fitted, Error> {
        let everything: Vec<usize> = (0..self.samples.len()).collect();
        let form = self.novelty_form(recipe)?;
        let for_threshold = self.samples_for_threshold();
        let spared = CALIBRATION_SAMPLES.max(for_threshold);
        // Whole groups may be more than the solver can spare.
        let set_aside = (self.samples.len() >= MANY_SAMPLES.max(5 * spared))
            .then(|| self.one_fold(self.samples, spared))
            .flatten()
            .filter(|(_, held_out)| held_out.len() <= 2 * spared);
        let folds = match set_aside {
            Some(_) => Vec::new(),
            None => {
                let most_folds = (5 * for_threshold).div_ceil(self.samples.len()).clamp(3, 5);
                self.folds(self.samples, for_threshold.max(CALIBRATION_SAMPLES / 3), most_folds)
            }
        };
        if recipe.plan.learns_from_labels() {
            (self.progress)(Progress::Stage("training the filters"));
        }
        let mut cache =
            FeatureCache::new(self, self.samples, set_aside.as_ref(), recipe, CacheBudget::FINAL)?;
        self.mine(&mut cache, recipe)?;
        let problem = cache.problem(set_aside.as_ref().map_or(&everything, |fold| &fold.0));
        let parameters = recipe.parameters(&problem, self.settings);
        let observe = |iteration: &Iteration| {
            (self.progress)(Progress::Solved { iteration, of: recipe.iterations + 1 })
        };
        let brief = Recipe { iterations: recipe.iterations.div_ceil(3), ..recipe.clone() };
        let validate = || {
            let own_caches;
            let caches = if recipe.plan.learns_from_labels() {
                let effort = CALIBRATION_EFFORT / folds.len().max(1) as f32;
                let budget = CacheBudget { rows: 4 * self.samples.len().max(4000), effort };
                own_caches = FeatureCache::for_folds(self, self.samples, &folds, recipe, budget)?;
                &own_caches[..]
            } else {
                slice::from_ref(&cache)
            };
            let outcomes = self.cross_validate(caches, &folds, |problem| {
                brief.parameters(problem, self.settings)
            })?;
            let levels = self.held_out_levels(form, caches, &folds, &outcomes);
            Ok::<_, Error>((outcomes, levels))
        };
        let (float, validation) =
            rayon::join(|| self.fit_float(&problem, &parameters, &observe), validate);
        let (float, (mut validation, mut levels)) = (float?, validation?);
        if let Some(fold @ (_, held_out)) = &set_aside {
            validation =
                float.outcomes(&cache.rows(held_out), &cache.labels(held_out), self.classes());
            levels = self.held_out_levels(
                form,
                slice::from_ref(&cache),
                slice::from_ref(fold),
                &validation,
            );
        }
        let are_fair = self.are_fair(&folds);
        let calibrating = fair_ones(&validation, &are_fair, FEWEST_FAIR_SAMPLES);
        let needed = samples_needed(self.settings.unknown_rate());

        let whole = if set_aside.is_some() { cache.problem(&everything) } else { problem };
        let rows = whole.rows(0);
        let projection =
            IntegerProjection::new(&float.solution.projection, recipe.bits, &thinned(&rows, 8192))?;
        let values = projection.hidden_values(&rows);
        let hidden = projection.hidden(&values);
        let classifier = match parameters.solver {
            Solver::Alm => self.fit_classifier(&hidden, &whole, &float.solution, &parameters)?,
            Solver::Paper => float.classifier.clone(),
        };
        let scores = label_scores(&classifier, hidden.subcols(0, everything.len()));
        let own = outcomes(&scores, &cache.labels(&everything), self.classes());
        let classifier = IntegerClassifier::new(&classifier, &projection.gains, &hidden)?;
        let novelty = self.fit_novelty(
            form,
            &cache,
            (&fair_ones(&validation, &are_fair, needed), &fair_ones(&levels, &are_fair, needed)),
            (&float, recipe.jitter),
            (&own, classifier.scale),
        )?;
        let near_misses =
            self.near_misses(&*cache.section, &float, (validation.len() / 3).min(100));
        let mut file = self.packaging.write(&Contents {
            section: &*cache.section,
            projection: &projection,
            classifier: &classifier,
            calibration: Calibration::fit(&[&calibrating[..], &near_misses].concat()),
            novelty: &novelty.field,
        });
        if self.settings.adaptable {
            // A refit has seen samples of the session that it answers in, so it may be surer.
            let mixed = self.mixed_fold();
            let in_session =
                self.cross_validate(slice::from_ref(&cache), mixed.as_slice(), |problem| {
                    brief.parameters(problem, self.settings)
                })?;
            let calibration =
                Calibration::fit(if mixed.is_some() { &in_session } else { &calibrating });
            file =
                make_adaptable(&file, &values, &whole.labels, calibration.curve(classifier.scale))?;
        }
        Ok(Fitted { file, section: cache.section, float, validation, novelty })
    }
}

/// What was found for the fair samples, or for all if the fair ones are fewer than `fewest`.
fn fair_ones<T: Copy>(all: &[T], are_fair: &[bool], fewest: usize) -> Vec<T> {
    let fair = Vec::from_iter(zip(all, are_fair).filter(|it| *it.1).map(|it| *it.0));
    if fair.len() < fewest { all.to_vec() } else { fair }
}
