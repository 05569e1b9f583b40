//! Step 4 of `alm`: passes of mini-batch Adam, through the rounding when weights have few bits.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::gradient::{Batch, Goal};
use super::linalg::{column, column_mut, multiply, vectorized};
use super::problem::INPUT_DEVIATION;
use super::projection::{level_steps, rounded, top_code, update_steps};
use super::{Parameters, Problem, Projection, knob};

/// The samples that one thread takes at a time.
const PIECE: usize = 64;
/// The columns of W that one thread takes at a time, at most.
const STRIP: usize = 256;
/// With fewer weights than this, handing work to another thread costs more than it saves.
const PARALLEL_WEIGHTS: usize = 8192;
const NOISE_STARTS: usize = 1 << 14;
const DECAYS: (f32, f32) = (0.9, 0.999);

/// Adam's averages of a matrix's gradient and of its square.
struct Moments {
    gradient: Mat<f32>,
    first: Mat<f32>,
    second: Mat<f32>,
}

#[derive(Clone, Copy)]
struct Update {
    rate: f32,
    /// 2λ/(βn).
    decay: f32,
}

impl Moments {
    fn new(rows: usize, columns: usize) -> Self {
        let zeros = || Mat::zeros(rows, columns);
        Self { gradient: zeros(), first: zeros(), second: zeros() }
    }

    fn descend(&mut self, mut weights: MatMut<f32>, update: Update) {
        vectorized(
            #[inline(always)]
            || {
                for at in 0..weights.ncols() {
                    let moments = self
                        .first
                        .col_as_slice_mut(at)
                        .iter_mut()
                        .zip(self.second.col_as_slice_mut(at));
                    let pairs = column_mut(weights.rb_mut(), at)
                        .iter_mut()
                        .zip(self.gradient.col_as_slice(at));
                    for ((weight, gradient), (first, second)) in pairs.zip(moments) {
                        // The tiny terms keep dead units' values from becoming subnormal, and slow.
                        let gradient = gradient + update.decay * *weight + 1e-18;
                        *first += (1.0 - DECAYS.0) * (gradient - *first);
                        *second += (1.0 - DECAYS.1) * (gradient * gradient + 1e-18 - *second);
                        *weight -= update.rate * *first / (second.sqrt() + 1e-8);
                    }
                }
            },
        );
    }
}

/// Some columns of W, with their moments.
struct Strip<'a> {
    first: usize,
    /// The weights that the gradient moves.
    exact: MatMut<'a, f32>,
    moments: &'a mut Moments,
}

pub(super) struct Adam {
    parameters: Parameters,
    rng: ChaCha8Rng,
    order: Vec<usize>,
    pieces: Vec<Batch>,
    /// W before rounding, a strip at a time.
    strips: Vec<(Mat<f32>, Moments)>,
    dictionary_moments: Moments,
    /// Each batch adds slices of this to its inputs.
    noise: Vec<f32>,
    passes_done: usize,
    steps_done: usize,
    steps_in_all: usize,
}

impl Adam {
    pub fn new(problem: &Problem<'_>, parameters: &Parameters, projection: &Projection) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(parameters.seed);
        rng.set_stream(1);
        let (units, columns) = projection.weights.shape();
        let pieces = knob("PIECES", if problem.samples() < 4000 { 1.0 } else { 2.0 }) as usize;
        let strip = columns.div_ceil(columns.div_ceil(STRIP).next_multiple_of(2));
        let strips = (0..columns).step_by(strip).map(|first| {
            let weights = projection.weights.subcols(first, strip.min(columns - first));
            (weights.to_owned(), Moments::new(units, weights.ncols()))
        });
        let reach = parameters.noise * INPUT_DEVIATION * 3_f32.sqrt();
        let noise_len = if reach > 0.0 { NOISE_STARTS + columns } else { 0 };
        Self {
            parameters: *parameters,
            noise: (0..noise_len).map(|_| rng.random_range(-reach..reach)).collect(),
            rng,
            order: (0..problem.samples()).collect(),
            pieces: (0..pieces).map(|_| Batch::new(problem, units, PIECE)).collect(),
            strips: strips.collect(),
            dictionary_moments: Moments::new(problem.outputs, units + 1),
            passes_done: 0,
            steps_done: 0,
            steps_in_all: parameters.iterations
                * parameters.passes
                * problem.samples().div_ceil(pieces * PIECE),
        }
    }

    /// The number of the next pass, which selects the samples' versions.
    pub fn next_pass(&self) -> usize {
        self.passes_done
    }

