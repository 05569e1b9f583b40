//! The algorithm as it was published: no multiplier, and full-batch gradient steps.

use faer::{Accum, Mat, Scale};

use super::dictionary::{Regression, Residuals};
use super::gradient::{Batch, FixedTerms};
use super::linalg::{
    BLOCK, flush, multiply, padded, padded_copy, squared_norm, sum_over_blocks, to_f32,
};
use super::low_rank::update_code;
use super::parameters::Parameters;
use super::problem::Problem;
use super::projection::Projection;
use super::solution::{Iteration, Solution, Terms};

/// A step that still raises L after this many halvings means that the solver has diverged.
const MOST_HALVINGS: usize = 40;

/// Gives `None` if anything stops being finite.
pub(super) fn solve(
    problem: &Problem<'_>,
    parameters: &Parameters,
    observe: &(dyn Fn(&Iteration) + Sync),
) -> Option<Solution> {
    let (units, samples, rows) = (parameters.hidden, problem.samples(), problem.rows(0));
    let threshold = if parameters.alpha > 0.0 { parameters.threshold() } else { 0.0 };
    let mut projection = Projection::random(problem, parameters);
    let mut hidden = projection.project(&rows);
    let mut code = padded_copy(hidden.as_ref());
    let mut dictionary = padded(problem.outputs, units + 1);
    let mut step = parameters.learning_rate / samples as f32;
    let mut history = Vec::new();
    loop {
        let shrunk = update_code(hidden.subrows(0, units), code.subrows_mut(0, units), threshold)?;
        let regression = Regression::new(
            hidden.as_ref(),
            &problem.labels,
            &problem.class_weights,
            parameters.ridge(),
        )?;
        dictionary = regression.solve(&dictionary, parameters.targets);
        let fixed = FixedTerms {
            problem,
            targets: parameters.targets,
            code: code.as_ref(),
            coupling: parameters.coupling(),
        };
        let objective = |projection: &Projection, hidden: &Mat<f32>| {
            let (terms, largest_error) =
                measure(projection, &dictionary, hidden, &fixed, shrunk.nuclear_norm());
            (terms.objective(parameters, samples), largest_error)
        };
        let (before, largest_error) = objective(&projection, &hidden);
        let energy = squared_norm(hidden.subrows(0, units)).max(f64::MIN_POSITIVE);
        let iteration = Iteration {
            objective: before,
            rank: shrunk.rank(),
            gap: (shrunk.squared_gap / energy).sqrt(),
        };
        observe(&iteration);
        history.push(iteration);
        if history.len() > parameters.iterations || largest_error < parameters.tolerance {
            projection.round(parameters.bits);
            let singular_values = shrunk.singular_values;
            return Some(Solution {
                projection,
                dictionary,
                code: Some(code),
                history,
                singular_values,
            });
        }

        let (start, grad) = (
            projection.weights.clone(),
            gradient(&projection, &dictionary, &fixed, parameters.ridge()),
        );
        (0..MOST_HALVINGS).find(|&halvings| {
            step *= if halvings > 0 { 0.5 } else { 1.0 };
            projection.weights = flush(&start - Scale(step) * &grad);
            projection.project_into(&rows, hidden.as_mut());
            // The allowance is for rounding, at a minimum.
            objective(&projection, &hidden).0 <= before * (1.0 + 1e-6)
        })?;
    }
}

/// The terms of L at `hidden`, and the largest entry of |Q − AF|.
pub(super) fn measure(
    projection: &Projection,
    dictionary: &Mat<f32>,
    hidden: &Mat<f32>,
    fixed: &FixedTerms<'_>,
    nuclear_norm: f64,
) -> (Terms, f32) {
    let residuals = Residuals::of(dictionary, hidden.as_ref(), fixed.problem, fixed.targets);
    let gaps = (0..hidden.ncols()).step_by(BLOCK).map(|first| {
        let width = BLOCK.min(hidden.ncols() - first);
        squared_norm((hidden.subcols(first, width) - fixed.code.subcols(first, width)).as_ref())
    });
    let terms = Terms {
        nuclear_norm,
        squared_weights: squared_norm(projection.weights.as_ref())
            + squared_norm(dictionary.as_ref()),
        squared_gap: gaps.sum(),
        squared_error: residuals.squared,
    };
    (terms, residuals.largest)
}

/// ∂(L/β)/∂W = 2GXᵀ + 2(λ/β)W, over all samples.
pub(super) fn gradient(
    projection: &Projection,
    dictionary: &Mat<f32>,
    fixed: &FixedTerms<'_>,
    ridge: f32,
) -> Mat<f32> {
    let all: Vec<usize> = (0..fixed.problem.samples()).collect();
    let (weights, problem) = (projection.weights.as_ref(), fixed.problem);
    let scratch =
        || (Mat::zeros(weights.ncols(), BLOCK), Batch::new(problem, weights.nrows(), BLOCK));
    let sum =
        sum_over_blocks(all.len(), weights.shape(), scratch, |block, (inputs, batch), out| {
            let samples = &all[block];
            problem
                .centring
                .widen_all(samples.iter().map(|&at| problem.row(at, 0)), inputs.as_mut());
            let inputs = inputs.subcols(0, samples.len());
            multiply(batch.sums(samples.len()), Accum::Replace, weights, inputs, 1.0);
            batch.find_gradients(projection.activation, dictionary.as_ref(), fixed, samples);
            multiply(out, Accum::Replace, batch.gradients(), inputs.transpose(), 2.0);
        });
    to_f32(sum.as_ref()) + Scale(2.0 * ridge) * &projection.weights
}
