//! One layer in floats: a convolution as a product, batch normalization, and the device's clamp.

use faer::{Accum, Mat, MatMut, MatRef};
use rand::Rng;

use super::design::Stage;
use crate::solver::linalg::{multiply, padded_copy, vectorized};
use crate::solver::rounding::Levels;

/// The byte that stands for a float value of 1, going into a layer and coming out of it.
pub(super) const UNIT: f32 = 48.0;
/// The value at which the device's byte saturates.
const CEILING: f32 = 255.0 / UNIT;
/// Keeps a unit whose sums hardly vary from being amplified without bound.
const LEAST_VARIANCE: f32 = 1e-5;

/// A unit's value is `clamp(gain · (w·x − mean)/deviation + offset)`.
#[derive(Clone)]
pub(super) struct Layer {
    pub stage: Stage,
    /// A row for each unit: its weights, and then its offset.
    pub weights: Mat<f32>,
    /// A column.
    pub gains: Mat<f32>,
    /// Where the weights lie, once they are rounded.
    pub levels: Option<Levels>,
}

impl Layer {
    pub fn random(stage: Stage, rng: &mut impl Rng) -> Self {
        let (units, inputs) = (stage.shape.units, stage.inputs());
        let reach = 1.0 / (inputs as f32).sqrt();
        let weight = |_, input| if input < inputs { rng.random_range(-reach..reach) } else { 0.0 };
        let weights = padded_copy(Mat::from_fn(units, inputs + 1, weight).as_ref());
        Self { stage, weights, gains: Mat::ones(units, 1), levels: None }
    }

    /// The weights without the offsets.
    pub fn filters(&self) -> MatRef<'_, f32> {
        self.weights.subcols(0, self.stage.inputs())
    }

    pub fn offsets(&self) -> &[f32] {
        self.weights.col_as_slice(self.stage.inputs())
    }
}

/// What a unit's sums are divided by.
pub(super) fn deviation(variance: f32) -> f32 {
    (variance + LEAST_VARIANCE).sqrt()
}

/// Some clips on their way through a layer and back. Each buffer holds one column after another.
pub(super) struct LayerPass {
    /// The frames under each filter position, side by side. On the way back, their gradients.
    patches: Vec<f32>,
    /// The sums, normalized.
    normal: Vec<f32>,
    pub values: Vec<f32>,
    /// The gradients of the loss at `values`, which the layer above writes.
    pub gradients: Vec<f32>,
    /// The mean and the variance of each unit's sums over these clips.
    pub means: Vec<f32>,
    pub variances: Vec<f32>,
    pub weight_gradient: Mat<f32>,
    pub gain_gradient: Mat<f32>,
}

fn matrix(columns: &[f32], rows: usize) -> MatRef<'_, f32> {
    MatRef::from_column_major_slice(columns, rows, columns.len() / rows)
}

fn matrix_mut(columns: &mut [f32], rows: usize) -> MatMut<'_, f32> {
    let count = columns.len() / rows;
    MatMut::from_column_major_slice_mut(columns, rows, count)
}

/// Where each column's patch starts among the frames of all clips.
fn patch_starts(stage: Stage) -> impl Iterator<Item = usize> {
    let step = stage.shape.stride * stage.channels;
    let clips = (0..).step_by(stage.frames * stage.channels);
    clips.flat_map(move |first: usize| (0..stage.columns()).map(move |at| first + at * step))
}

impl LayerPass {
    pub fn new(stage: Stage, clips: usize) -> Self {
        let (units, columns) = (stage.shape.units, clips * stage.columns());
        Self {
            patches: vec![0.0; columns * stage.inputs()],
            normal: vec![0.0; columns * units],
            values: vec![0.0; columns * units],
            gradients: vec![0.0; columns * units],
            means: vec![0.0; units],
            variances: vec![0.0; units],
            weight_gradient: Mat::zeros(units, stage.inputs() + 1),
            gain_gradient: Mat::zeros(units, 1),
        }
    }

    /// Finds the values for `frames`, which holds one clip after another.
    pub fn forward(&mut self, layer: &Layer, frames: &[f32]) {
        let (units, inputs) = (layer.stage.shape.units, layer.stage.inputs());
        for (patch, start) in self.patches.chunks_exact_mut(inputs).zip(patch_starts(layer.stage)) {
            patch.copy_from_slice(&frames[start..][..inputs]);
        }
        let sums = matrix_mut(&mut self.normal, units);
        multiply(sums, Accum::Replace, layer.filters(), matrix(&self.patches, inputs), 1.0);

        let Self { normal, values, means, variances, .. } = self;
        column_means(means, normal, normal, |sum, _| sum);
        let centres = repeated(means.iter().copied());
        for_runs(normal, &centres, &centres, |sum, centre, _| sum - centre);
        column_means(variances, normal, normal, |sum, _| sum * sum);
        let factors = repeated(variances.iter().map(|&variance| 1.0 / deviation(variance)));
        for_runs(normal, &factors, &factors, |sum, factor, _| sum * factor);
        values.copy_from_slice(normal);
        let gains = repeated(layer.gains.col_as_slice(0).iter().copied());
        let offsets = repeated(layer.offsets().iter().copied());
        for_runs(values, &gains, &offsets, |sum, gain, offset| {
            (gain * sum + offset).clamp(0.0, CEILING)
        });
    }