    pub fn pass(
        &mut self,
        projection: &mut Projection,
        dictionary: &mut Mat<f32>,
        goal: &Goal<'_>,
    ) {
        let mut order = std::mem::take(&mut self.order);
        order.shuffle(&mut self.rng);
        let joint = knob("JOINT", 1.0);
        let warm = knob("WARM", 0.2);
        let batches = order.len().div_ceil(self.pieces.len() * PIECE);
        for index in 0..batches {
            let batch = &order[index * order.len() / batches..(index + 1) * order.len() / batches];
            self.find_slopes(projection, &Goal { dictionary: dictionary.as_ref(), ..*goal }, batch);
            let update = self.next_update(order.len());
            if self.parameters.bits < 8
                && self.steps_done as f32 >= warm * self.steps_in_all as f32
                && (self.steps_done % 32 == 0 || projection.steps.is_none())
            {
                let mut whole = Mat::zeros(projection.hidden(), projection.weights.ncols());
                let mut first = 0;
                for (exact, _) in &self.strips {
                    whole.subcols_mut(first, exact.ncols()).copy_from(exact);
                    first += exact.ncols();
                }
                projection.steps = Some(level_steps(whole.as_ref(), self.parameters.bits));
            }
            self.move_weights(projection, batch.len(), update);
            if joint > 0.0 {
                for (index, piece) in self.pieces.iter().filter(|piece| piece.len > 0).enumerate() {
                    let mode = if index == 0 { Accum::Replace } else { Accum::Add };
                    let (errors, hidden) =
                        (piece.errors.subcols(0, piece.len), piece.hidden.subcols(0, piece.len));
                    multiply(
                        self.dictionary_moments.gradient.as_mut(),
                        mode,
                        errors,
                        hidden.transpose(),
                        2.0 / batch.len() as f32,
                    );
                }
                self.dictionary_moments
                    .descend(dictionary.as_mut(), Update { rate: joint * update.rate, ..update });
            }
        }
        self.order = order;
        self.passes_done += 1;
    }

    fn is_parallel(projection: &Projection) -> bool {
        projection.weights.nrows() * projection.weights.ncols() >= PARALLEL_WEIGHTS
    }

    fn find_slopes(&mut self, projection: &Projection, goal: &Goal<'_>, batch: &[usize]) {
        let (noise, pass, salt) =
            (&self.noise, self.passes_done, self.rng.random::<u32>() as usize);
        let share = batch.len().div_ceil(self.pieces.len());
        let work = |(piece, samples): (&mut Batch, &[usize])| {
            piece.load(goal.problem, samples, pass);
            if !noise.is_empty() {
                for (at, sample) in samples.iter().enumerate() {
                    let noise =
                        &noise[sample.wrapping_mul(7919).wrapping_add(salt) % NOISE_STARTS..];
                    let inputs = &mut piece.inputs.col_as_slice_mut(at)[..goal.problem.features()];
                    inputs.iter_mut().zip(noise).for_each(|(input, noise)| *input += noise);
                }
            }
            piece.find_slopes(projection, goal, samples);
        };
        if Self::is_parallel(projection) {
            self.pieces.par_iter_mut().zip(batch.par_chunks(share)).for_each(work);
        } else {
            self.pieces.iter_mut().zip(batch.chunks(share)).for_each(work);
        }
    }

    /// The rate falls along half a cosine, and includes Adam's correction for the moments' start.
    fn next_update(&mut self, samples: usize) -> Update {
        let progress = self.steps_done as f32 / self.steps_in_all as f32;
        self.steps_done += 1;
        let steps = self.steps_done as f32;
        let correction =
            (1.0 - libm::powf(DECAYS.1, steps)).sqrt() / (1.0 - libm::powf(DECAYS.0, steps));
        let schedule = 0.5 + 0.5 * libm::cosf(std::f32::consts::PI * progress);
        Update {
            rate: self.parameters.learning_rate * schedule * correction,
            decay: 2.0 * self.parameters.ridge() / samples as f32,
        }
    }

    fn move_weights(&mut self, projection: &mut Projection, batch: usize, update: Update) {
        let parallel = Self::is_parallel(projection);
        let mover = Mover {
            pieces: &self.pieces,
            factor: 2.0 / batch as f32,
            update,
            steps: projection.steps.as_deref(),
            top: top_code(self.parameters.bits),
            features: projection.weights.ncols() - 1,
            parallel,
        };
        mover.run(&mut self.strips, projection.weights.as_mut(), 0);
    }
}

struct Mover<'a> {
    pieces: &'a [Batch],
    factor: f32,
    update: Update,
    steps: Option<&'a [f32]>,
    top: f32,
    features: usize,
    parallel: bool,
}

impl Mover<'_> {
    fn run(&self, strips: &mut [(Mat<f32>, Moments)], mut used: MatMut<f32>, first: usize) {
        let [(exact, moments)] = strips else {
            let (left, right) = strips.split_at_mut(strips.len() / 2);
            let width = left.iter().map(|strip| strip.0.ncols()).sum();
            let (left_used, right_used) = used.split_at_col_mut(width);
            let halves = (
                || self.run(left, left_used, first),
                || self.run(right, right_used, first + width),
            );
            if self.parallel {
                rayon::join(halves.0, halves.1)
            } else {
                (halves.0(), halves.1())
            };
            return;
        };
        for (index, piece) in self.pieces.iter().enumerate() {
            let mode = if index == 0 { Accum::Replace } else { Accum::Add };
            piece.weight_gradient(first, moments.gradient.as_mut(), mode, self.factor);
        }
        moments.descend(exact.as_mut(), self.update);
        vectorized(
            #[inline(always)]
            || {
                for at in 0..exact.ncols() {
                    let (used, exact) = (column_mut(used.rb_mut(), at), exact.col_as_slice(at));
                    match self.steps {
                        Some(steps) if first + at < self.features => {
                            for ((used, &exact), &step) in used.iter_mut().zip(exact).zip(steps) {
                                *used = rounded(exact, step, self.top);
                            }
                        }
                        _ => used.iter_mut().zip(exact).for_each(|(used, &exact)| *used = exact),
                    }
                }
            },
        );
    }
}
