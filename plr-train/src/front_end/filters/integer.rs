//! Trained filters in the device's integers. Normalization folds into each unit's word.

use super::design::{LayerShape, Stage};
use super::layer::{Layer, UNIT, deviation};
use crate::base::error::Error;
use crate::solver::rounding::nearest_code;
use crate::solver::words::{Unit, scale_shift, words};

/// The mean and the variance of each unit's sums, gathered from equal parts of the clips.
pub(super) struct Statistics {
    totals: Vec<f64>,
    squares: Vec<f64>,
    parts: f64,
}

impl Statistics {
    pub fn new(units: usize) -> Self {
        Self { totals: vec![0.0; units], squares: vec![0.0; units], parts: 0.0 }
    }

    pub fn add(&mut self, means: &[f32], variances: &[f32]) {
        for (unit, (&mean, &variance)) in means.iter().zip(variances).enumerate() {
            self.totals[unit] += f64::from(mean);
            self.squares[unit] += f64::from(mean).powi(2) + f64::from(variance);
        }
        self.parts += 1.0;
    }

    pub fn mean(&self, unit: usize) -> f64 {
        self.totals[unit] / self.parts
    }

    pub fn deviation(&self, unit: usize) -> f64 {
        let variance = self.squares[unit] / self.parts - self.mean(unit).powi(2);
        deviation(variance.max(0.0) as f32).into()
    }
}

/// A layer as the dense kernels take it, with ReLU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IntegerLayer {
    pub shape: LayerShape,
    /// A byte for each weight, by unit, with the oldest frame first.
    pub codes: Vec<u8>,
    pub words: Vec<i32>,
    pub sum_shift: u32,
    pub scale_shift: u32,
}

impl IntegerLayer {
    /// A layer of the right size that has learned nothing.
    pub fn blank(stage: Stage) -> Self {
        Self {
            shape: stage.shape,
            codes: vec![0; stage.shape.units * stage.inputs()],
            words: vec![0; stage.shape.units],
            sum_shift: 0,
            scale_shift: 0,
        }
    }

    pub(super) fn new(layer: &Layer, statistics: &Statistics) -> Result<Self, Error> {
        let shape = layer.stage.shape;
        let top = u8::MAX >> (8 - shape.bits);
        let steps = &layer.levels.as_ref().expect("rounded weights").steps;
        // Bytes go in and come out at one scale, so it cancels from a unit's slope.
        let slope = |unit: usize| {
            f64::from(layer.gains[(unit, 0)] * steps[unit]) / statistics.deviation(unit)
        };
        let shift = scale_shift((0..shape.units).map(|unit| slope(unit).abs()));
        let unit = |unit: usize| {
            // A scale has no sign, so a negative gain turns the weights over.
            let step = steps[unit].copysign(layer.gains[(unit, 0)]);
            let weights = layer.filters().row(unit).iter();
            let codes = weights.map(|weight| nearest_code(weight / step, top.into()) as u8);
            let scale = (slope(unit).abs() * 2_f64.powi(shift as i32)).round().min(255.0);
            let sum_at_mean = statistics.mean(unit) * f64::from(UNIT / step);
            // Half a level makes the shift round.
            let bias = f64::from(UNIT * layer.offsets()[unit]) + 0.5
                - sum_at_mean * scale / 2_f64.powi(shift as i32);
            Unit { codes: codes.collect(), scale: scale as u8, bias }
        };
        let units: Vec<Unit> = (0..shape.units).map(unit).collect();
        let (sum_shift, words) = words(&units, top, shift)?;
        let codes = units.into_iter().flat_map(|unit| unit.codes).collect();
        Ok(Self { shape, codes, words, sum_shift, scale_shift: shift - sum_shift })
    }
}
