//! F = f(WX + b), and the rounding of W to few bits.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::linalg::{BLOCK, blocks_mut, column, column_mut, multiply, vectorized};
use super::problem::INPUT_DEVIATION;
use super::{Centring, Parameters, Problem};
use crate::Activation;

/// The code from 0 to `top` whose level, `code − top/2`, is nearest to `steps`.
#[inline(always)]
pub(crate) fn nearest_code(steps: f32, top: f32) -> f32 {
    (steps + 0.5 * (top + 1.0)).floor().max(0.0).min(top)
}

#[derive(Clone, Debug)]
pub(crate) struct Projection {
    /// W, with b as its last column.
    pub weights: Mat<f32>,
    /// The distance between each unit's levels, if W has been rounded to few bits.
    pub steps: Option<Vec<f32>>,
    pub activation: Activation,
    pub centring: Centring,
}

impl Projection {
    pub(super) fn random(problem: &Problem<'_>, parameters: &Parameters) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(parameters.seed);
        let features = problem.features();
        let deviation = match parameters.activation {
            Activation::Relu => super::knob("INIT", 0.3),
            Activation::Sigmoid => 1.0,
        };
        let reach = deviation / INPUT_DEVIATION * (3.0 / features as f32).sqrt();
        let weights = Mat::from_fn(parameters.hidden, features + 1, |_, feature| {
            let reach = if feature == features { 0.5 * deviation } else { reach };
            rng.random_range(-reach..reach)
        });
        Self {
            weights,
            steps: None,
            activation: parameters.activation,
            centring: problem.centring.clone(),
        }
    }

    pub fn hidden(&self) -> usize {
        self.weights.nrows()
    }

    /// F for these rows, with its row of ones.
    pub fn project(&self, rows: &[&[u8]]) -> Mat<f32> {
        let mut hidden = Mat::zeros(self.hidden() + 1, rows.len());
        self.project_into(rows, hidden.as_mut());
        hidden
    }

    /// Step 1.
    pub(super) fn project_into(&self, rows: &[&[u8]], hidden: MatMut<f32>) {
        let scratch = || Mat::zeros(self.weights.ncols(), BLOCK);
        blocks_mut(hidden).with_min_len(4).for_each_init(scratch, |inputs, (first, block)| {
            let mut inputs = inputs.subcols_mut(0, block.ncols());
            self.centring
                .widen_all(rows[first..][..block.ncols()].iter().copied(), inputs.rb_mut());
            self.forward(inputs.rb(), block);
        });
    }

    /// F from widened inputs.
    pub(super) fn forward(&self, inputs: MatRef<f32>, mut hidden: MatMut<f32>) {
        let units = self.hidden();
        multiply(
            hidden.rb_mut().subrows_mut(0, units),
            Accum::Replace,
            self.weights.as_ref(),
            inputs,
            1.0,
        );
        vectorized(
            #[inline(always)]
            || {
                for sample in 0..hidden.ncols() {
                    let values = column_mut(hidden.rb_mut(), sample);
                    match self.activation {
                        Activation::Relu => {
                            values.iter_mut().for_each(|value| *value = value.max(0.0))
                        }
                        Activation::Sigmoid => {
                            values.iter_mut().for_each(|value| *value = sigmoid(*value))
                        }
                    }
                    values[units] = 1.0;
                }
            },
        );
    }

    /// Rounds W to `bits`, unless that is 8, which is fine enough to leave to the exporter.
    pub(super) fn round(&mut self, bits: u8) {
        if bits == 8 {
            return;
        }
        let steps = level_steps(self.weights.as_ref(), bits);
        for feature in 0..self.weights.ncols() - 1 {
            for (weight, &step) in self.weights.col_as_slice_mut(feature).iter_mut().zip(&steps) {
                *weight = rounded(*weight, step, top_code(bits));
            }
        }
        self.steps = Some(steps);
    }
}

pub(crate) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-value.clamp(-30.0, 30.0)))
}

pub(super) fn top_code(bits: u8) -> f32 {
    f32::from(u8::MAX >> (8 - bits))
}

#[inline(always)]
pub(super) fn rounded(weight: f32, step: f32, top: f32) -> f32 {
    (nearest_code(weight / step, top) - 0.5 * top) * step
}

/// Each unit's step: the multiple of its root-mean-square weight that best fits a normal curve.
pub(super) fn level_steps(weights: MatRef<f32>, bits: u8) -> Vec<f32> {
    let mut steps = vec![0.0; weights.nrows()];
    update_steps(weights, bits, &mut steps);
    steps
}

pub(super) fn update_steps(weights: MatRef<f32>, bits: u8, steps: &mut [f32]) {
    let features = weights.ncols() - 1;
    steps.fill(0.0);
    for feature in 0..features {
        steps
            .iter_mut()
            .zip(column(weights, feature))
            .for_each(|(sum, weight)| *sum += weight * weight);
    }
    let multiple = if bits == 2 { super::knob("STEP", 0.996) } else { 0.335 };
    steps
        .iter_mut()
        .for_each(|step| *step = (multiple * (*step / features as f32).sqrt()).max(1e-9));
}
