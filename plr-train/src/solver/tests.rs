//! Holds each step to an independent reference: plain f64 loops, a full SVD, or finite differences.

use faer::{Mat, MatRef};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::adam::{Moments, Update};
use super::class_weights::ClassWeights;
use super::descent::Descent;
use super::dictionary::{Regression, fit_classifier};
use super::gradient::FixedTerms;
use super::low_rank::{update_code, update_code_and_multiplier};
use super::projection::Projection;
use super::rounding::Levels;
use super::*;
use crate::base::settings::{Activation, Targets};

const SAMPLES: usize = 700;
const CLASSES: usize = 3;

fn random(rows: usize, columns: usize, seed: u64) -> Mat<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Mat::from_fn(rows, columns, |_, _| rng.random_range(-1.0..1.0))
}

fn labels() -> Vec<usize> {
    (0..SAMPLES).map(|sample| sample % CLASSES).collect()
}

fn wide(matrix: MatRef<f32>) -> Mat<f64> {
    Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)].into())
}

fn assert_close(found: MatRef<f32>, expected: &Mat<f64>, tolerance: f64) {
    let error = (wide(found) - expected).norm_max() / expected.norm_max();
    assert!(error < tolerance, "relative error {error}");
}

fn parameters(activation: Activation) -> Parameters {
    Parameters {
        solver: Solver::Paper,
        hidden: 5,
        activation,
        bits: 8,
        targets: Targets::OneHot,
        alpha: 0.6,
        beta: 3.0,
        lambda: 6.0,
        learning_rate: 4.0,
        iterations: 15,
        passes: 1,
        tolerance: 0.0,
        noise: 0.0,
        seed: 1,
    }
}

/// Rows of seven bytes, of which the first tells the class.
fn bytes() -> Vec<u8> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let byte = |at: usize| {
        rng.random_range(0..100)
            + if at.is_multiple_of(7) { (at / 7 % CLASSES * 70) as u8 } else { 0 }
    };
    (0..7 * SAMPLES).map(byte).collect()
}

/// AF − Q for one score.
fn error(score: f64, is_own: bool, targets: Targets) -> f64 {
    match (targets, is_own) {
        (Targets::OneHot, _) => score - f64::from(u8::from(is_own)),
        (Targets::Relaxed, true) => (score - 1.0).min(0.0),
        (Targets::Relaxed, false) => score.max(0.0),
    }
}

/// The terms of L/β that depend on W.
fn loss(
    weights: &Mat<f64>,
    dictionary: &Mat<f32>,
    fixed: &FixedTerms<'_>,
    parameters: &Parameters,
) -> f64 {
    let (problem, mut sum) =
        (fixed.problem, f64::from(parameters.lambda / parameters.beta) * weights.squared_norm_l2());
    for sample in 0..SAMPLES {
        let centred = problem.row(sample, 0).iter().zip(&problem.centring.means);
        let inputs = centred
            .map(|(&byte, mean)| f64::from((f32::from(byte) - mean) * problem.centring.scale));
        let inputs: Vec<f64> = inputs.chain([1.0]).collect();
        let unit_value = |unit: usize| {
            let argument: f64 =
                inputs.iter().enumerate().map(|(at, x)| weights[(unit, at)] * x).sum();
            match parameters.activation {
                Activation::Relu => argument.max(0.0),
                Activation::Sigmoid => 1.0 / (1.0 + (-argument).exp()),
            }
        };
        let hidden: Vec<f64> = (0..parameters.hidden).map(unit_value).chain([1.0]).collect();
        for (unit, value) in hidden[..parameters.hidden].iter().enumerate() {
            sum += f64::from(parameters.alpha / parameters.beta)
                * (value - f64::from(fixed.code[(unit, sample)])).powi(2);
        }
        for class in 0..CLASSES {
            let score = hidden
                .iter()
                .enumerate()
                .map(|(at, f)| f64::from(dictionary[(class, at)]) * f)
                .sum();
            let weight = f64::from(problem.class_weights.of(problem.labels[sample]));
            sum += weight * error(score, class == problem.labels[sample], fixed.targets).powi(2);
        }
    }
    sum
}

#[test]
fn gradients_match_finite_differences() {
    let bytes = bytes();
    let mut problem = Problem::new(bytes.chunks(7).collect(), labels(), CLASSES);
    problem.class_weights = ClassWeights::balancing(&[0, 0, 0, 0, 1, 2, 2]);
    let (dictionary, code) = (random(CLASSES, 6, 3), random(6, SAMPLES, 4));
    for activation in [Activation::Relu, Activation::Sigmoid] {
        for targets in [Targets::OneHot, Targets::Relaxed] {
            let parameters = parameters(activation);
            let projection = Projection::random(&problem, &parameters);
            let fixed = FixedTerms {
                problem: &problem,
                targets,
                code: code.as_ref(),
                coupling: parameters.coupling(),
            };
            let expected = Mat::from_fn(5, 8, |unit, feature| {
                let [above, below] = [1e-7, -1e-7].map(|nudge| {
                    let mut weights = wide(projection.weights.as_ref());
                    weights[(unit, feature)] += nudge;
                    loss(&weights, &dictionary, &fixed, &parameters)
                });
                (above - below) / 2e-7
            });
            assert_close(
                paper::gradient(&projection, &dictionary, &fixed, parameters.ridge()).as_ref(),
                &expected,
                1e-4,
            );
        }
    }
}

