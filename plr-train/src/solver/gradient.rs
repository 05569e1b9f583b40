//! The gradient that step 4 follows.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef};

use super::linalg::{column, column_mut, multiply, padded, vectorized};
use super::problem::Problem;
use super::projection::activate;
use crate::base::settings::{Activation, Targets};

/// What step 4 holds fixed.
#[derive(Clone, Copy)]
pub(super) struct FixedTerms<'a> {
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
    /// The gradients of the objective at each unit's argument, G.
    gradients: Mat<f32>,
    /// The columns in use.
    len: usize,
}

impl Batch {
    pub fn new(problem: &Problem<'_>, units: usize, capacity: usize) -> Self {
        Self {
            hidden: padded(units + 1, capacity),
            errors: padded(problem.outputs, capacity),
            gradients: padded(units, capacity),
            len: 0,
        }
    }

    /// The place for WX + b of so many `samples`.
    pub fn sums(&mut self, samples: usize) -> MatMut<'_, f32> {
        self.len = samples;
        self.hidden.submatrix_mut(0, 0, self.gradients.nrows(), samples)
    }

    /// G = f′ ∘ (Aᵀ(AF − Q) + (α/β)(F − Z)), for the samples whose sums were written.
    pub fn find_gradients(
        &mut self,
        activation: Activation,
        dictionary: MatRef<f32>,
        fixed: &FixedTerms<'_>,
        samples: &[usize],
    ) {
        let mut hidden = self.hidden.subcols_mut(0, self.len);
        activate(activation, hidden.rb_mut());
        let mut errors = self.errors.subcols_mut(0, self.len);
        let labels = samples.iter().map(|&sample| fixed.problem.labels[sample]);
        fixed.targets.errors(dictionary, hidden.rb(), labels.clone(), errors.rb_mut());
        fixed.problem.class_weights.apply(labels, errors.rb_mut());
        let mut gradients = self.gradients.subcols_mut(0, self.len);
        let without_intercept = dictionary.subcols(0, gradients.nrows());
        multiply(
            gradients.rb_mut(),
            Accum::Replace,
            without_intercept.transpose(),
            errors.rb(),
            1.0,
        );
        vectorized(
            #[inline(always)]
            || {
                for (at, &sample) in samples.iter().enumerate() {
                    let (gradients, hidden) =
                        (column_mut(gradients.rb_mut(), at), column(hidden.rb(), at));
                    if fixed.coupling > 0.0 {
                        for ((grad, f), z) in
                            gradients.iter_mut().zip(hidden).zip(column(fixed.code, sample))
                        {
                            *grad += fixed.coupling * (f - z);
                        }
                    }
                    let pairs = gradients.iter_mut().zip(hidden);
                    match activation {
                        Activation::Relu => {
                            pairs.for_each(|(grad, &f)| *grad = if f > 0.0 { *grad } else { 0.0 })
                        }
                        Activation::Sigmoid => pairs.for_each(|(grad, f)| *grad *= f * (1.0 - f)),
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
    pub fn gradients(&self) -> MatRef<'_, f32> {
        self.gradients.subcols(0, self.len)
    }
}
