//! What the solver finds, and the objective by which it is measured.

use faer::Mat;

use super::parameters::Parameters;
use super::projection::Projection;

/// The solver's state after one iteration.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Iteration {
    /// The objective L, divided by βn.
    pub objective: f64,
    /// The rank of the low-rank code Z.
    pub rank: usize,
    /// ‖Z − F‖/‖F‖.
    pub gap: f64,
}

pub(crate) struct Solution {
    pub projection: Projection,
    /// A, from the last iteration.
    pub dictionary: Mat<f32>,
    /// Z with its row of ones, kept only by `paper`, which fits D on it.
    pub code: Option<Mat<f32>>,
    pub history: Vec<Iteration>,
    /// The singular values of Z, largest first.
    pub singular_values: Vec<f64>,
}

/// The terms of L, each summed over all samples.
pub(super) struct Terms {
    pub nuclear_norm: f64,
    pub squared_weights: f64,
    pub squared_gap: f64,
    pub squared_error: f64,
}

impl Terms {
    /// L/(βn).
    pub fn objective(&self, parameters: &Parameters, samples: usize) -> f64 {
        let nuclear_norm = if parameters.alpha > 0.0 { self.nuclear_norm } else { 0.0 };
        let sum = nuclear_norm / f64::from(parameters.beta)
            + f64::from(parameters.ridge()) * self.squared_weights
            + f64::from(parameters.coupling()) * self.squared_gap
            + self.squared_error;
        sum / samples as f64
    }
}