fn svt_by_full_svd(matrix: &Mat<f64>, threshold: f64) -> Mat<f64> {
    let svd = matrix.thin_svd().unwrap();
    let shrunk = |at: usize| (svd.S()[at] - threshold).max(0.0);
    Mat::from_fn(matrix.nrows(), svd.U().ncols(), |row, at| svd.U()[(row, at)] * shrunk(at))
        * svd.V().transpose()
}

/// Rows of very different sizes, so that a threshold removes some singular values and keeps others.
fn graded(seed: u64) -> Mat<f32> {
    let matrix = random(8, SAMPLES, seed);
    random(8, 8, 9)
        * Mat::from_fn(8, SAMPLES, |row, column| matrix[(row, column)] / (1 << row) as f32)
}

#[test]
fn thresholding_matches_a_full_svd() {
    let (hidden, mut code) = (graded(5), Mat::zeros(8, SAMPLES));
    let found = update_code(hidden.as_ref(), code.as_mut(), 2.0).unwrap();
    let expected = svt_by_full_svd(&wide(hidden.as_ref()), 2.0);
    assert_close(code.as_ref(), &expected, 1e-4);
    let values = expected.singular_values().unwrap();
    assert_eq!(found.rank(), values.iter().filter(|&&value| value > 1e-9).count());
    assert!((2..7).contains(&found.rank()));
    assert!((found.nuclear_norm() / values.iter().sum::<f64>() - 1.0).abs() < 1e-4);
}

#[test]
fn the_multiplier_step_follows_its_formulas() {
    let (mut hidden, mut multiplier) = (graded(5), faer::Scale(0.1) * graded(6));
    let (f, u) = (wide(hidden.as_ref()), wide(multiplier.as_ref()));
    let found = update_code_and_multiplier(hidden.as_mut(), multiplier.as_mut(), 2.0).unwrap();
    let z = svt_by_full_svd(&(&f - &u), 2.0);
    let next_u = &u + &z - &f;
    assert_close(multiplier.as_ref(), &next_u, 1e-3);
    assert_close(hidden.as_ref(), &(&z + &next_u), 1e-3);
    assert!((found.squared_gap / (&z - &f).squared_norm_l2() - 1.0).abs() < 1e-3);
}

/// (AF − Q)Fᵀ + ridge · A, relative to the size of QFᵀ: zero where A solves its normal equations.
fn normal_residual(dictionary: &Mat<f32>, hidden: &Mat<f32>, ridge: f64, targets: Targets) -> f64 {
    let (a, f) = (wide(dictionary.as_ref()), wide(hidden.as_ref()));
    let scores = &a * &f;
    let errors = Mat::from_fn(CLASSES, SAMPLES, |class, at| {
        error(scores[(class, at)], at % CLASSES == class, targets)
    });
    let one_hot =
        Mat::from_fn(CLASSES, SAMPLES, |class, at| f64::from(u8::from(at % CLASSES == class)));
    (errors * f.transpose() + faer::Scale(ridge) * a).norm_max()
        / (one_hot * f.transpose()).norm_max()
}

#[test]
fn the_dictionary_and_the_classifier_solve_their_normal_equations() {
    let noise = random(6, SAMPLES, 7);
    let hidden = Mat::from_fn(6, SAMPLES, |row, at| {
        noise[(row, at)] + f32::from(u8::from(at % CLASSES == row))
    });
    let bytes = bytes();
    let problem = Problem::new(bytes.chunks(7).collect(), labels(), CLASSES);
    let anywhere = random(CLASSES, 6, 8);
    let dictionary = Regression::new(hidden.as_ref(), &problem.labels, &problem.class_weights, 2.0)
        .unwrap()
        .solve(&anywhere, Targets::OneHot);
    assert!(normal_residual(&dictionary, &hidden, 2.0, Targets::OneHot) < 1e-5);
    assert!(normal_residual(&dictionary, &hidden, 2.0, Targets::Relaxed) > 0.05);
    for (targets, tolerance) in [(Targets::OneHot, 1e-5), (Targets::Relaxed, 1e-3)] {
        let classifier =
            fit_classifier(hidden.as_ref(), &problem, &dictionary, 40.0, targets).unwrap();
        assert!(normal_residual(&classifier, &hidden, 40.0, targets) < tolerance);
    }
}

