//! One training run: split, search, fit, export and measure.

use plr_infer::format::MAX_CLASSES;

use super::calibration::share_right;
use super::fit::Fitted;
use super::holdout::{Holdout, TestSet};
use super::junk::Junk;
use super::packaging::Packaging;
use super::progress::Progress;
use super::rare_classes::has_rare_class;
use super::recipe::Recipe;
use super::search;
use super::task::Task;
use super::threshold;
use super::trained::{Test, Trained};
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::data::split::leaks::near_leaks;
use crate::front_end;
use crate::front_end::traits::SharedPlan;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;
use crate::solver::solution::Solution;

/// Trains a model on a data set.
///
/// ```
/// use plr_train::{Settings, Trainer};
///
/// let digits = plr_train::example::digits();
/// let mut settings = Settings::default();
/// settings.hidden = Some(24);
/// settings.bits = Some(4);
/// let trained = Trainer::new(&digits, &settings).run()?;
/// assert!(trained.model.bytes().len() < 2048);
/// assert!(trained.test.unwrap().evaluation.accuracy() > 0.95);
/// # Ok::<(), plr_train::Error>(())
/// ```
pub struct Trainer<'a> {
    data: &'a Dataset,
    settings: &'a Settings,
    test: Option<&'a Dataset>,
    junk: Option<&'a Dataset>,
}

impl<'a> Trainer<'a> {
    /// Prepares a run.
    pub fn new(data: &'a Dataset, settings: &'a Settings) -> Self {
        Self { data, settings, test: None, junk: None }
    }

    /// Measures accuracy on `test`, and splits nothing off.
    #[must_use]
    pub fn test_on(self, test: &'a Dataset) -> Self {
        Self { test: Some(test), ..self }
    }

    /// Gives examples of what should get the verdict `unknown`. Their labels are ignored.
    #[must_use]
    pub fn unknown(self, junk: &'a Dataset) -> Self {
        Self { junk: Some(junk), ..self }
    }

