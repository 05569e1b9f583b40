//! Learns the projection. `docs/method.md` gives the objective and numbers the steps.
//!
//! Matrices hold one sample a column. X and F end in a row of ones, so b is the last column of W,
//! and the intercept the last column of A and of D. Work is cut into pieces that do not depend on
//! the number of threads, so neither do the results.

mod adam;
mod alm;
mod descent;
mod dictionary;
mod gradient;
mod linalg;
mod low_rank;
mod paper;
mod problem;
mod projection;
mod rounding;
#[cfg(test)]
mod tests;

pub(crate) use dictionary::{fit_classifier, label_scores};
pub(crate) use linalg::vectorized;
pub(crate) use problem::{Centring, Problem};
pub(crate) use projection::{Projection, sigmoid};
pub(crate) use rounding::nearest_code;

use faer::Mat;

use crate::{Activation, Error, Solver, Targets};

/// Everything that the solver needs besides the samples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameters {
    pub solver: Solver,
    pub hidden: usize,
    pub activation: Activation,
    pub bits: u8,
    pub targets: Targets,
    pub alpha: f32,
    pub beta: f32,
    pub lambda: f32,
    pub learning_rate: f32,
    pub iterations: usize,
    /// Passes over the samples in each iteration of `alm`.
    pub passes: usize,
    pub tolerance: f32,
    /// The standard deviation of the noise that `alm` adds to its batches, relative to the inputs'.
    pub noise: f32,
    pub seed: u64,
}

impl Parameters {
    /// What each singular value loses: 1/(2α).
    fn threshold(&self) -> f64 {
        0.5 / f64::from(self.alpha)
    }

    fn ridge(&self) -> f32 {
        self.lambda / self.beta
    }

    fn coupling(&self) -> f32 {
        self.alpha / self.beta
    }
}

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

/// Runs the chosen solver, and tells `observe` of every iteration.
pub(crate) fn solve(
    problem: &Problem<'_>,
    parameters: &Parameters,
    observe: &(dyn Fn(&Iteration) + Sync),
) -> Result<Solution, Error> {
    let solution = match parameters.solver {
        Solver::Alm => alm::solve(problem, parameters, observe),
        Solver::Paper => paper::solve(problem, parameters, observe),
    };
    let has_settled = |solution: &Solution| match solution.history[..] {
        [first, .., last] => last.objective <= 2.0 * first.objective && last.gap.is_finite(),
        _ => true,
    };
    solution.filter(has_settled).ok_or(Error::Diverged { learning_rate: parameters.learning_rate })
}

/// The terms of L, each summed over all samples.
struct Terms {
    nuclear_norm: f64,
    squared_weights: f64,
    squared_gap: f64,
    squared_error: f64,
}

impl Terms {
    /// L/(βn).
    fn objective(&self, parameters: &Parameters, samples: usize) -> f64 {
        let nuclear_norm = if parameters.alpha > 0.0 { self.nuclear_norm } else { 0.0 };
        let sum = nuclear_norm / f64::from(parameters.beta)
            + f64::from(parameters.ridge()) * self.squared_weights
            + f64::from(parameters.coupling()) * self.squared_gap
            + self.squared_error;
        sum / samples as f64
    }
}
