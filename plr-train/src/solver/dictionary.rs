//! Step 3 and the last step: the ridge regressions that give A and D.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};
use rayon::prelude::*;

use super::class_weights::ClassWeights;
use super::linalg::{
    BLOCK, Ridge, blocks_mut, column_mut, flush, gram, lower_gram, multiply, padded, squared_norm,
    sum_over_blocks, vectorized,
};
use super::problem::Problem;
use crate::base::settings::Targets;

/// How often D and its relaxed targets are fitted to each other.
const CLASSIFIER_ROUNDS: usize = 12;

impl Targets {
    /// Turns one sample's scores into their errors, AF − Q.
    #[inline(always)]
    pub(super) fn subtract_from(self, scores: &mut [f32], label: usize) {
        let own = scores[label] - 1.0;
        if self == Self::Relaxed {
            scores.iter_mut().for_each(|score| *score = score.max(0.0));
        }
        scores[label] = if self == Self::Relaxed { own.min(0.0) } else { own };
    }

    /// Writes AF − Q for a block of samples.
    pub(crate) fn errors(
        self,
        dictionary: MatRef<f32>,
        hidden: MatRef<f32>,
        labels: impl Iterator<Item = usize>,
        mut out: MatMut<f32>,
    ) {
        multiply(out.rb_mut(), Accum::Replace, dictionary, hidden, 1.0);
        vectorized(
            #[inline(always)]
            || {
                for (sample, label) in labels.enumerate() {
                    self.subtract_from(column_mut(out.rb_mut(), sample), label);
                }
            },
        );
    }
}

/// Ridge regressions of the labels on one matrix of hidden values.
pub(super) struct Regression<'a> {
    hidden: MatRef<'a, f32>,
    labels: &'a [usize],
    weights: &'a ClassWeights,
    ridge: f32,
    factors: Ridge,
    /// The lower triangle of FFᵀ, with each sample weighted.
    pub gram: Mat<f64>,
}

impl<'a> Regression<'a> {
    /// Gives `None` if `hidden` is not finite.
    pub fn new(
        hidden: MatRef<'a, f32>,
        labels: &'a [usize],
        weights: &'a ClassWeights,
        ridge: f32,
    ) -> Option<Self> {
        let gram =
            if weights.are_even() { gram(hidden) } else { weighted_gram(hidden, labels, weights) };
        Some(Self {
            hidden,
            labels,
            weights,
            ridge,
            factors: Ridge::new(gram.clone(), ridge)?,
            gram,
        })
    }

    /// A = QFᵀ(FFᵀ + ridge · I)⁻¹, where relaxed targets follow the scores of `previous`.
    ///
    /// As Q = previous · F − errors, that is `previous` plus a correction, which loses fewer digits.
    pub fn solve(&self, previous: &Mat<f32>, targets: Targets) -> Mat<f32> {
        let scratch = || padded(previous.nrows(), BLOCK);
        let mut grad =
            sum_over_blocks(self.labels.len(), previous.shape(), scratch, |block, errors, out| {
                let hidden = self.hidden.subcols(block.start, block.len());
                let mut errors = errors.subcols_mut(0, block.len());
                let labels = self.labels[block].iter().copied();
                targets.errors(previous.as_ref(), hidden, labels.clone(), errors.rb_mut());
                self.weights.apply(labels, errors.rb_mut());
                multiply(out, Accum::Replace, errors.rb(), hidden.transpose(), 1.0);
            });
        faer::zip!(&mut grad, previous)
            .for_each(|faer::unzip!(grad, a)| *grad += f64::from(self.ridge * *a));
        flush(previous - self.factors.solve(&grad))
    }

    /// Alternates between A and its targets, with Nesterov's momentum. Plain targets need one round.
    pub fn refine(&self, start: &Mat<f32>, targets: Targets, rounds: usize) -> Mat<f32> {
        let mut current = self.solve(start, targets);
        let mut ahead = flush(current.clone());
        for round in 1..if targets == Targets::Relaxed { rounds } else { 1 } {
            let next = self.solve(&ahead, targets);
            ahead =
                flush(&next + faer::Scale(round as f32 / (round + 3) as f32) * (&next - &current));
            current = next;
        }
        current
    }
}

fn weighted_gram(hidden: MatRef<f32>, labels: &[usize], weights: &ClassWeights) -> Mat<f64> {
    let rows = hidden.nrows();
    let roots = weights.roots();
    let scratch = || padded(rows, BLOCK);
    sum_over_blocks(labels.len(), (rows, rows), scratch, |block, weighted, out| {
        let mut weighted = weighted.subcols_mut(0, block.len());
        weighted.copy_from(hidden.subcols(block.start, block.len()));
        roots.apply(labels[block].iter().copied(), weighted.rb_mut());
        lower_gram(out, weighted.rb());
    })
}

/// How far the scores are from their targets.
pub(super) struct Residuals {
    /// ‖Q − AF‖², with each sample weighted.
    pub squared: f64,
    /// The largest entry of |Q − AF|.
    pub largest: f32,
}

impl Residuals {
    pub fn of(
        dictionary: &Mat<f32>,
        hidden: MatRef<f32>,
        problem: &Problem<'_>,
        targets: Targets,
    ) -> Self {
        let roots = problem.class_weights.roots();
        let blocks =
            problem.labels.par_chunks(BLOCK).enumerate().with_min_len(4).map(|(index, labels)| {
                let mut errors = padded(dictionary.nrows(), labels.len());
                let hidden = hidden.subcols(index * BLOCK, labels.len());
                targets.errors(
                    dictionary.as_ref(),
                    hidden,
                    labels.iter().copied(),
                    errors.as_mut(),
                );
                let largest = errors.norm_max();
                roots.apply(labels.iter().copied(), errors.as_mut());
                (squared_norm(errors.as_ref()), largest)
            });
        let blocks: Vec<_> = blocks.collect();
        Self {
            squared: blocks.iter().map(|block| block.0).sum(),
            largest: blocks.iter().map(|block| block.1).fold(0.0, f32::max),
        }
    }
}

/// D = QZᵀ(ZZᵀ + κI)⁻¹, for any `code` Z. Relaxed targets start from the scores of `dictionary`.
pub(crate) fn fit_classifier(
    code: MatRef<f32>,
    problem: &Problem<'_>,
    dictionary: &Mat<f32>,
    kappa: f32,
    targets: Targets,
) -> Option<Mat<f32>> {
    Some(Regression::new(code, &problem.labels, &problem.class_weights, kappa)?.refine(
        dictionary,
        targets,
        CLASSIFIER_ROUNDS,
    ))
}

/// DF: every output's score for every sample.
pub(crate) fn label_scores(classifier: &Mat<f32>, hidden: MatRef<f32>) -> Mat<f32> {
    let mut scores = padded(classifier.nrows(), hidden.ncols());
    blocks_mut(scores.as_mut()).for_each(|(first, block)| {
        let hidden = hidden.subcols(first, block.ncols());
        multiply(block, Accum::Replace, classifier.as_ref(), hidden, 1.0);
    });
    scores
}
