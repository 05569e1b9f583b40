//! Adam's update of one matrix.

use faer::reborrow::ReborrowMut;
use faer::{Mat, MatMut};

use super::linalg::{NEGLIGIBLE, column_mut, flushed, vectorized};

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;

#[derive(Clone, Copy)]
pub(crate) struct Update {
    rate: f32,
    /// What each weight adds to its own gradient: 2λ/(βn).
    decay: f32,
}

impl Update {
    /// The update for step number `step` of `steps`. The rate falls along half a cosine, and
    /// includes the correction for averages that start at zero.
    pub fn new(first_rate: f32, decay: f32, step: usize, steps: usize) -> Self {
        let schedule = 0.5 + 0.5 * libm::cosf(std::f32::consts::PI * step as f32 / steps as f32);
        let filled = |decay: f32| 1.0 - libm::powf(decay, (step + 1) as f32);
        Self {
            rate: first_rate * schedule * filled(SECOND_DECAY).sqrt() / filled(FIRST_DECAY),
            decay,
        }
    }
}

/// A matrix's gradient, and the running averages of it and of its square.
pub(crate) struct Moments {
    pub gradient: Mat<f32>,
    first: Mat<f32>,
    second: Mat<f32>,
}

impl Moments {
    pub fn new(rows: usize, columns: usize) -> Self {
        let zeros = || Mat::zeros(rows, columns);
        Self { gradient: zeros(), first: zeros(), second: zeros() }
    }

    #[cfg(test)]
    pub(super) fn averages(&self) -> [Mat<f32>; 2] {
        [self.first.clone(), self.second.clone()]
    }

    pub fn descend(&mut self, mut weights: MatMut<f32>, update: Update) {
        vectorized(
            #[inline(always)]
            || {
                for at in 0..weights.ncols() {
                    let averages = self
                        .first
                        .col_as_slice_mut(at)
                        .iter_mut()
                        .zip(self.second.col_as_slice_mut(at));
                    let pairs = column_mut(weights.rb_mut(), at)
                        .iter_mut()
                        .zip(self.gradient.col_as_slice(at));
                    for ((weight, gradient), (first, second)) in pairs.zip(averages) {
                        let gradient = flushed(gradient + update.decay * *weight);
                        let square = gradient * gradient + NEGLIGIBLE * NEGLIGIBLE;
                        *first = flushed(*first + (1.0 - FIRST_DECAY) * (gradient - *first));
                        *second += (1.0 - SECOND_DECAY) * (square - *second);
                        *weight = flushed(*weight - update.rate * *first / (second.sqrt() + 1e-8));
                    }
                }
            },
        );
    }
}
