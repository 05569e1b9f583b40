//! What a front end gives the trainer. A [`Kind`] makes a [`Plan`] from the settings, and fitting
//! the plan gives its [`Section`] of the model file. Features always come from plr-infer, run on
//! that section.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;
use std::sync::Arc;

use maud::Markup;
use plr_infer::InputError;
use plr_infer::format::{Extension, Fields, MAX_FEATURES};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::sample::Sample;
use crate::base::cores::Core;
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;

/// A family of front ends. Each method gives `None` for what belongs to another family.
pub(crate) trait Kind: Sync {
    /// The plan that `settings` ask for on `data`. If only they are this family's, that is an error.
    fn plan(&self, data: &Dataset, settings: &Settings) -> Option<Result<SharedPlan, Error>>;

    /// The front end that a model's `fields` describe.
    fn section(&self, fields: &Fields<'_>) -> Option<Box<dyn Section>>;
}

/// Any plan, cheap to copy.
#[derive(Clone, Debug)]
pub(crate) struct SharedPlan {
    plan: Arc<dyn Plan>,
    /// The `==` of the plan's own type.
    equals: fn(&dyn Any, &dyn Any) -> bool,
}

impl SharedPlan {
    pub fn new<P: Plan + PartialEq>(plan: P) -> Self {
        Self { plan: Arc::new(plan), equals: |a, b| a.downcast_ref::<P>() == b.downcast_ref() }
    }
}

impl Deref for SharedPlan {
    type Target = dyn Plan;

    fn deref(&self) -> &Self::Target {
        &*self.plan
    }
}

impl PartialEq for SharedPlan {
    fn eq(&self, other: &Self) -> bool {
        (self.equals)(&*self.plan, &*other.plan)
    }
}

/// The ways in which the search changes a plan, one at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    /// Which features there are.
    Features,
    /// How much of the input is looked at.
    Size,
    /// How finely the features resolve it.
    Grid,
    /// How far training varies the light. The strongest change comes first.
    Light,
}

/// How a front end that learns is trained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fitting {
    pub seed: u64,
    /// The strength of jitter.
    pub jitter: f32,
    /// 1 for the final model, and less for those that only validate a recipe.
    pub effort: f32,
    /// Whether the samples are all normal, so that what departs from them must still show.
    pub for_anomalies: bool,
    /// Whether every class counts equally, however few its samples.
    pub balance: bool,
}

/// A front end's sizes, before anything is fitted to the data.
pub(crate) trait Plan: Any + Debug + Send + Sync {
    /// The number of features, d.
    fn features(&self) -> usize;

    /// The bytes of workspace that a raw sample needs.
    fn sample_bytes(&self) -> usize;

    /// The flags that ask for this plan.
    fn flags(&self) -> String;

    /// Whether `other` holds samples of the kind and length that the plan was made for.
    fn takes(&self, other: &Dataset) -> bool;

    /// A section that is as large and as slow as any that [`fit`](Self::fit) gives.
    fn outline(&self) -> Box<dyn Section>;

    /// Fits the front end to the samples of `data` at the indices `training`, and to no others.
    fn fit(
        &self,
        data: &Dataset,
        training: &[usize],
        how: &Fitting,
    ) -> Result<Box<dyn Section>, Error>;

    /// Whether fitting reads labels. Each fold then gets a front end of its own, which has not
    /// seen the samples that the fold holds out.
    fn learns_from_labels(&self) -> bool {
        false
    }

    /// Whether the features are the input's own values, which tell less each than derived ones.
    fn is_raw(&self) -> bool;

    /// Whether the search trusts the order of [`starts`](Self::starts), and leaves a candidate only
    /// for one that is clearly better. Recordings are often too few to tell small differences.
    fn is_conservative(&self) -> bool {
        false
    }

    /// The other plans from which a search may start. Each list holds one plan in sizes from the
    /// best to the cheapest. With none, the search starts from this plan.
    fn starts(&self, _: &Settings) -> Vec<Vec<SharedPlan>> {
        Vec::new()
    }

