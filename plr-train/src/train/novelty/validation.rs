//! Sets a classifier's novelty on the samples that its folds hold out.

use plr_infer::format::novelty::MAX_NOVELTY_FEATURES;

use super::tables::Tables;
use super::threshold::{HeldOut, Threshold, samples_needed};
use crate::base::error::Error;
use crate::base::settings::NoveltyForm;
use crate::base::statistics::quantile;
use crate::base::thinning::thinned;
use crate::data::split::units::Grouping;
use crate::front_end::traits::Section;
use crate::train::calibration::Outcome;
use crate::train::feature_cache::FeatureCache;
use crate::train::float::FloatModel;
use crate::train::recipe::Recipe;
use crate::train::task::{Fold, Task};

/// A threshold should have this many samples beyond it.
const SAMPLES_BEYOND: usize = 3;
/// The threshold is checked on no more of the training samples.
const MOST_OWN_SAMPLES: usize = 4000;
/// The share of a lone recording's varied copies that stays familiar. The rest are the extreme ones.
const LONE_COPIES: f64 = 0.75;
/// The same of keywords as a stream hears them.
const HEARD_KEYWORDS: f64 = 0.99;

/// The features of some varied copies, one after the other, and their classes.
type Copies = (Vec<u8>, Vec<usize>);

/// A classifier's novelty.
#[derive(Default)]
pub(crate) struct FittedNovelty {
    /// The model's field, which is empty if it has none.
    pub field: Vec<u8>,
    /// The novelty of the samples that set the threshold.
    pub held_out: Vec<u8>,
    /// Why the model has none, though it should.
    pub warning: Option<String>,
}