    /// Turns `gradients` into those of the weights, and into those at the frames if those are wanted.
    pub fn backward(&mut self, layer: &Layer, frame_gradients: Option<&mut [f32]>) {
        let (units, inputs) = (layer.stage.shape.units, layer.stage.inputs());
        let Self { patches, normal, values, gradients, .. } = self;
        let columns = (gradients.len() / units) as f32;
        for_runs(gradients, values, values, |grad, value, _| {
            if value > 0.0 && value < CEILING { grad } else { 0.0 }
        });
        let mut mean_gradients = vec![0.0; units];
        let mut mean_products = vec![0.0; units];
        column_means(&mut mean_gradients, gradients, gradients, |grad, _| grad);
        column_means(&mut mean_products, gradients, normal, |grad, sum| grad * sum);
        for unit in 0..units {
            self.weight_gradient[(unit, inputs)] = columns * mean_gradients[unit];
            self.gain_gradient[(unit, 0)] = columns * mean_products[unit];
        }

        // Normalizing removes whatever would move all sums alike, or stretch them.
        let (along, shifts) = (repeated(mean_products), repeated(mean_gradients));
        for_runs(normal, &along, &shifts, |sum, along, shift| sum * along + shift);
        for_runs(gradients, normal, normal, |grad, removed, _| grad - removed);
        let factor = |unit: usize| layer.gains[(unit, 0)] / deviation(self.variances[unit]);
        let factors = repeated((0..units).map(factor));
        for_runs(gradients, &factors, &factors, |grad, factor, _| grad * factor);

        let gradients = matrix(gradients, units);
        let gradient = self.weight_gradient.subcols_mut(0, inputs);
        multiply(gradient, Accum::Replace, gradients, matrix(patches, inputs).transpose(), 1.0);
        let Some(frame_gradients) = frame_gradients else {
            return;
        };
        let by_input = padded_copy(layer.filters().transpose());
        multiply(matrix_mut(patches, inputs), Accum::Replace, by_input.as_ref(), gradients, 1.0);
        frame_gradients.fill(0.0);
        vectorized(
            #[inline(always)]
            || {
                for (patch, start) in patches.chunks_exact(inputs).zip(patch_starts(layer.stage)) {
                    let pairs = frame_gradients[start..].iter_mut().zip(patch);
                    pairs.for_each(|(total, grad)| *total += grad);
                }
            },
        );
    }
}

/// Loops take this many columns at once, since one column is too short for vector instructions.
const RUN: usize = 16;

/// A value for each unit, over again for each column of a run.
fn repeated(values: impl IntoIterator<Item = f32>) -> Vec<f32> {
    values.into_iter().collect::<Vec<_>>().repeat(RUN)
}

/// Changes each of `entries`, given those beside it in `first` and `second`, which repeat.
#[inline(always)]
fn for_runs(
    entries: &mut [f32],
    first: &[f32],
    second: &[f32],
    change: impl Fn(f32, f32, f32) -> f32,
) {
    vectorized(
        #[inline(always)]
        || {
            for run in entries.chunks_mut(first.len()) {
                for (entry, (&first, &second)) in run.iter_mut().zip(first.iter().zip(second)) {
                    *entry = change(*entry, first, second);
                }
            }
        },
    );
}

/// Each unit's mean of `term` over the columns of two buffers.
#[inline(always)]
fn column_means(means: &mut [f32], first: &[f32], second: &[f32], term: impl Fn(f32, f32) -> f32) {
    let units = means.len();
    let mut totals = vec![0.0; RUN * units];
    vectorized(
        #[inline(always)]
        || {
            for (first, second) in first.chunks(RUN * units).zip(second.chunks(RUN * units)) {
                for (total, (&first, &second)) in totals.iter_mut().zip(first.iter().zip(second)) {
                    *total += term(first, second);
                }
            }
        },
    );
    for (unit, mean) in means.iter_mut().enumerate() {
        *mean = totals[unit..].iter().step_by(units).sum::<f32>() / (first.len() / units) as f32;
    }
}