    /// This plan changed in one way, as far as the settings leave that open.
    fn changes(&self, _: Change, _: &Settings) -> Vec<SharedPlan> {
        Vec::new()
    }

    /// The few other plans that training tries when there is no search, if the flags leave that open.
    fn alternatives(&self, _: &Settings) -> Vec<SharedPlan> {
        Vec::new()
    }

    /// Whether the features suit a subject that lies anywhere, which their number does not show.
    fn ignores_place(&self) -> bool {
        false
    }

    /// The most copies of a sample that the plan wants varied in ways of its own, without jitter.
    fn own_copies(&self) -> usize {
        0
    }

    /// The strength of jitter where neither a flag nor the search sets it.
    fn default_jitter(&self) -> f32 {
        0.0
    }

    /// The strengths of jitter that the search tries.
    fn jitters(&self) -> &'static [f32] {
        &[]
    }

    /// The samples for each row of synthetic junk, in a large set.
    fn samples_to_junk(&self) -> usize {
        25
    }

    /// How many times fewer jittered copies this plan can afford than a picture's.
    fn copy_cost(&self) -> usize {
        1
    }

    /// Novelty takes at most this part of a budget: 4 for a quarter.
    fn novelty_share(&self) -> usize {
        4
    }

    /// Whether the samples have a left and a right, so that the search tries them mirrored.
    fn can_mirror(&self) -> bool {
        false
    }

    /// Whether mirrored copies of these samples would be unlike the rest of their classes.
    fn faces_one_way(&self, _: &Dataset, _: &[usize]) -> bool {
        false
    }

    /// Whether synthetic junk can be trained beside these samples. If a class rules that out, a
    /// warning says so.
    fn allows_synthetic_junk(&self, _: &Dataset, _: &[usize], _: &mut Vec<String>) -> bool {
        false
    }

    /// What the front end may be blind to, for a model that does little better than guessing.
    fn blind_spot(&self, _: &Settings) -> Option<&'static str> {
        None
    }
}

/// How far a value that never varied may move before it counts as changed: well above the rounding
/// of an f32, and of a number that was printed with six digits.
pub(super) fn least_change(value: f32) -> f32 {
    (1e-3 * value.abs()).max(1e-9)
}

/// Refuses a plan with more features than the format can hold.
pub(super) fn check_features(features: usize) -> Result<(), Error> {
    if features <= MAX_FEATURES {
        return Ok(());
    }
    Err(Error::Unsuitable(format!(
        "the model would have {features} features, and the limit is {MAX_FEATURES}; drop columns, \
         or use a smaller --resize or --grid"
    )))
}

/// The name of a row of `weights.csv`, and how often its loop runs. A name may come twice.
pub(crate) type CostTerms = Vec<(&'static str, u64)>;

/// A fitted front end: its part of a model file.
pub(crate) trait Section: Send + Sync {
    /// The fields that describe the input. All others are left at their defaults.
    fn fields(&self) -> Fields<'_>;

    /// The number of features, d.
    fn features(&self) -> usize;

    /// How often each loop of the front end runs for one sample.
    fn cost_terms(&self, core: Core) -> CostTerms;

    /// What it takes to read data for this front end.
    fn expected(&self, schema: Schema) -> Expected;

    /// What `inspect` and the report say of it.
    fn describe(&self, schema: &Schema) -> Description;

    /// What each of the first features stands for, in a model of normal data.
    fn feature_names(&self, schema: &Schema) -> Vec<String>;

    /// The front end with buffers for one thread.
    fn extractor(&self) -> Box<dyn Extractor + '_>;

    /// What makes further samples for one thread, if the plan has jitter or synthetic junk.
    fn augmenter(&self) -> Option<Box<dyn Augmenter + '_>> {
        None
    }

    /// What streams long sound through a front end that was just fitted.
    fn streamer(&self) -> Option<Box<dyn Streamer + '_>> {
        None
    }

    /// The sample's own bytes, if they are its features already, which then need no copy.
    fn features_in_place<'s>(&self, _: Sample<'s>) -> Option<&'s [u8]> {
        None
    }

    /// How `data` differs from what the front end was fitted to, where that harms its answers.
    fn warnings(&self, _: &Dataset) -> Vec<String> {
        Vec::new()
    }

    /// Shows what the front end makes of the samples at the indices `shown`, if it can take them.
    fn draw_features(&self, data: &Dataset, shown: &[usize]) -> Option<Markup>;

    /// Shows the sample at `index`, which the model got wrong.
    fn draw_mistake(&self, data: &Dataset, index: usize) -> Markup;

    /// How to read the drawings of mistakes, if they are wide plots and not small pictures.
    fn plot_legend(&self) -> Option<Markup> {
        None
    }
}

