//! Learns the projection. `docs/method.md` gives the objective and numbers the steps.
//!
//! Matrices hold one sample a column. X and F end in a row of ones, so b is the last column of W,
//! and the intercept the last column of A and of D. Work is cut into pieces that do not depend on
//! the number of threads, so neither do the results.

pub(crate) mod adam;
mod alm;
pub(crate) mod class_weights;
mod descent;
pub(crate) mod dictionary;
mod gradient;
pub(crate) mod linalg;
mod low_rank;
mod paper;
pub(crate) mod parameters;
pub(crate) mod problem;
pub(crate) mod projection;
pub(crate) mod rounding;
pub(crate) mod solution;
mod spin_pool;
mod strip;
#[cfg(test)]
mod tests;
pub(crate) mod words;

use crate::base::error::Error;
use crate::base::settings::Solver;
use parameters::Parameters;
use problem::Problem;
use solution::{Iteration, Solution};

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