impl Task<'_> {
    /// The samples that validation should hold out for the sake of the threshold.
    pub fn samples_for_threshold(&self) -> usize {
        usize::from(self.settings.unknown)
            * SAMPLES_BEYOND
            * samples_needed(self.settings.unknown_rate())
    }

    /// The form for `recipe`, if the model has novelty.
    pub fn novelty_form(&self, recipe: &Recipe) -> Result<Option<NoveltyForm>, Error> {
        let (form, features) = (self.packaging.novelty(recipe), recipe.plan.features());
        if features > MAX_NOVELTY_FEATURES && form.is_some_and(|form| form != NoveltyForm::Margin) {
            let problem = format!(
                "must be margin for more than {MAX_NOVELTY_FEATURES} features, and there are {features}"
            );
            return Err(Error::setting("--novelty", problem));
        }
        Ok(form)
    }

    /// The level of each held-out sample at the class that its fold's model gave it. `caches` and
    /// `outcomes` are those of [`cross_validate`](Self::cross_validate).
    pub fn held_out_levels(
        &self,
        form: Option<NoveltyForm>,
        caches: &[FeatureCache<'_>],
        folds: &[Fold],
        outcomes: &[Outcome],
    ) -> Vec<i32> {
        let mut best = outcomes.iter().map(|outcome| outcome.best);
        let of_fold = |(number, (rest, held_out)): (usize, &Fold)| {
            let cache = &caches[number % caches.len()];
            let best: Vec<usize> = best.by_ref().take(held_out.len()).collect();
            self.tables(form, cache, rest).levels(&cache.rows(held_out), &best)
        };
        folds.iter().enumerate().flat_map(of_fold).collect()
    }

    fn tables(
        &self,
        form: Option<NoveltyForm>,
        cache: &FeatureCache<'_>,
        places: &[usize],
    ) -> Tables {
        let form = form.unwrap_or(NoveltyForm::Margin);
        Tables::of_classes(form, &cache.rows(places), &cache.labels(places), self.classes())
    }

    /// Varied copies of the classes that have just one recording. Its
    /// held-out end has the same pace and force as the rest, which the next recording will not.
    fn lone_copies(&self, section: &dyn Section) -> Copies {
        if self.data.samples().cut().is_none() {
            return Default::default();
        }
        let units = self.data.units(self.samples, Grouping::Group).into_iter();
        let lone = units.filter(|unit| unit.grouping == Grouping::OnlyRun);
        let lone = thinned(&Vec::from_iter(lone.flat_map(|unit| unit.samples)), MOST_OWN_SAMPLES);
        let labels = lone.iter().map(|&index| self.data.labels()[index]).collect();
        (self.jittered(section, &lone, 1.0, 0), labels)
    }

    /// What a stream will meet, but the held-out samples do not show, and the share of each kind
    /// that must stay familiar.
    fn varied_copies(&self, section: &dyn Section, jitter: f32) -> Vec<(Copies, f64)> {
        // A stream hears keywords off centre and in noise, which the held-out clips are not.
        let heard = self.settings.unknown_rate.is_none();
        let heard = heard.then(|| (self.heard_keywords(section, jitter), HEARD_KEYWORDS));
        let kinds = heard.into_iter().chain([(self.lone_copies(section), LONE_COPIES)]);
        kinds.filter(|((_, labels), _)| !labels.is_empty()).collect()
    }

    /// The novelty of the final model, which has the outcomes `own` on its training samples, and in
    /// whose scores a float margin of 1 is `scale`.
    pub fn fit_novelty(
        &self,
        form: Option<NoveltyForm>,
        cache: &FeatureCache<'_>,
        (outcomes, levels): (&[Outcome], &[i32]),
        (float, jitter): (&FloatModel, f32),
        (own, scale): (&[Outcome], f64),
    ) -> Result<FittedNovelty, Error> {
        if form.is_none() {
            return Ok(FittedNovelty::default());
        }
        let mut samples = held_out(outcomes, levels, scale);
        // The folds' models trained briefly, and may have wider margins than the final one.
        if !samples.is_empty() {
            let median = |all: &[Outcome]| quantile(all.iter().map(|one| one.margin.into()), 0.5);
            let ratio = (median(own) / median(outcomes)).min(1.0);
            samples.iter_mut().for_each(|sample| sample.margin *= ratio);
        }
        let is_asked_for = self.settings.unknown_rate.is_some() || self.settings.novelty.is_some();
        let mut threshold = match Threshold::fit(samples, self.settings.unknown_rate()) {
            Ok(threshold) => threshold,
            Err(error) if is_asked_for => return Err(error),
            Err(error) => {
                let warning = Some(format!("the model cannot tell strangers: {error}"));
                return Ok(FittedNovelty { warning, ..FittedNovelty::default() });
            }
        };
        let all: Vec<usize> = (0..self.samples.len()).collect();
        let tables = self.tables(form, cache, &all);
        let right_ones = |rows: &[&[u8]], outcomes: &[Outcome]| {
            let best: Vec<usize> = outcomes.iter().map(|outcome| outcome.best).collect();
            let mut samples = held_out(outcomes, &tables.levels(rows, &best), scale);
            samples.retain(|sample| !sample.is_mistake);
            samples
        };
        // New samples fare no better than those that were trained on.
        let (places, own) = (thinned(&all, MOST_OWN_SAMPLES), thinned(own, MOST_OWN_SAMPLES));
        let own = right_ones(&cache.rows(&places), &own);
        threshold.let_through(&own, 1.0 - self.settings.unknown_rate());
        for ((features, labels), share) in self.varied_copies(&*cache.section, jitter) {
            let rows: Vec<&[u8]> = features.chunks(cache.section.features()).collect();
            let outcomes = float.outcomes(&rows, &labels, self.classes());
            threshold.let_through(&right_ones(&rows, &outcomes), share);
        }
        let (field, held_out) = (tables.field(threshold.head), threshold.novelties());
        Ok(FittedNovelty { field, held_out, warning: None })
    }
}

/// Pairs outcomes with their levels. In the final model's scores, a float margin of 1 is `scale`.
fn held_out(outcomes: &[Outcome], levels: &[i32], scale: f64) -> Vec<HeldOut> {
    let sample = |(outcome, &level): (&Outcome, &i32)| HeldOut {
        level,
        margin: f64::from(outcome.margin) * scale,
        is_mistake: !outcome.is_right,
    };
    outcomes.iter().zip(levels).map(sample).collect()
}
