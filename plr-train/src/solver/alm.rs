//! The default solver: the augmented Lagrangian method, with a multiplier that ties Z to F.

use super::descent::Descent;
use super::dictionary::{Regression, Residuals};
use super::gradient::FixedTerms;
use super::linalg::{gram, padded, squared_norm};
use super::low_rank::{Code, update_code_and_multiplier};
use super::parameters::Parameters;
use super::problem::Problem;
use super::projection::Projection;
use super::solution::{Iteration, Solution, Terms};

/// Gives `None` if anything stops being finite.
pub(super) fn solve(
    problem: &Problem<'_>,
    parameters: &Parameters,
    observe: &(dyn Fn(&Iteration) + Sync),
) -> Option<Solution> {
    let (units, samples, targets) = (parameters.hidden, problem.samples(), parameters.targets);
    let mut projection = Projection::random(problem, parameters);
    let rows = problem.rows(0);
    let mut descent = Descent::new(problem, parameters, &projection);
    let mut dictionary = padded(problem.outputs, units + 1);
    let mut hidden = padded(units + 1, samples);
    let mut multiplier = padded(units, if parameters.alpha > 0.0 { samples } else { 0 });
    let mut history = Vec::new();
    loop {
        projection.project_into(&rows, hidden.as_mut());
        // Step 3 does not depend on step 2, and comes first because step 2 overwrites F.
        let regression = Regression::new(
            hidden.as_ref(),
            &problem.labels,
            &problem.class_weights,
            parameters.ridge(),
        )?;
        dictionary = regression.solve(&dictionary, targets);
        let residuals = Residuals::of(&dictionary, hidden.as_ref(), problem, targets);
        let gram = if problem.class_weights.are_even() {
            regression.gram.submatrix(0, 0, units, units).to_owned()
        } else {
            gram(hidden.subrows(0, units))
        };
        let code = if parameters.alpha > 0.0 {
            update_code_and_multiplier(
                hidden.subrows_mut(0, units),
                multiplier.as_mut(),
                parameters.threshold(),
            )?
        } else {
            Code::unshrunk(&gram)?
        };

        let terms = Terms {
            nuclear_norm: code.nuclear_norm(),
            squared_weights: squared_norm(projection.weights.as_ref())
                + squared_norm(dictionary.as_ref()),
            squared_gap: code.squared_gap,
            squared_error: residuals.squared,
        };
        let energy = gram.diagonal().column_vector().sum();
        let iteration = Iteration {
            objective: terms.objective(parameters, samples),
            rank: code.rank(),
            gap: (code.squared_gap / energy.max(f64::MIN_POSITIVE)).sqrt(),
        };
        observe(&iteration);
        history.push(iteration);
        if history.len() > parameters.iterations || residuals.largest < parameters.tolerance {
            projection.round(parameters.bits);
            let singular_values = code.singular_values;
            return Some(Solution { projection, dictionary, code: None, history, singular_values });
        }

        let fixed =
            FixedTerms { problem, targets, code: hidden.as_ref(), coupling: parameters.coupling() };
        for _ in 0..parameters.passes {
            descent.pass(&mut projection, &mut dictionary, &fixed);
        }
    }
}
