//! Fits the curve from a prediction's margin to the chance that it is right.

use faer::Mat;

use crate::model::encoding::CURVE_POINTS;
use crate::solver::class_weights::ClassWeights;

/// The curve reaches at least these log-odds, which round to 100%.
const CERTAIN: f64 = 5.4;
/// Margin, share right and weight of what is assumed beforehand. It keeps the curve sensible when
/// validation has few mistakes or none.
const PRIOR: [(f64, f64, f64); 2] = [(0.0, 0.45, 3.0), (1.0, 0.98, 3.0)];

/// How a float model did on one sample that it did not train on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    /// The best real score less the second best.
    pub margin: f32,
    /// The right class's score less the best of the other real ones.
    pub lead: f32,
    pub is_right: bool,
    /// The class with the best score.
    pub best: usize,
    /// The sample's true class.
    pub label: usize,
}

/// The outcome of each column of `scores`, among the first `classes` rows.
pub(crate) fn outcomes(scores: &Mat<f32>, labels: &[usize], classes: usize) -> Vec<Outcome> {
    let outcome = |(sample, &label): (usize, &usize)| {
        let scores = &scores.col_as_slice(sample)[..classes];
        let best_except = |except: usize| {
            let others = (0..classes).filter(|&class| class != except);
            others
                .reduce(|best, class| if scores[class] > scores[best] { class } else { best })
                .unwrap_or(0)
        };
        let best = best_except(classes);
        Outcome {
            margin: scores[best] - scores[best_except(best)],
            lead: scores.get(label).map_or(-1.0, |own| own - scores[best_except(label)]),
            is_right: best == label,
            best,
            label,
        }
    };
    labels.iter().enumerate().map(outcome).collect()
}

pub(crate) fn share_right(outcomes: &[Outcome]) -> f64 {
    outcomes.iter().filter(|outcome| outcome.is_right).count() as f64 / outcomes.len().max(1) as f64
}

/// The mean of `value` over the outcomes. With `balance`, every class counts equally.
pub(crate) fn mean_of(outcomes: &[Outcome], balance: bool, value: impl Fn(&Outcome) -> f64) -> f64 {
    let labels: Vec<usize> = outcomes.iter().map(|outcome| outcome.label).collect();
    let weights = if balance { ClassWeights::balancing(&labels) } else { ClassWeights::default() };
    let weighted = |outcome: &Outcome| f64::from(weights.of(outcome.label)) * value(outcome);
    outcomes.iter().map(weighted).sum::<f64>() / outcomes.len().max(1) as f64
}

/// The log-odds of being right, as a line in the margin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Calibration {
    slope: f64,
    intercept: f64,
}

impl Calibration {
    /// Logistic regression, by Newton's method with bounded steps.
    pub fn fit(outcomes: &[Outcome]) -> Self {
        let observed = outcomes
            .iter()
            .map(|outcome| (outcome.margin.into(), u8::from(outcome.is_right).into(), 1.0));
        let points: Vec<(f64, f64, f64)> = observed.chain(PRIOR).collect();
        let mut line = Self { slope: 1.0, intercept: 0.0 };
        for _ in 0..60 {
            let (mut gradient, mut hessian) = ([0.0; 2], [1e-9, 0.0, 1e-9]);
            for &(margin, right, weight) in &points {
                let chance = line.chance(margin);
                let (error, curvature) =
                    (weight * (chance - right), weight * chance * (1.0 - chance));
                gradient = [gradient[0] + error * margin, gradient[1] + error];
                hessian = [
                    hessian[0] + curvature * margin * margin,
                    hessian[1] + curvature * margin,
                    hessian[2] + curvature,
                ];
            }
            let determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
            let slope_step = (hessian[2] * gradient[0] - hessian[1] * gradient[1]) / determinant;
            // The slope stops at 0, and the intercept must not move as if it had gone on.
            let slope_step = slope_step.min(line.slope);
            let intercept_step = (gradient[1] - hessian[1] * slope_step) / hessian[2];
            let damping = slope_step.abs().max(intercept_step.abs()).max(1.0);
            line.slope -= slope_step / damping;
            line.intercept -= intercept_step / damping;
        }
        line
    }

    fn chance(&self, margin: f64) -> f64 {
        1.0 / (1.0 + libm::exp(-(self.slope * margin + self.intercept)))
    }

    /// The model's `margin_shift` and `confidence`, where a float score of 1 is `scale`.
    pub fn curve(&self, scale: f64) -> (u32, [u8; CURVE_POINTS]) {
        let span = ((CERTAIN - self.intercept) / self.slope).clamp(1e-3, 3.0);
        let shift =
            (span * scale / (16 * (CURVE_POINTS - 1)) as f64).log2().ceil().clamp(0.0, 27.0) as u32;
        let step = f64::from(16_u32 << shift) / scale;
        (
            shift,
            std::array::from_fn(|point| (100.0 * self.chance(point as f64 * step)).round() as u8),
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn recovers_the_line_that_made_the_outcomes() {
        let (truth, mut rng) = (
            Calibration { slope: 6.0, intercept: -0.5 },
            rand_chacha::ChaCha8Rng::seed_from_u64(1),
        );
        let draw = |_| {
            let margin: f32 = rng.random();
            Outcome {
                margin,
                lead: 0.0,
                label: 0,
                best: 0,
                is_right: rng.random_bool(truth.chance(margin.into())),
            }
        };
        let fitted = Calibration::fit(&(0..20_000).map(draw).collect::<Vec<_>>());
        assert!(
            (fitted.slope - 6.0).abs() < 0.3 && (fitted.intercept + 0.5).abs() < 0.1,
            "{fitted:?}"
        );
    }

    #[test]
    fn mistakes_with_the_widest_margins_give_the_share_that_is_right() {
        let outcome = |margin, is_right| Outcome { margin, lead: 0.0, label: 0, best: 0, is_right };
        let outcomes = [vec![outcome(1.0, true); 300], vec![outcome(2.0, false); 700]].concat();
        let (_, curve) = Calibration::fit(&outcomes).curve(5000.0);
        assert_eq!(curve, [30; CURVE_POINTS]);
    }

    #[test]
    fn a_tie_is_unsure_even_if_validation_had_no_mistakes() {
        let (_, curve) = Calibration::fit(
            &[Outcome { margin: 0.8, lead: 0.8, label: 0, best: 0, is_right: true }; 200],
        )
        .curve(5000.0);
        assert!(curve[0] < 60 && curve[CURVE_POINTS - 1] == 100 && curve.is_sorted(), "{curve:?}");
    }
}
