//! A strip of W's columns, with the same features of a batch. One thread takes it forward and back,
//! so that only the hidden units' sums and gradients travel between cores.

use std::ops::Range;

use faer::{Accum, Mat, MatRef};

use super::adam::{Moments, Update};
use super::linalg::{multiply, padded_copy, vectorized};
use super::problem::Problem;
use super::rounding::Levels;

pub(super) struct Strip {
    /// The columns of W. The last of the last strip is b.
    pub columns: Range<usize>,
    /// How many of them are not b.
    features: usize,
    /// The weights before rounding: what the gradient moves.
    exact: Mat<f32>,
    /// The weights that go forward, once they are rounded.
    rounded: Option<Mat<f32>>,
    moments: Moments,
    /// The strip's rows of X, for the batch.
    inputs: Mat<f32>,
    /// The strip's share of WX + b.
    pub sums: Mat<f32>,
}

impl Strip {
    pub fn new(weights: MatRef<f32>, columns: Range<usize>, batch: usize) -> Self {
        Self {
            features: columns.end.min(weights.ncols() - 1) - columns.start,
            exact: padded_copy(weights.subcols(columns.start, columns.len())),
            rounded: None,
            moments: Moments::new(weights.nrows(), columns.len()),
            inputs: Mat::ones(columns.len(), batch),
            sums: Mat::zeros(weights.nrows(), batch),
            columns,
        }
    }

    /// The weights that go forward.
    pub fn weights(&self) -> MatRef<'_, f32> {
        self.rounded.as_ref().unwrap_or(&self.exact).as_ref()
    }

    /// The weights before rounding, without b.
    pub fn exact(&self) -> MatRef<'_, f32> {
        self.exact.subcols(0, self.features)
    }

    #[cfg(test)]
    pub fn averages(&self) -> [Mat<f32>; 2] {
        self.moments.averages()
    }

    /// Finds the sums for these rows. Each comes with its noise, or with none.
    pub fn forward<'r>(
        &mut self,
        problem: &Problem<'_>,
        rows: impl ExactSizeIterator<Item = (&'r [u8], &'r [f32])>,
    ) {
        let samples = rows.len();
        let features = self.columns.start..self.columns.start + self.features;
        vectorized(
            #[inline(always)]
            || {
                for (at, (row, noise)) in rows.enumerate() {
                    let inputs = &mut self.inputs.col_as_slice_mut(at)[..features.len()];
                    problem.centring.widen_from(features.start, row, inputs);
                    let noise = noise.get(features.clone()).unwrap_or_default();
                    inputs.iter_mut().zip(noise).for_each(|(input, noise)| *input += noise);
                }
            },
        );
        let weights = self.rounded.as_ref().unwrap_or(&self.exact).as_ref();
        let inputs = self.inputs.subcols(0, samples);
        multiply(self.sums.subcols_mut(0, samples), Accum::Replace, weights, inputs, 1.0);
    }

    /// Moves the weights against 2GXᵀ/n, for the n rows that went forward and their `gradients`, G.
    pub fn descend(&mut self, gradients: MatRef<f32>, update: Update, levels: Option<&Levels>) {
        let inputs = self.inputs.subcols(0, gradients.ncols()).transpose();
        let factor = 2.0 / gradients.ncols() as f32;
        multiply(self.moments.gradient.as_mut(), Accum::Replace, gradients, inputs, factor);
        self.moments.descend(self.exact.as_mut(), update);
        if let Some(levels) = levels {
            let rounded = self.rounded.get_or_insert_with(|| padded_copy(self.exact.as_ref()));
            let (exact, bias) = self.exact.split_at_col(self.features);
            levels.round(exact, rounded.subcols_mut(0, self.features));
            rounded.get_mut(.., self.features..).copy_from(bias);
        }
    }
}
