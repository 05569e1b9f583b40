//! The features of some samples, of their jittered copies, and of junk.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::recipe::Recipe;
use super::task::{Fold, Task};
use crate::base::error::Error;
use crate::data::set::dataset::Dataset;
use crate::front_end::confined::confined;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{Augmenter, Extractor, Fitting, Section};
use crate::solver::class_weights::ClassWeights;
use crate::solver::problem::Problem;

/// The rows that one random stream fills.
const RUN: usize = 128;
/// Fewer samples than this are filled up with jittered copies, so that A sees enough of them.
const FEW_SAMPLES: usize = 2000;
const MOST_VERSIONS: usize = 32;
const MOST_BYTES: usize = 256 << 20;

/// What a cache may cost.
#[derive(Clone, Copy)]
pub(crate) struct CacheBudget {
    /// The most rows of features, jittered copies included.
    pub rows: usize,
    /// How long a front end that learns may train, as a share of the final model's.
    pub effort: f32,
}

impl CacheBudget {
    pub const FINAL: Self = Self { rows: 480_000, effort: 1.0 };
}

pub(crate) struct FeatureCache<'a> {
    pub section: Box<dyn Section>,
    data: &'a Dataset,
    /// The samples' indices in `data`. Everything else counts by place in this list.
    samples: Vec<usize>,
    /// Every sample as it is, unless its bytes are its features already.
    plain: Option<Vec<u8>>,
    /// All samples' first jittered copies, then their second, and so on.
    jittered: Vec<u8>,
    /// Likewise, but each version has junk of its own.
    junk: Vec<u8>,
    junk_each: usize,
    versions: usize,
    balance: bool,
    /// Further labels, each list with the rows of one or more versions.
    added: Vec<(Vec<usize>, Vec<u8>)>,
}

impl<'a> FeatureCache<'a> {
    /// The features of `samples`. A front end that learns from labels sees none of those that
    /// `fold` holds out.
    pub fn new(
        task: &Task<'a>,
        samples: &[usize],
        fold: Option<&Fold>,
        recipe: &Recipe,
        budget: CacheBudget,
    ) -> Result<Self, Error> {
        let Task { data, settings, .. } = *task;
        let training: Vec<usize> = match fold.filter(|_| recipe.plan.learns_from_labels()) {
            Some((rest, _)) => rest.iter().map(|&place| samples[place]).collect(),
            None => samples.to_vec(),
        };
        let balance = task.balances();
        let how = Fitting {
            seed: settings.seed,
            jitter: recipe.jitter,
            effort: budget.effort,
            for_anomalies: false,
            balance,
        };
        let section = recipe.plan.fit(data, &training, &how)?;
        let copies = (budget.rows / recipe.plan.copy_cost()).min(MOST_BYTES / section.features())
            / samples.len();
        let wanted = if recipe.jitter > 0.0 { usize::MAX } else { recipe.plan.own_copies() };
        let versions = copies.clamp(2, MOST_VERSIONS).min(wanted.saturating_add(1));
        // Every second version is mirrored.
        let versions = if recipe.mirror { (versions & !1).max(2) } else { versions };
        let confined = confined(data, samples);
        let sample = |row: usize| confined[row % samples.len()];

        let generator = RowGenerator { section: &*section, seed: settings.seed };
        let jittered = generator.rows((versions - 1) * samples.len(), 1, |row, tools, out| {
            let (augmenter, rng) = tools.augmenter();
            augmenter.set_mirrored(recipe.mirror && (row / samples.len()).is_multiple_of(2));
            augmenter.jitter(sample(row), recipe.jitter, rng, out);
        });
        let mix = task.junk.mix(samples.len(), recipe.plan.samples_to_junk());
        let junk =
            generator.rows(versions * mix.len(), 2, |row, tools, out| match mix.example(row) {
                Some(example) => tools.extractor.extract(example, out),
                None => {
                    let (augmenter, rng) = tools.augmenter();
                    // Samples come sorted by class, and junk should take after all of them.
                    augmenter.junk(sample(row * 7919), rng, out);
                }
            });
        let is_in_place = section.features_in_place(sample(0)).is_some();
        // If any angle may come, validation and novelty must not know the one that was taken.
        let turned = settings.any_angle.then(|| {
            generator.rows(samples.len(), 3, |row, tools, out| {
                let (augmenter, rng) = tools.augmenter();
                augmenter.jitter(sample(row), 0.0, rng, out);
            })
        });
        let plain = turned.or_else(|| (!is_in_place).then(|| section.extract_all(data, samples)));
        let samples = samples.to_vec();
        Ok(Self {
            section,
            data,
            samples,
            plain,
            jittered,
            junk,
            junk_each: mix.len(),
            versions,
            balance,
            added: Vec::new(),
        })
    }

