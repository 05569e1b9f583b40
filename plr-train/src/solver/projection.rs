//! F = f(WX + b).

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::linalg::{BLOCK, blocks_mut, column_mut, multiply, padded, padded_copy, vectorized};
use super::parameters::Parameters;
use super::problem::{Centring, INPUT_DEVIATION, Problem};
use super::rounding::Levels;
use crate::base::settings::Activation;

#[derive(Clone, Debug)]
pub(crate) struct Projection {
    /// W, with b as its last column.
    pub weights: Mat<f32>,
    /// Where the weights lie, if W has been rounded to few bits.
    pub levels: Option<Levels>,
    pub activation: Activation,
    pub centring: Centring,
}

impl Projection {
    pub(super) fn random(problem: &Problem<'_>, parameters: &Parameters) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(parameters.seed);
        let features = problem.features();
        let deviation = match parameters.activation {
            Activation::Relu => 0.3,
            Activation::Sigmoid => 1.0,
        };
        let reach = deviation / INPUT_DEVIATION * (3.0 / features as f32).sqrt();
        let weights = Mat::from_fn(parameters.hidden, features + 1, |_, feature| {
            let reach = if feature == features { 0.5 * deviation } else { reach };
            rng.random_range(-reach..reach)
        });
        Self {
            weights: padded_copy(weights.as_ref()),
            levels: None,
            activation: parameters.activation,
            centring: problem.centring.clone(),
        }
    }

    pub fn hidden(&self) -> usize {
        self.weights.nrows()
    }

    /// F for these rows, with its row of ones.
    pub fn project(&self, rows: &[&[u8]]) -> Mat<f32> {
        let mut hidden = padded(self.hidden() + 1, rows.len());
        self.project_into(rows, hidden.as_mut());
        hidden
    }

    /// Step 1: writes F for these rows.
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
    fn forward(&self, inputs: MatRef<f32>, mut hidden: MatMut<f32>) {
        let sums = hidden.rb_mut().subrows_mut(0, self.hidden());
        multiply(sums, Accum::Replace, self.weights.as_ref(), inputs, 1.0);
        activate(self.activation, hidden);
    }

    /// Rounds W, unless it is rounded already or has 8 bits, which can be left to the exporter.
    pub(super) fn round(&mut self, bits: u8) {
        if bits < 8 && self.levels.is_none() {
            let (exact, features) = (self.weights.clone(), self.weights.ncols() - 1);
            let levels = self.levels.insert(Levels::new(bits, exact.nrows()));
            levels.fit(exact.as_ref());
            levels.round(exact.subcols(0, features), self.weights.subcols_mut(0, features));
        }
    }
}

/// Turns WX + b into F, and the row below it into ones.
pub(super) fn activate(activation: Activation, mut hidden: MatMut<f32>) {
    let units = hidden.nrows() - 1;
    vectorized(
        #[inline(always)]
        || {
            for sample in 0..hidden.ncols() {
                let values = column_mut(hidden.rb_mut(), sample);
                match activation {
                    Activation::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
                    Activation::Sigmoid => {
                        values.iter_mut().for_each(|value| *value = sigmoid(*value))
                    }
                }
                values[units] = 1.0;
            }
        },
    );
}

pub(crate) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-value.clamp(-30.0, 30.0)))
}
