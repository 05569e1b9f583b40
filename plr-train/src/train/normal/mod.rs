//! `--normal`: learns the modes of data that is all normal, and a threshold beyond which a sample is
//! an anomaly. There are no classes to tell apart, so the model has no W, b or D.

mod faults;
mod features;
mod limits;
mod packaging;
mod selection;

use std::borrow::Cow;

use plr_infer::format::novelty::Head;
use rayon::prelude::*;

use super::holdout::{Holdout, TestSet};
use super::novelty::mixture::Mixture;
use super::novelty::threshold::{HeldOut, Threshold, samples_needed, too_few};
use super::trained::{Test, Trained};
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::base::statistics::quantile;
use crate::base::text::listed;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::model::anomalies::all_normal;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;
use features::{Features, Fold};
use limits::Limits;
use packaging::Packaging;

const FOLDS: usize = 5;
/// The modes are fitted to no more samples than this, unless the threshold needs more.
const MOST_SAMPLES: usize = 12_000;
/// A test set is split off only from this many times the samples that the threshold needs.
const SAMPLES_TO_SPARE: usize = 5;
/// A new normal is one centre, however its features go together, so it gets this much more room.
const NEW_NORMAL_ROOM: f64 = 1.25;

pub(super) fn train<'a>(
    data: &'a Dataset,
    given_test: Option<&'a Dataset>,
    settings: &Settings,
) -> Result<Trained<'a>, Error> {
    let (rate, seed) = (settings.unknown_rate(), settings.seed);
    if data.len() < samples_needed(rate).max(FOLDS) {
        return Err(too_few(rate, data.len()));
    }
    let packaging = Packaging::new(data, settings);
    let (plan, most) = Limits { settings, packaging: &packaging }.choose(data)?;
    if given_test.is_some_and(|test| test.is_empty() || !plan.takes(test)) {
        let problem = "must hold samples of the same kind and length as the training data";
        return Err(Error::setting("--test", problem));
    }

    // Splits take the modes for classes, so that none is held out whole.
    let everything = Features::new(&plan, data, (0..data.len()).collect(), seed)?;
    let by_mode = faults::by_mode(data, &everything, seed);
    let can_spare = data.len() >= SAMPLES_TO_SPARE * samples_needed(rate);
    let holdout = if can_spare && given_test.is_none() { settings.holdout } else { 0.0 };
    let Holdout { training, test, .. } =
        Holdout::of(&by_mode, None, &Settings { holdout, ..settings.clone() })?;
    let training = thinned(&training, MOST_SAMPLES.max(SAMPLES_TO_SPARE * samples_needed(rate)));

    let faulty = faults::find(&everything, &by_mode.validation_folds(&training, FOLDS, seed), seed);
    let healthy = training.iter().copied().filter(|sample| faulty.binary_search(sample).is_err());
    let features = Features::new(&plan, data, healthy.collect(), seed)?;
    let folds = by_mode.validation_folds(&features.samples, FOLDS, seed);
    let mixture = selection::best(&features, &folds, most);
    let threshold = threshold(&features, &folds, mixture, faulty.len(), settings)?;
    let tables = mixture.fit(&features.rows(&features.samples));
    let model =
        Model::from_bytes(packaging.write(&*features.section, &tables.field(threshold.head)))?;

    let test = given_test.map(TestSet::given).or(test);
    let warning = (!faulty.is_empty()).then(|| {
        format!(
            "{} of the samples lie far from all others, and were left out as faulty: {}; if they \
             are normal, record more like them",
            faulty.len(),
            listed(faulty.iter().map(|&sample| data.origin(sample)))
        )
    });
    Ok(Trained {
        test: test.map(|test| measure(&model, test)).transpose()?,
        model,
        samples: features.samples.len(),
        flags: format!("--normal {}", plan.flags()),
        history: Vec::new(),
        singular_values: Vec::new(),
        trials: Vec::new(),
        operating_point: None,
        detection: None,
        warnings: warning.into_iter().collect(),
        is_uneven: false,
        validation_novelty: threshold.novelties(),
    })
}

/// The threshold, from each fold's mixture on the samples that it holds out.
fn threshold(
    features: &Features,
    folds: &[Fold],
    mixture: Mixture,
    faulty: usize,
    settings: &Settings,
) -> Result<Threshold, Error> {
    let judge = |(rest, held_out): &Fold| {
        let (tables, rows) = (mixture.fit(&features.rows(rest)), features.rows(held_out));
        let plain = if settings.adaptable { tables.plain_distances(&rows) } else { Vec::new() };
        (tables.nearest(&rows), plain)
    };
    let (nearest, plain): (Vec<_>, Vec<_>) = folds.par_iter().map(judge).unzip();
    let held_out = |(_, level): (usize, i32)| HeldOut { level, margin: 0.0, is_mistake: false };
    let mut samples: Vec<HeldOut> = nearest.concat().into_iter().map(held_out).collect();
    // Samples that were left out may be the far end of what is normal, unless they are too many for
    // that. They then count among those that the rate allows.
    let rate = settings.unknown_rate();
    let highest = samples.iter().copied().max_by_key(|sample| sample.level);
    let is_tail = faulty as f64 <= 0.75 * rate * samples.len() as f64;
    let missing = samples_needed(rate).saturating_sub(samples.len());
    let counted = if is_tail { faulty } else { faulty.min(missing) };
    samples.extend(highest.into_iter().flat_map(|highest| vec![highest; counted]));
    let mut threshold = Threshold::fit(samples, rate)?;
    let learning = match plain.concat() {
        plain if plain.is_empty() => 0.0,
        plain => NEW_NORMAL_ROOM * quantile(plain.into_iter(), 1.0 - rate).max(2.0),
    };
    threshold.head = Head { learning: learning as f32, margin_weight: 0, ..threshold.head };
    Ok(threshold)
}

fn measure<'a>(model: &Model, test: TestSet<'_>) -> Result<Test<'a>, Error> {
    let data = all_normal(&test.data);
    let evaluation =
        Evaluation::worth(test.independent, model.labels(), &data, model.predict(&data)?);
    Ok(Test {
        data: Cow::Owned(data),
        float_accuracy: evaluation.accuracy(),
        evaluation,
        split: test.split,
        split_description: test.description.replace("class", "mode"),
    })
}
