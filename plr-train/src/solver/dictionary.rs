//! Step 3 and the last step: the ridge regressions that give A and D.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};
use rayon::prelude::*;

use super::linalg::{
    BLOCK, Ridge, blocks_mut, column_mut, gram, multiply, squared_norm, sum_over_blocks, vectorized,
};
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
    ridge: f32,
    factors: Ridge,
    /// The lower triangle of FFᵀ.
    pub gram: Mat<f64>,
}

impl<'a> Regression<'a> {
    /// Gives `None` if `hidden` is not finite.
    pub fn new(hidden: MatRef<'a, f32>, labels: &'a [usize], ridge: f32) -> Option<Self> {
        let gram = gram(hidden);
        Some(Self { hidden, labels, ridge, factors: Ridge::new(gram.clone(), ridge)?, gram })
    }

    /// A = QFᵀ(FFᵀ + ridge · I)⁻¹, where relaxed targets follow the scores of `previous`.
    ///
    /// As Q = previous · F − errors, that is `previous` plus a correction, which loses fewer digits.
    pub fn solve(&self, previous: &Mat<f32>, targets: Targets) -> Mat<f32> {
        let scratch = || Mat::zeros(previous.nrows(), BLOCK);
        let mut slope =
            sum_over_blocks(self.labels.len(), previous.shape(), scratch, |block, errors, out| {
                let hidden = self.hidden.subcols(block.start, block.len());
                let mut errors = errors.subcols_mut(0, block.len());
                targets.errors(
                    previous.as_ref(),
                    hidden,
                    self.labels[block].iter().copied(),
                    errors.rb_mut(),
                );
                multiply(out, Accum::Replace, errors.rb(), hidden.transpose(), 1.0);
            });
        faer::zip!(&mut slope, previous)
            .for_each(|faer::unzip!(slope, a)| *slope += f64::from(self.ridge * *a));
        previous - self.factors.solve(&slope)
    }

    /// Alternates between A and its targets, with Nesterov's momentum. Plain targets need one round.
    pub fn refine(&self, start: &Mat<f32>, targets: Targets, rounds: usize) -> Mat<f32> {
        let mut current = self.solve(start, targets);
        let mut ahead = current.clone();
        for round in 1..if targets == Targets::Relaxed { rounds } else { 1 } {
            let next = self.solve(&ahead, targets);
            ahead = &next + faer::Scale(round as f32 / (round + 3) as f32) * (&next - &current);
            current = next;
        }
        current
    }
}

/// How far the scores are from their targets.
pub(super) struct Misfit {
    /// ‖Q − AF‖².
    pub squared: f64,
    /// The largest entry of |Q − AF|.
    pub largest: f32,
}

impl Misfit {
    pub fn of(
        dictionary: &Mat<f32>,
        hidden: MatRef<f32>,
        labels: &[usize],
        targets: Targets,
    ) -> Self {
        let blocks = labels.par_chunks(BLOCK).enumerate().with_min_len(4).map(|(index, labels)| {
            let mut errors = Mat::zeros(dictionary.nrows(), labels.len());
            let hidden = hidden.subcols(index * BLOCK, labels.len());
            targets.errors(dictionary.as_ref(), hidden, labels.iter().copied(), errors.as_mut());
            (squared_norm(errors.as_ref()), errors.norm_max())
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
    labels: &[usize],
    dictionary: &Mat<f32>,
    kappa: f32,
    targets: Targets,
) -> Option<Mat<f32>> {
    Some(Regression::new(code, labels, kappa)?.refine(dictionary, targets, CLASSIFIER_ROUNDS))
}

/// DF: every output's score for every sample.
pub(crate) fn label_scores(classifier: &Mat<f32>, hidden: MatRef<f32>) -> Mat<f32> {
    let mut scores = Mat::zeros(classifier.nrows(), hidden.ncols());
    blocks_mut(scores.as_mut()).for_each(|(first, block)| {
        let hidden = hidden.subcols(first, block.ncols());
        multiply(block, Accum::Replace, classifier.as_ref(), hidden, 1.0);
    });
    scores
}
