//! Step 4 of `alm`: passes of mini-batch Adam, through the rounding when weights have few bits.
//! All buffers are made once, so a pass allocates nothing.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::adam::{Moments, Update};
use super::gradient::{Batch, Goal};
use super::parameters::Parameters;
use super::problem::{INPUT_DEVIATION, Problem};
use super::projection::Projection;
use super::rounding::Levels;

/// The samples that one thread takes at a time.
const PIECE: usize = 64;
/// From this many samples on, a batch has two pieces.
const MANY_SAMPLES: usize = 4000;
/// The columns of W that one thread takes at a time, at most.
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
    pieces: Vec<Batch>,
    /// W before rounding: what the gradient moves.
    exact: Mat<f32>,
    /// The moments of W, a strip of columns at a time.
    strips: Vec<Moments>,
    dictionary_moments: Moments,
    /// Every sample in a batch gets a slice of this added, from a random start.
    noise: Vec<f32>,
    is_parallel: bool,
    passes_done: usize,
    steps_done: usize,
}

impl Descent {
    pub fn new(problem: &Problem<'_>, parameters: &Parameters, projection: &Projection) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(parameters.seed);
        rng.set_stream(1);
        let (units, columns) = projection.weights.shape();
        let pieces = if problem.samples() < MANY_SAMPLES { 1 } else { 2 };
        let is_parallel = units * columns >= PARALLEL_WEIGHTS;
        let strip = columns.div_ceil(if is_parallel {
            columns.div_ceil(STRIP).next_multiple_of(2)
        } else {
            1
        });
        let reach = parameters.noise * INPUT_DEVIATION * 3_f32.sqrt();
        let noise_len = if reach > 0.0 { NOISE_STARTS + columns } else { 0 };
        Self {
            parameters: *parameters,
            noise: (0..noise_len).map(|_| rng.random_range(-reach..reach)).collect(),
            rng,
            order: (0..problem.samples()).collect(),
            pieces: (0..pieces).map(|_| Batch::new(problem, units, PIECE)).collect(),
            exact: projection.weights.clone(),
            strips: (0..columns)
                .step_by(strip)
                .map(|first| Moments::new(units, strip.min(columns - first)))
                .collect(),
            dictionary_moments: Moments::new(problem.outputs, units + 1),
            is_parallel,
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
        let Parameters { learning_rate, iterations, passes, bits, .. } = self.parameters;
        let mut order = std::mem::take(&mut self.order);
        order.shuffle(&mut self.rng);
        let batches = order.len().div_ceil(self.pieces.len() * PIECE);
        let (steps, decay) =
            (iterations * passes * batches, 2.0 * self.parameters.ridge() / order.len() as f32);
        for index in 0..batches {
            let batch = &order[index * order.len() / batches..(index + 1) * order.len() / batches];
            self.find_slopes(projection, dictionary, goal, batch);
            let rounded_steps = self.steps_done.checked_sub(steps / UNROUNDED_PART);
            if bits < 8 && rounded_steps.is_some_and(|done| done.is_multiple_of(LEVEL_INTERVAL)) {
                projection
                    .levels
                    .get_or_insert_with(|| Levels::new(bits, self.exact.nrows()))
                    .fit(self.exact.as_ref());
            }
            let update = Update::new(learning_rate, decay, self.steps_done, steps);
            let factor = 2.0 / batch.len() as f32;
            let (pieces, levels) = (&self.pieces[..], projection.levels.as_ref());
            let step = Step { pieces, factor, update, levels, columns: self.exact.ncols() };
            step.move_strips(&mut self.strips, self.exact.as_mut(), projection.weights.as_mut(), 0);
            step.move_dictionary(&mut self.dictionary_moments, dictionary);
            self.steps_done += 1;
        }
        self.order = order;
        self.passes_done += 1;
    }

    fn find_slopes(
        &mut self,
        projection: &Projection,
        dictionary: &Mat<f32>,
        goal: &Goal<'_>,
        batch: &[usize],
    ) {
        let (noise, pass, salt) =
            (&self.noise, self.passes_done, usize::from(self.rng.random::<u16>()));
        let share = batch.len().div_ceil(self.pieces.len());
        let work =
            |(piece, samples): (&mut Batch, &[usize])| {
                piece.load(goal.problem, samples, pass);
                if !noise.is_empty() {
                    piece.add_noise(samples.iter().map(|sample| {
                        &noise[(sample % NOISE_STARTS * 7919 + salt) % NOISE_STARTS..]
                    }));
                }
                piece.find_slopes(projection, dictionary.as_ref(), goal, samples);
            };
        if self.is_parallel {
            self.pieces.par_iter_mut().zip(batch.par_chunks(share)).for_each(work);
        } else {
            self.pieces.iter_mut().zip(batch.chunks(share)).for_each(work);
        }
    }
}

/// One batch's update, once its slopes are known.
struct Step<'a> {
    pieces: &'a [Batch],
    factor: f32,
    update: Update,
    levels: Option<&'a Levels>,
    /// The columns of all of W, b included.
    columns: usize,
}

impl Step<'_> {
    fn pieces(&self) -> impl Iterator<Item = (&Batch, Accum)> {
        self.pieces
            .iter()
            .enumerate()
            .map(|(at, piece)| (piece, if at == 0 { Accum::Replace } else { Accum::Add }))
    }

    /// Moves the columns of W from `first` on, and copies them, rounded, to `used`.
    fn move_strips(
        &self,
        strips: &mut [Moments],
        mut exact: MatMut<f32>,
        mut used: MatMut<f32>,
        first: usize,
    ) {
        let [moments] = strips else {
            let (left, right) = strips.split_at_mut(strips.len() / 2);
            let width = left.iter().map(|strip| strip.gradient.ncols()).sum();
            let (exact, used) = (exact.split_at_col_mut(width), used.split_at_col_mut(width));
            rayon::join(
                || self.move_strips(left, exact.0, used.0, first),
                || self.move_strips(right, exact.1, used.1, first + width),
            );
            return;
        };
        for (piece, mode) in self.pieces() {
            piece.weight_gradient(first, moments.gradient.as_mut(), mode, self.factor);
        }
        moments.descend(exact.rb_mut(), self.update);
        let rounded = self.levels.map_or(0, |levels| {
            let weights = exact.ncols().min(self.columns - 1 - first);
            levels.round(exact.rb().subcols(0, weights), used.rb_mut().subcols_mut(0, weights));
            weights
        });
        used.get_mut(.., rounded..).copy_from(exact.rb().get(.., rounded..));
    }

    fn move_dictionary(&self, moments: &mut Moments, dictionary: &mut Mat<f32>) {
        for (piece, mode) in self.pieces() {
            piece.dictionary_gradient(moments.gradient.as_mut(), mode, self.factor);
        }
        moments.descend(dictionary.as_mut(), self.update);
    }
}