    /// Trains, quantizes, exports and measures.
    pub fn run(self) -> Result<Trained<'a>, Error> {
        self.run_with(&|_| ())
    }

    /// Like [`run`](Self::run), and reports its progress, from any thread.
    #[doc(hidden)]
    pub fn run_with(self, progress: &(dyn Fn(Progress<'_>) + Sync)) -> Result<Trained<'a>, Error> {
        self.settings.check()?;
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.settings.threads.unwrap_or(0)).build();
        let pool =
            pool.map_err(|error| Error::setting("--threads", format!("is too high: {error}")))?;
        pool.install(|| match (self.settings.normal, self.junk) {
            (false, _) => self.run_in_pool(self.plan()?, progress),
            (true, None) => super::normal::train(self.data, self.test, self.settings),
            (true, Some(_)) => Err(Error::setting("--unknown", "cannot go with --normal")),
        })
    }

    /// The front end to start from, if the data can make a model.
    fn plan(&self) -> Result<SharedPlan, Error> {
        let classes = if self.data.is_labelled() { self.data.classes().len() } else { 0 };
        if !(2..=MAX_CLASSES).contains(&classes) {
            let remedy = if classes < 2 {
                ". To find anomalies in data that is all normal, pass --normal"
            } else {
                ""
            };
            return Err(Error::Unsuitable(format!(
                "a model needs 2 to {MAX_CLASSES} classes, but the data has {classes}; check its labels, or --label-column{remedy}"
            )));
        }
        let plan = front_end::plan(self.data, self.settings)?;
        for (flag, other) in [("--test", self.test), ("--unknown", self.junk)] {
            if other.is_some_and(|other| other.is_empty() || !plan.takes(other)) {
                return Err(Error::setting(
                    flag,
                    "must hold samples of the same kind and length as the training data",
                ));
            }
        }
        if self.test.is_some_and(|test| !test.is_labelled()) {
            return Err(Error::setting("--test", "must hold labelled samples"));
        }
        if self.junk.is_some() && !self.settings.unknown {
            return Err(Error::setting("--unknown", "cannot go with --no-unknown"));
        }
        Ok(plan)
    }

    fn run_in_pool(
        &self,
        plan: SharedPlan,
        progress: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Result<Trained<'a>, Error> {
        let Self { data, settings, .. } = *self;
        super::background::check(data, settings)?;
        let Holdout { training: mut samples, test, mut warnings } =
            Holdout::of(data, self.test, settings)?;
        warnings.extend(self.test.and_then(|test| near_leaks(data, test)));
        let is_uneven = has_rare_class(
            data,
            &samples,
            &data.background_classes(&settings.background, &settings.foreground),
        );
        let settings =
            &Settings { balance: settings.balance.or(Some(is_uneven)), ..settings.clone() };
        let reserved = threshold::reserve(data, &mut samples, settings);
        let synthetic =
            settings.unknown && plan.allows_synthetic_junk(data, &samples, &mut warnings);
        let junk = Junk { synthetic, examples: self.junk };
        let packaging = Packaging::new(data, settings, junk.exists());
        let task = Task { data, samples: &samples, junk, settings, packaging, progress };
        let (recipe, trials) =
            search::choose(&task, Recipe::new(plan, data, samples.len(), settings))?;
        let fitted = task.fit(&recipe)?;

        let model = Model::from_bytes(fitted.file.clone())?;
        let (model, operating_point) = task.choose_threshold(model, &*fitted.section, &reserved)?;
        warnings.extend(operating_point.as_ref().and_then(|point| point.warning(settings)));
        let test = test.map(|test| measure(&model, &fitted, test)).transpose()?;
        let has_events = operating_point.is_some();
        let detection = test.as_ref().map(|test| model.detection(&test.data, has_events));
        let detection = detection.transpose()?.flatten();
        warnings.extend(task.warnings(&recipe, &fitted, &model)?);
        warnings.extend(test.iter().flat_map(|test| test.evaluation.warnings()));
        let mut flags = recipe.flags();
        // A plan names no size that the pictures have anyway, but without it they might shrink.
        let source = model.summary().picture.map(|(width, height, _)| (width, height));
        if let Some((width, height)) = settings.resize.filter(|&size| Some(size) == source) {
            flags += &format!(" --resize {width}x{height}");
        }
        // The budget had a say in the form.
        if let Some(form) = task
            .packaging
            .novelty(&recipe)
            .filter(|_| settings.searches() && fitted.novelty.warning.is_none())
        {
            flags += &format!(" --novelty {}", form.name());
        }
        let Solution { history, singular_values, .. } = fitted.float.solution;
        Ok(Trained {
            model,
            test,
            samples: samples.len(),
            flags,
            history,
            singular_values,
            trials,
            operating_point,
            detection,
            warnings,
            validation_novelty: fitted.novelty.held_out,
            is_uneven: is_uneven || task.balances(),
        })
    }
}

fn measure<'a>(model: &Model, fitted: &Fitted, test: TestSet<'a>) -> Result<Test<'a>, Error> {
    let TestSet { data, split, description, independent } = test;
    let evaluation = Evaluation::worth(independent, model.labels(), &data, model.predict(&data)?);
    let background = model.background();
    let evaluation = evaluation.with_background(&background);
    let features = fitted.section.extract_all(&data, &(0..data.len()).collect::<Vec<_>>());
    let rows: Vec<&[u8]> = features.chunks(fitted.section.features()).collect();
    let mut outcomes = fitted.float.outcomes(&rows, evaluation.truths(), model.labels().len());
    for (outcome, answer) in outcomes.iter_mut().zip(evaluation.answers()) {
        let is_background = background.contains(&evaluation.labels()[outcome.label]);
        outcome.is_right |= is_background && answer.verdict == plr_infer::Verdict::Unknown;
    }
    Ok(Test {
        data,
        evaluation,
        float_accuracy: share_right(&outcomes),
        split,
        split_description: description,
    })
}
