//! Step 4 of `alm`: passes of mini-batch Adam, through the rounding when weights have few bits.
//!
//! A step has two rounds. In one, each strip of W follows the last batch's slopes and takes the next
//! batch forward. In the other, each piece of that batch adds up the strips' sums and finds its slopes.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use faer::{Accum, Mat};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::adam::{Moments, Update};
use super::crew::Crew;
use super::gradient::{Batch, Goal};
use super::parameters::Parameters;
use super::problem::{INPUT_DEVIATION, Problem};
use super::projection::Projection;
use super::rounding::Levels;
use super::strip::Strip;
use crate::base::settings::Activation;

/// The samples in a piece of a batch, at most.
const PIECE: usize = 64;
/// From this many samples on, a batch has two pieces.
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
    pieces: Vec<RwLock<Piece>>,
    /// G for a whole batch: a copy for each strip.
    slopes: Vec<RwLock<Mat<f32>>>,
    /// Every sample in a batch gets a slice of this added, from a random start.
    noise: Vec<f32>,
}

struct Piece {
    batch: Batch,
    /// Its share of the gradient of A.
    gradient: Mat<f32>,
}

/// What the next round does, and what with.
struct Orders<'a> {
    finds_slopes: bool,
    /// The batch that goes forward. It is empty after the last.
    batch: &'a [usize],
    /// Where the batch's noise starts.
    salt: usize,
    /// How the strips follow the slopes of the batch before, if there was one.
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
        let pieces = if problem.samples() < MANY_SAMPLES { 1 } else { 2 };
        let strips = match units * columns {
            PARALLEL_WEIGHTS.. => columns.div_ceil(STRIP).next_multiple_of(2),
            _ => 1,
        };
        let strip = |at: usize| {
            let own = at * columns / strips..(at + 1) * columns / strips;
            Strip::new(projection.weights.as_ref(), own, pieces * PIECE)
        };
        let piece = |_| Piece {
            batch: Batch::new(problem, units, PIECE),
            gradient: Mat::zeros(problem.outputs, units + 1),
        };
        let reach = parameters.noise * INPUT_DEVIATION * 3_f32.sqrt();
        let noise_len = if reach > 0.0 { NOISE_STARTS + columns } else { 0 };
        let parts = Parts {
            strips: (0..strips).map(strip).map(RwLock::new).collect(),
            pieces: (0..pieces).map(piece).map(RwLock::new).collect(),
            slopes: (0..strips).map(|_| RwLock::new(Mat::zeros(units, pieces * PIECE))).collect(),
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

    /// Moves W and b. A moves with them, as it would otherwise lag behind for a whole iteration.
    pub fn pass(
        &mut self,
        projection: &mut Projection,
        dictionary: &mut Mat<f32>,
        goal: &Goal<'_>,
    ) {
        self.order.shuffle(&mut self.rng);
        let Self { ref parameters, ref order, ref parts, passes_done, .. } = *self;
        let Parameters { learning_rate, iterations, passes, bits, activation, .. } = *parameters;
        let batches = order.len().div_ceil(parts.pieces.len() * PIECE);
        let steps = iterations * passes * batches;
        let decay = 2.0 * parameters.ridge() / order.len() as f32;
        let units = projection.hidden();
        let orders = RwLock::new(Orders {
            finds_slopes: false,
            batch: &[],
            salt: 0,
            update: None,
            levels: &mut projection.levels,
            dictionary,
        });
        let work = |part: usize| match &*read(&orders) {
            orders if orders.finds_slopes => parts.find_slopes(part, orders, goal, activation),
            orders => parts.advance_strip(part, orders, goal.problem, passes_done),
        };
        Crew::gather(parts.strips.len(), &work, |crew| {
            for index in 0..batches {
                let mut next = write(&orders);
                next.batch =
                    &order[index * order.len() / batches..(index + 1) * order.len() / batches];
                next.salt = self.rng.random::<u16>().into();
                drop(next);
                crew.round();
                write(&orders).finds_slopes = true;
                crew.round();

                let mut next = write(&orders);
                let rounded_steps = self.steps_done.checked_sub(steps / UNROUNDED_PART);
                if bits < 8 && rounded_steps.is_some_and(|done| done.is_multiple_of(LEVEL_INTERVAL))
                {
                    parts.fit_levels(next.levels.get_or_insert_with(|| Levels::new(bits, units)));
                }
                let update = Update::new(learning_rate, decay, self.steps_done, steps);
                parts.add_gradients(&mut self.dictionary_moments.gradient);
                self.dictionary_moments.descend(next.dictionary.as_mut(), update);
                next.update = Some(update);
                next.finds_slopes = false;
                self.steps_done += 1;
            }
            write(&orders).batch = &[];
            crew.round();
        });
        for strip in parts.strips.iter().map(read) {
            projection.weights.get_mut(.., strip.columns.clone()).copy_from(strip.weights());
        }
        self.passes_done += 1;
    }
}

impl Parts {
    fn advance_strip(&self, part: usize, orders: &Orders<'_>, problem: &Problem<'_>, pass: usize) {
        let mut strip = write(&self.strips[part]);
        if let Some(update) = orders.update {
            let mut slopes = write(&self.slopes[part]);
            let mut samples = 0;
            for piece in self.pieces.iter().map(read) {
                let own = piece.batch.slopes();
                slopes.subcols_mut(samples, own.ncols()).copy_from(own);
                samples += own.ncols();
            }
            strip.descend(slopes.subcols(0, samples), update, orders.levels.as_ref());
        }
        let row = |&sample: &usize| {
            let start = (sample % NOISE_STARTS * 7919 + orders.salt) % NOISE_STARTS;
            (problem.row(sample, pass), self.noise.get(start..).unwrap_or_default())
        };
        strip.forward(problem, orders.batch.iter().map(row));
    }

    /// The strips' threads share out the pieces.
    fn find_slopes(
        &self,
        part: usize,
        orders: &Orders<'_>,
        goal: &Goal<'_>,
        activation: Activation,
    ) {
        let (pieces, strips) = (self.pieces.len(), self.strips.len());
        let start = |piece: usize| piece * orders.batch.len() / pieces;
        for at in (0..pieces).filter(|at| at * strips / pieces == part) {
            let Piece { batch, gradient } = &mut *write(&self.pieces[at]);
            let samples = &orders.batch[start(at)..start(at + 1)];
            let mut sums = batch.sums(samples.len());
            sums.fill(0.0);
            for strip in self.strips.iter().map(read) {
                sums += strip.sums.subcols(start(at), samples.len());
            }
            batch.find_slopes(activation, orders.dictionary.as_ref(), goal, samples);
            let factor = 2.0 / orders.batch.len() as f32;
            batch.dictionary_gradient(gradient.as_mut(), Accum::Replace, factor);
        }
    }

    fn add_gradients(&self, total: &mut Mat<f32>) {
        total.fill(0.0);
        for piece in self.pieces.iter().map(read) {
            *total += &piece.gradient;
        }
    }

    fn fit_levels(&self, levels: &mut Levels) {
        let strips: Vec<_> = self.strips.iter().map(read).collect();
        levels.fit_strips(strips.iter().map(|strip| strip.exact()));
    }
}
