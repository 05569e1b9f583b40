//! The levels to which few-bit weights are rounded: ±0.5, ±1.5, … times a step for each unit.

use faer::reborrow::ReborrowMut;
use faer::{MatMut, MatRef};

use super::linalg::{column, column_mut, vectorized};

/// The code from 0 to `top` whose level, `code − top/2`, is nearest to `steps`.
#[inline(always)]
pub(crate) fn nearest_code(steps: f32, top: f32) -> f32 {
    (steps + 0.5 * (top + 1.0)).floor().max(0.0).min(top)
}

#[derive(Clone, Debug)]
pub(crate) struct Levels {
    bits: u8,
    /// The distance between each unit's levels.
    pub steps: Vec<f32>,
}

impl Levels {
    pub(crate) fn new(bits: u8, units: usize) -> Self {
        Self { bits, steps: vec![0.0; units] }
    }

    /// Sets each step to the multiple of the unit's root-mean-square weight that best fits a
    /// normal distribution. The last column of `weights` is b, and does not count.
    pub(crate) fn fit(&mut self, weights: MatRef<f32>) {
        self.fit_strips([weights.subcols(0, weights.ncols() - 1)]);
    }

    /// The same for weights without b, whose columns come in strips.
    pub(super) fn fit_strips<'a>(&mut self, strips: impl IntoIterator<Item = MatRef<'a, f32>>) {
        let multiple = if self.bits == 2 { 0.996 } else { 0.335 };
        let mut features = 0;
        self.steps.fill(0.0);
        for strip in strips {
            for feature in 0..strip.ncols() {
                let sums = self.steps.iter_mut().zip(column(strip, feature));
                sums.for_each(|(sum, weight)| *sum += weight * weight);
            }
            features += strip.ncols();
        }
        self.steps
            .iter_mut()
            .for_each(|step| *step = (multiple * (*step / features as f32).sqrt()).max(1e-9));
    }

    pub(crate) fn round(&self, weights: MatRef<f32>, mut out: MatMut<f32>) {
        let top = f32::from(u8::MAX >> (8 - self.bits));
        vectorized(
            #[inline(always)]
            || {
                for at in 0..weights.ncols() {
                    let pairs = column_mut(out.rb_mut(), at).iter_mut().zip(column(weights, at));
                    for ((out, weight), step) in pairs.zip(&self.steps) {
                        *out = (nearest_code(weight / step, top) - 0.5 * top) * step;
                    }
                }
            },
        );
    }
}