    /// A cache for each of `folds` if the front end learns from labels, and else one for all.
    pub fn for_folds(
        task: &Task<'a>,
        samples: &[usize],
        folds: &[Fold],
        recipe: &Recipe,
        budget: CacheBudget,
    ) -> Result<Vec<Self>, Error> {
        let needed = if recipe.plan.learns_from_labels() { folds.len() } else { 1 };
        let cache = |fold| Self::new(task, samples, Some(fold), recipe, budget);
        folds.par_iter().take(needed).map(cache).collect()
    }

    /// Adds rows to every problem. `rows` has one for each label, and may go on with more versions.
    pub fn add(&mut self, labels: Vec<usize>, rows: Vec<u8>) {
        self.added.extend((!labels.is_empty()).then_some((labels, rows)));
    }

    fn row_of<'b>(&self, rows: &'b [u8], index: usize) -> &'b [u8] {
        let width = self.section.features();
        &rows[index * width..][..width]
    }

    /// The features of the samples at these places, as they are.
    pub fn rows(&self, places: &[usize]) -> Vec<&[u8]> {
        let row = |&place: &usize| match &self.plain {
            Some(plain) => self.row_of(plain, place),
            None => (self.section.features_in_place(Sample::of(self.data, self.samples[place])))
                .expect("every sample has the size of the first"),
        };
        places.iter().map(row).collect()
    }

    pub fn labels(&self, places: &[usize]) -> Vec<usize> {
        places.iter().map(|&place| self.data.labels()[self.samples[place]]).collect()
    }

    /// The training problem for the samples at these places, with their share of the junk.
    pub fn problem(&self, places: &[usize]) -> Problem<'_> {
        let (junk_each, of_samples) = (self.junk_each, self.samples.len());
        let (junk, classes) =
            ((junk_each * places.len()).div_ceil(of_samples), self.data.classes().len());
        let side_by_side = FEW_SAMPLES.div_ceil(places.len()).min(self.versions);
        let mut rows = self.rows(places);
        for version in 0..self.versions / side_by_side * side_by_side {
            if version > 0 {
                let first = (version - 1) * self.samples.len();
                rows.extend(places.iter().map(|place| self.row_of(&self.jittered, first + place)));
            }
            rows.extend((0..junk).map(|at| self.row_of(&self.junk, version * junk_each + at)));
            if (version + 1).is_multiple_of(side_by_side) {
                for (labels, added) in &self.added {
                    let versions = added.chunks(labels.len() * self.section.features());
                    let own = versions.cycle().nth(version / side_by_side).expect("some rows");
                    rows.extend(own.chunks(self.section.features()));
                }
            }
        }
        let mut labels = self.labels(places);
        let class_weights =
            if self.balance { ClassWeights::balancing(&labels) } else { ClassWeights::default() };
        labels.resize(places.len() + junk, classes);
        let outputs = classes + usize::from(junk > 0);
        let mut labels = labels.repeat(side_by_side);
        labels.extend(self.added.iter().flat_map(|(labels, _)| labels));
        let mut problem = Problem::new(rows, labels, outputs);
        problem.class_weights = class_weights;
        problem
    }
}

/// Makes rows of features at random, the same at any thread count.
struct RowGenerator<'a> {
    section: &'a dyn Section,
    seed: u64,
}

/// What one run of rows is made with.
struct Tools<'a> {
    extractor: Box<dyn Extractor + 'a>,
    augmenter: Option<Box<dyn Augmenter + 'a>>,
    rng: ChaCha8Rng,
}

impl Tools<'_> {
    fn augmenter(&mut self) -> (&mut dyn Augmenter, &mut ChaCha8Rng) {
        let augmenter =
            self.augmenter.as_mut().expect("a plan that allows jitter or synthetic junk");
        (&mut **augmenter, &mut self.rng)
    }
}

impl RowGenerator<'_> {
    /// `fill` writes each row, given its number.
    fn rows(
        &self,
        count: usize,
        stream: u64,
        fill: impl Fn(usize, &mut Tools<'_>, &mut [u8]) + Sync,
    ) -> Vec<u8> {
        let Self { section, seed } = *self;
        let width = section.features();
        let mut features = vec![0; count * width];
        features.par_chunks_mut(RUN * width).enumerate().for_each(|(run, rows)| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(stream << 32 | run as u64);
            let mut tools =
                Tools { extractor: section.extractor(), augmenter: section.augmenter(), rng };
            for (at, out) in rows.chunks_mut(width).enumerate() {
                fill(run * RUN + at, &mut tools, out);
            }
        });
        features
    }
}
