//! A refitted D in integers, and the confidence curve for its scale.

use super::regression::Regression;
use super::{LearnError, Record};
use crate::ModelInfo;
use crate::kernel::Layers;
use crate::prediction::Calibration;

/// Twice the points of a trained curve, since their spacing is rounded up to a power of two.
const CURVE_POINTS: usize = 24;
/// The most that an unrounded score of 1 may become. With it, no score overflows.
const MOST_SCALE: f32 = (1 << 24) as f32;

/// An array cannot have the length `CLASSES + 1`, so each class has a twin's room, for junk.
///
/// The fields' order gives `entries` the readable bytes on both sides that `Layers` asks for.
#[repr(C)]
pub(super) struct Classifier<const HIDDEN: usize, const CLASSES: usize> {
    intercepts: [[i32; 2]; CLASSES],
    curve: [u8; CURVE_POINTS],
    entries: [[[u8; HIDDEN]; 2]; CLASSES],
    margin_shift: u8,
    after: [u8; 2],
}

impl<const HIDDEN: usize, const CLASSES: usize> Classifier<HIDDEN, CLASSES> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self {
            intercepts: [[0; 2]; CLASSES],
            entries: [[[0; HIDDEN]; 2]; CLASSES],
            curve: [0; CURVE_POINTS],
            margin_shift: 0,
            after: [0; 2],
        }
    }

    /// Each output is solved twice: the first round finds the scale, and any failure, before the
    /// old D is touched.
    pub fn fit(
        &mut self,
        regression: &mut Regression<'_, HIDDEN>,
        layers: &Layers<'_>,
        record: &Record<'_>,
    ) -> Result<(), LearnError> {
        let mut largest = 127.0 / MOST_SCALE;
        for output in 0..layers.outputs {
            for weight in regression.solve(output).weights {
                if !weight.is_finite() {
                    return Err(LearnError::Singular);
                }
                largest = largest.max(weight.abs());
            }
        }
        let scale = 127.0 / largest;
        let entries = self.entries.as_flattened_mut().as_flattened_mut();
        let intercepts = self.intercepts.as_flattened_mut().iter_mut().take(layers.outputs);
        for (output, intercept) in intercepts.enumerate() {
            let fit = regression.solve(output);
            *intercept = (libm::roundf(fit.intercept(scale, libm::roundf)) as i32).to_le();
            for (unit, weight) in fit.weights.iter().enumerate() {
                let place = layers.order.classifier_index(layers, unit, output);
                if let Some(entry) = entries.get_mut(place) {
                    *entry = libm::roundf(weight * scale) as i8 as u8;
                }
            }
        }
        self.scale_curve(record, scale);
        Ok(())
    }

    /// Resamples the record's curve for scores that were multiplied by `scale`.
    fn scale_curve(&mut self, record: &Record<'_>, scale: f32) {
        let step = record.margin_step * scale;
        let span = step * record.confidence.len().saturating_sub(1) as f32;
        let mut shift = 0;
        while shift < 27 && (16_u32 << shift) as f32 * ((CURVE_POINTS - 1) as f32) < span {
            shift += 1;
        }
        let source = Calibration { curve: record.confidence, margin_shift: 0, unsure_below: 0 };
        let sixteenths = (16_u32 << shift) as f32 * 16.0 / step;
        for (point, percent) in self.curve.iter_mut().enumerate() {
            *percent = source.confidence((point as f32 * sixteenths + 0.5) as u32);
        }
        self.margin_shift = shift;
    }

    /// Points a model, whose sizes are those of the last fit, at these tables.
    pub fn install<'a>(&'a self, info: &mut ModelInfo<'a>) {
        let Layers { hidden, outputs, .. } = info.layers;
        let intercepts = self.intercepts.as_flattened().get(..outputs).unwrap_or_default();
        info.layers.intercepts = bytemuck::try_cast_slice(intercepts).unwrap_or_default();
        let entries = self.entries.as_flattened().as_flattened();
        info.layers.classifier = entries.get(..hidden * outputs).unwrap_or_default();
        (info.calibration.curve, info.calibration.margin_shift) = (&self.curve, self.margin_shift);
    }
}