#[test]
fn a_class_that_weighs_double_is_fitted_as_if_its_samples_came_twice() {
    let hidden = random(6, SAMPLES, 7);
    let labels = labels();
    let weights = ClassWeights::balancing(&[0, 1, 1, 2, 2]);
    let start = Mat::zeros(CLASSES, 6);
    let weighted = Regression::new(hidden.as_ref(), &labels, &weights, 9.0 * weights.of(1));

    let twice: Vec<usize> = (0..SAMPLES).chain((0..SAMPLES).step_by(CLASSES)).collect();
    let copies = Mat::from_fn(6, twice.len(), |row, at| hidden[(row, twice[at])]);
    let copied_labels: Vec<usize> = twice.iter().map(|&sample| labels[sample]).collect();
    let even = ClassWeights::default();
    let plain = Regression::new(copies.as_ref(), &copied_labels, &even, 9.0);
    let [found, expected] =
        [weighted, plain].map(|regression| regression.unwrap().refine(&start, Targets::Relaxed, 3));
    assert_close(found.as_ref(), &wide(expected.as_ref()), 1e-4);
}

#[test]
fn the_paper_solver_never_raises_its_objective_even_from_a_huge_step() {
    let bytes = bytes();
    let problem = Problem::new(bytes.chunks(7).collect(), labels(), CLASSES);
    let parameters = Parameters { learning_rate: 1e4, ..parameters(Activation::Relu) };
    let history = solve(&problem, &parameters, &|_| ()).unwrap().history;
    assert!(history.windows(2).all(|pair| pair[1].objective <= pair[0].objective * 1.0001));
    assert!(history[15].objective < 0.9 * history[0].objective);
}

#[test]
fn few_bit_weights_lie_on_the_nearest_level() {
    let weights = random(4, 201, 10);
    for (bits, top) in [(2, 1.5), (4, 7.5)] {
        let (mut levels, mut rounded) = (Levels::new(bits, 4), Mat::zeros(4, 201));
        levels.fit(weights.as_ref());
        levels.round(weights.as_ref(), rounded.as_mut());
        for (unit, feature) in (0..800).map(|at| (at % 4, at / 4)) {
            let [exact, level] =
                [&weights, &rounded].map(|matrix| matrix[(unit, feature)] / levels.steps[unit]);
            assert!(
                (level.abs().fract() - 0.5).abs() < 1e-4
                    && (exact.clamp(-top, top) - level).abs() <= 0.5001
            );
        }
    }
}

/// The entries that are subnormal, or become so in a product with a negligible number.
fn subnormals(matrices: &[Mat<f32>]) -> usize {
    let entries = matrices.iter().flat_map(|matrix| matrix.col_iter()).flat_map(|col| col.iter());
    entries.filter(|&&entry| entry != 0.0 && entry.abs() < 1e-28).count()
}

/// Weight decay so strong that most units die.
fn decaying(solver: Solver) -> Parameters {
    Parameters {
        solver,
        hidden: 17,
        bits: 2,
        targets: Targets::Relaxed,
        alpha: 0.122,
        beta: 18.0,
        lambda: 1800.0,
        learning_rate: 0.02,
        iterations: 300,
        ..parameters(Activation::Relu)
    }
}

#[test]
fn strong_decay_leaves_no_weight_or_moment_subnormal_after_any_pass() {
    let bytes = bytes();
    let problem = Problem::new(bytes.chunks(7).collect(), labels(), CLASSES);
    let parameters = decaying(Solver::Alm);
    let mut projection = Projection::random(&problem, &parameters);
    let mut descent = Descent::new(&problem, &parameters, &projection);
    let mut dictionary = random(CLASSES, parameters.hidden + 1, 3);
    for pass in 0..parameters.iterations {
        let code = projection.project(&problem.rows(0));
        let (targets, coupling) = (parameters.targets, parameters.coupling());
        let goal = FixedTerms { problem: &problem, targets, code: code.as_ref(), coupling };
        descent.pass(&mut projection, &mut dictionary, &goal);
        assert_eq!(subnormals(&descent.state()), 0, "pass {pass}");
        assert_eq!(subnormals(&[dictionary.clone(), code]), 0, "pass {pass}");
    }
    let is_dead = |unit: &usize| projection.weights.row(*unit).norm_max() < 1e-6;
    assert!((0..parameters.hidden).filter(is_dead).count() > 0, "nothing decayed");
}

#[test]
fn neither_solver_ends_with_a_subnormal() {
    let bytes = bytes();
    let problem = Problem::new(bytes.chunks(7).collect(), labels(), CLASSES);
    for (solver, learning_rate) in [(Solver::Alm, 0.02), (Solver::Paper, 2.0)] {
        let parameters = Parameters { bits: 8, learning_rate, ..decaying(solver) };
        let solution = solve(&problem, &parameters, &|_| ()).unwrap();
        assert_eq!(subnormals(&[solution.projection.weights, solution.dictionary]), 0);
    }
}

/// The filters are trained by the same update.
#[test]
fn adam_meets_no_subnormal_once_the_gradient_has_vanished() {
    const STEPS: usize = 4000;
    for decay in [0.0, 1e-4, 1.0] {
        let (mut weights, mut moments) = (random(8, 4, 11), Moments::new(8, 4));
        moments.gradient = random(8, 4, 12);
        for step in 0..STEPS {
            moments.descend(weights.as_mut(), Update::new(0.01, decay, step, STEPS));
            moments.gradient.fill(0.0);
            assert_eq!(subnormals(&moments.averages()) + subnormals(&[weights.clone()]), 0);
        }
    }
}
