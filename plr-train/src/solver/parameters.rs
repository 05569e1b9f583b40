//! The weights of the objective, and how it is minimized.

use crate::base::settings::{Activation, Solver, Targets};

/// Everything that the solver needs besides the samples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameters {
    pub solver: Solver,
    pub hidden: usize,
    pub activation: Activation,
    pub bits: u8,
    pub targets: Targets,
    pub alpha: f32,
    pub beta: f32,
    pub lambda: f32,
    pub learning_rate: f32,
    pub iterations: usize,
    /// Passes over the samples in each iteration of `alm`.
    pub passes: usize,
    pub tolerance: f32,
    /// The standard deviation of the noise that `alm` adds to its batches, relative to the inputs'.
    pub noise: f32,
    pub seed: u64,
}

impl Parameters {
    /// What each singular value loses: 1/(2α).
    pub(super) fn threshold(&self) -> f64 {
        0.5 / f64::from(self.alpha)
    }

    /// The ridge of A: λ/β.
    pub(super) fn ridge(&self) -> f32 {
        self.lambda / self.beta
    }

    /// How strongly F is drawn towards Z: α/β.
    pub(super) fn coupling(&self) -> f32 {
        self.alpha / self.beta
    }
}
