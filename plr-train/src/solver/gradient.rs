//! The gradient that step 4 follows.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};

use super::linalg::{column, column_mut, multiply, vectorized};
use super::problem::Problem;
use super::projection::activate;
use crate::base::settings::{Activation, Targets};

/// What step 4 holds fixed.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub problem: &'a Problem<'a>,
    pub targets: Targets,
    /// What F is drawn towards: Z, or Z + U.
    pub code: MatRef<'a, f32>,
    /// How strongly F is drawn: α/β.
    pub coupling: f32,
}

/// The matrices of some samples on their way forward and back.
pub(super) struct Batch {
    /// The hidden values, F.
    hidden: Mat<f32>,
    /// The errors of the scores, AF − Q.
    errors: Mat<f32>,
    /// The slopes of the objective at each unit's argument, G.
    slopes: Mat<f32>,
    /// The columns in use.
    len: usize,
}

impl Batch {
    pub fn new(problem: &Problem<'_>, units: usize, capacity: usize) -> Self {
        Self {
            hidden: Mat::zeros(units + 1, capacity),
            errors: Mat::zeros(problem.outputs, capacity),
            slopes: Mat::zeros(units, capacity),
            len: 0,
        }
    }

    /// The place for WX + b of so many `samples`.
    pub fn sums(&mut self, samples: usize) -> MatMut<'_, f32> {
        self.len = samples;
        self.hidden.submatrix_mut(0, 0, self.slopes.nrows(), samples)
    }

    /// G = f′ ∘ (Aᵀ(AF − Q) + (α/β)(F − Z)), for the samples whose sums were written.
    pub fn find_slopes(
        &mut self,
        activation: Activation,
        dictionary: MatRef<f32>,
        goal: &Goal<'_>,
        samples: &[usize],
    ) {
        let mut hidden = self.hidden.subcols_mut(0, self.len);
        activate(activation, hidden.rb_mut());
        let mut errors = self.errors.subcols_mut(0, self.len);
        let labels = samples.iter().map(|&sample| goal.problem.labels[sample]);
        goal.targets.errors(dictionary, hidden.rb(), labels.clone(), errors.rb_mut());
        goal.problem.class_weights.apply(labels, errors.rb_mut());
        let mut slopes = self.slopes.subcols_mut(0, self.len);
        let without_intercept = dictionary.subcols(0, slopes.nrows());
        multiply(slopes.rb_mut(), Accum::Replace, without_intercept.transpose(), errors.rb(), 1.0);
        vectorized(
            #[inline(always)]
            || {
                for (at, &sample) in samples.iter().enumerate() {
                    let (slopes, hidden) =
                        (column_mut(slopes.rb_mut(), at), column(hidden.rb(), at));
                    if goal.coupling > 0.0 {
                        for ((slope, f), z) in
                            slopes.iter_mut().zip(hidden).zip(column(goal.code, sample))
                        {
                            *slope += goal.coupling * (f - z);
                        }
                    }
                    let pairs = slopes.iter_mut().zip(hidden);
                    match activation {
                        Activation::Relu => pairs
                            .for_each(|(slope, &f)| *slope = if f > 0.0 { *slope } else { 0.0 }),
                        Activation::Sigmoid => pairs.for_each(|(slope, f)| *slope *= f * (1.0 - f)),
                    }
                }
            },
        );
    }

    /// `factor` · (AF − Q)Fᵀ.
    pub fn dictionary_gradient(&self, out: MatMut<f32>, mode: Accum, factor: f32) {
        multiply(
            out,
            mode,
            self.errors.subcols(0, self.len),
            self.hidden.subcols(0, self.len).transpose(),
            factor,
        );
    }

    /// G, as it was last found.
    pub fn slopes(&self) -> MatRef<'_, f32> {
        self.slopes.subcols(0, self.len)
    }
}