impl dyn Section + '_ {
    /// The features of these samples, one row after another.
    pub fn extract_all(&self, data: &Dataset, samples: &[usize]) -> Vec<u8> {
        let mut features = vec![0; samples.len() * self.features()];
        let rows = features.par_chunks_mut(self.features()).zip(samples).with_min_len(64);
        rows.for_each_init(
            || self.extractor(),
            |extractor, (out, &index)| extractor.extract(Sample::of(data, index), out),
        );
        features
    }

    /// The mean features of the class of the sample at `index`, if the front end takes them.
    pub(super) fn class_mean(&self, data: &Dataset, index: usize) -> Option<Vec<u8>> {
        let labels = data.labels();
        let members: Vec<usize> =
            (0..data.len()).filter(|&at| labels[at] == labels[index]).collect();
        let members = thinned(&members, 200);
        let mut extractor = self.extractor();
        let mut totals = vec![members.len() / 2; self.features()];
        for &member in &members {
            let features = extractor.features(Sample::of(data, member)).ok()?;
            totals.iter_mut().zip(features).for_each(|(total, &x)| *total += usize::from(x));
        }
        Some(totals.into_iter().map(|total| (total / members.len()) as u8).collect())
    }
}

/// Runs plr-infer's front end on samples as a data set holds them.
pub(crate) trait Extractor {
    /// The features of a sample, or why the front end refuses it.
    fn features<'a>(&'a mut self, sample: Sample<'a>) -> Result<&'a [u8], InputError>;

    /// Writes the features of a sample of the kind that the front end was made for.
    fn extract(&mut self, sample: Sample<'_>, out: &mut [u8]) {
        out.copy_from_slice(self.features(sample).expect("a sample that suits the front end"));
    }
}

/// Makes the features of samples that the data set lacks.
pub(crate) trait Augmenter {
    /// Writes those of a copy of `sample` that is changed at random, by `strength`.
    fn jitter(&mut self, sample: Sample<'_>, strength: f32, rng: &mut ChaCha8Rng, out: &mut [u8]);

    /// Sets whether later copies are also mirrored, if the plan can mirror.
    fn set_mirrored(&mut self, _: bool) {}

    /// Writes those of synthetic junk with the size of the sample `like`.
    fn junk(&mut self, like: Sample<'_>, rng: &mut ChaCha8Rng, out: &mut [u8]);
}

/// Gives the features of every window of a stream of sound, one row after another.
pub(crate) trait Streamer: Sync {
    /// Those of a recording.
    fn recorded(&self, sound: &[i16]) -> Vec<u8>;

    /// Whether the classes are words, so that there is made-up speech.
    fn can_speak(&self) -> bool;

    /// The background class to which made-up speech belongs. Without one, it is junk.
    fn speech_class(&self) -> Option<usize>;

    /// Those of a few windows' length of it. With `near_misses`, it holds parts of the keywords.
    fn made_up(&self, near_misses: bool, rng: &mut ChaCha8Rng) -> Vec<u8>;
}

/// A front end in words and numbers. The fields are those of `Summary`, and three lines of text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    pub name: &'static str,
    pub columns: Option<Vec<String>>,
    pub resize: Option<(u32, u32)>,
    pub grid: Option<(u32, u32)>,
    pub directions: Option<u32>,
    pub normalize: bool,
    pub extension: Extension,
    /// What firmware passes in, as `inspect` prints it.
    pub input: String,
    /// What is made of it, as `inspect` prints it.
    pub method: String,
    /// Both in short, for the report's heading.
    pub headline: String,
}
