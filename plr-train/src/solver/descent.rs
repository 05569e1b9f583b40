//! Step 4 of `alm`: passes of mini-batch Adam, through the rounding when weights have few bits.
//!
//! A step has two rounds. In one, each strip of W follows the last batch's gradients and takes the next
//! batch forward. In the other, each shard of that batch adds up the strips' sums and finds its gradients.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use faer::{Accum, Mat};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::adam::{Moments, Update};
use super::gradient::{Batch, FixedTerms};
use super::linalg::padded;
use super::parameters::Parameters;
use super::problem::{INPUT_DEVIATION, Problem};
use super::projection::Projection;
use super::rounding::Levels;
use super::spin_pool::SpinPool;
use super::strip::Strip;
use crate::base::settings::Activation;

/// The samples in a shard of a batch, at most.
const SHARD: usize = 64;
/// From this many samples on, a batch has two shards.
const MANY_SAMPLES: usize = 4000;
/// The columns of W in a strip, at most.
const STRIP: usize = 400;
/// With fewer weights than this, handing work to another thread costs more than it saves.
const PARALLEL_WEIGHTS: usize = 16_384;
/// Rounding starts after this part of the steps, once the weights have found their sizes.
const UNROUNDED_PART: usize = 5;
/// The levels follow the weights' sizes once in this many steps.
const LEVEL_INTERVAL: usize = 32;
const NOISE_STARTS: usize = 1 << 14;

pub(super) struct Descent {
    parameters: Parameters,
    rng: ChaCha8Rng,
    order: Vec<usize>,
    parts: Parts,
    dictionary_moments: Moments,
    passes_done: usize,
    steps_done: usize,
}

/// What threads take one of at a time. Rounds keep them apart, so no lock is ever waited for.
struct Parts {
    strips: Vec<RwLock<Strip>>,
    shards: Vec<RwLock<Shard>>,
    /// G for a whole batch: a copy for each strip.
    gradients: Vec<RwLock<Mat<f32>>>,
    /// Every sample in a batch gets a slice of this added, from a random start.
    noise: Vec<f32>,
}

struct Shard {
    batch: Batch,
    /// Its share of the gradient of A.
    gradient: Mat<f32>,
}

/// What the next round does, and what with.
struct Job<'a> {
    finds_gradients: bool,
    /// The batch that goes forward. It is empty after the last.
    batch: &'a [usize],
    /// Where the batch's noise starts.
    salt: usize,
    /// How the strips follow the gradients of the batch before, if there was one.
    update: Option<Update>,
    levels: &'a mut Option<Levels>,
    dictionary: &'a mut Mat<f32>,
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().expect("no panic on another thread")
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().expect("no panic on another thread")
}

impl Descent {
    pub fn new(problem: &Problem<'_>, parameters: &Parameters, projection: &Projection) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(parameters.seed);
        rng.set_stream(1);
        let (units, columns) = projection.weights.shape();
        let shards = if problem.samples() < MANY_SAMPLES { 1 } else { 2 };
        let strips = match units * columns {
            PARALLEL_WEIGHTS.. => columns.div_ceil(STRIP).next_multiple_of(2),
            _ => 1,
        };
        let strip = |at: usize| {
            let own = at * columns / strips..(at + 1) * columns / strips;
            Strip::new(projection.weights.as_ref(), own, shards * SHARD)
        };
        let shard = |_| Shard {
            batch: Batch::new(problem, units, SHARD),
            gradient: Mat::zeros(problem.outputs, units + 1),
        };
        let reach = parameters.noise * INPUT_DEVIATION * 3_f32.sqrt();
        let noise_len = if reach > 0.0 { NOISE_STARTS + columns } else { 0 };
        let parts = Parts {
            strips: (0..strips).map(strip).map(RwLock::new).collect(),
            shards: (0..shards).map(shard).map(RwLock::new).collect(),
            gradients: (0..strips).map(|_| RwLock::new(padded(units, shards * SHARD))).collect(),
            noise: (0..noise_len).map(|_| rng.random_range(-reach..reach)).collect(),
        };
        Self {
            parameters: *parameters,
            rng,
            order: (0..problem.samples()).collect(),
            parts,
            dictionary_moments: Moments::new(problem.outputs, units + 1),
            passes_done: 0,
            steps_done: 0,
        }
    }

    /// The weights before rounding, and all of Adam's averages.
    #[cfg(test)]
    pub fn state(&self) -> Vec<Mat<f32>> {
        let mut state = self.dictionary_moments.averages().to_vec();
        for strip in self.parts.strips.iter().map(read) {
            state.push(strip.exact().to_owned());
            state.extend(strip.averages());
        }
        state
    }

    /// Moves W and b. A moves with them, as it would otherwise lag behind for a whole iteration.
    pub fn pass(
        &mut self,
        projection: &mut Projection,
        dictionary: &mut Mat<f32>,
        fixed: &FixedTerms<'_>,
    ) {
        self.order.shuffle(&mut self.rng);
        let Self { ref parameters, ref order, ref parts, passes_done, .. } = *self;
        let Parameters { learning_rate, iterations, passes, bits, activation, .. } = *parameters;
        let batches = order.len().div_ceil(parts.shards.len() * SHARD);
        let steps = iterations * passes * batches;
        let decay = 2.0 * parameters.ridge() / order.len() as f32;
        let units = projection.hidden();
        let job = RwLock::new(Job {
            finds_gradients: false,
            batch: &[],
            salt: 0,
            update: None,
            levels: &mut projection.levels,
            dictionary,
        });
        let work = |part: usize| match &*read(&job) {
            job if job.finds_gradients => parts.find_gradients(part, job, fixed, activation),
            job => parts.advance_strip(part, job, fixed.problem, passes_done),
        };
        SpinPool::gather(parts.strips.len(), &work, |pool| {
            for index in 0..batches {
                let mut next = write(&job);
                next.batch =
                    &order[index * order.len() / batches..(index + 1) * order.len() / batches];
                next.salt = self.rng.random::<u16>().into();
                drop(next);
                pool.round();
                write(&job).finds_gradients = true;
                pool.round();

                let mut next = write(&job);
                let rounded_steps = self.steps_done.checked_sub(steps / UNROUNDED_PART);
                if bits < 8 && rounded_steps.is_some_and(|done| done.is_multiple_of(LEVEL_INTERVAL))
                {
                    parts.fit_levels(next.levels.get_or_insert_with(|| Levels::new(bits, units)));
                }
                let update = Update::new(learning_rate, decay, self.steps_done, steps);
                parts.add_gradients(&mut self.dictionary_moments.gradient);
                self.dictionary_moments.descend(next.dictionary.as_mut(), update);
                next.update = Some(update);
                next.finds_gradients = false;
                self.steps_done += 1;
            }
            write(&job).batch = &[];
            pool.round();
        });
        for strip in parts.strips.iter().map(read) {
            projection.weights.get_mut(.., strip.columns.clone()).copy_from(strip.weights());
        }
        self.passes_done += 1;
    }
}

impl Parts {
    fn advance_strip(&self, part: usize, job: &Job<'_>, problem: &Problem<'_>, pass: usize) {
        let mut strip = write(&self.strips[part]);
        if let Some(update) = job.update {
            let mut gradients = write(&self.gradients[part]);
            let mut samples = 0;
            for shard in self.shards.iter().map(read) {
                let own = shard.batch.gradients();
                gradients.subcols_mut(samples, own.ncols()).copy_from(own);
                samples += own.ncols();
            }
            strip.descend(gradients.subcols(0, samples), update, job.levels.as_ref());
        }
        let row = |&sample: &usize| {
            let start = (sample % NOISE_STARTS * 7919 + job.salt) % NOISE_STARTS;
            (problem.row(sample, pass), self.noise.get(start..).unwrap_or_default())
        };
        strip.forward(problem, job.batch.iter().map(row));
    }

    /// The strips' threads share out the shards.
    fn find_gradients(
        &self,
        part: usize,
        job: &Job<'_>,
        fixed: &FixedTerms<'_>,
        activation: Activation,
    ) {
        let (shards, strips) = (self.shards.len(), self.strips.len());
        let start = |shard: usize| shard * job.batch.len() / shards;
        for at in (0..shards).filter(|at| at * strips / shards == part) {
            let Shard { batch, gradient } = &mut *write(&self.shards[at]);
            let samples = &job.batch[start(at)..start(at + 1)];
            let mut sums = batch.sums(samples.len());
            sums.fill(0.0);
            for strip in self.strips.iter().map(read) {
                sums += strip.sums.subcols(start(at), samples.len());
            }
            batch.find_gradients(activation, job.dictionary.as_ref(), fixed, samples);
            let factor = 2.0 / job.batch.len() as f32;
            batch.dictionary_gradient(gradient.as_mut(), Accum::Replace, factor);
        }
    }

    fn add_gradients(&self, total: &mut Mat<f32>) {
        total.fill(0.0);
        for shard in self.shards.iter().map(read) {
            *total += &shard.gradient;
        }
    }

    fn fit_levels(&self, levels: &mut Levels) {
        let strips: Vec<_> = self.strips.iter().map(read).collect();
        levels.fit_strips(strips.iter().map(|strip| strip.exact()));
    }
}
