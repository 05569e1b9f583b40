//! A refitted D in integers, and the confidence curve for its scale.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::operands::classifier::Entries;
use crate::arch::operands::dense::Dense;
use crate::learn::error::LearnError;
use crate::learn::record::Record;
use crate::learn::regression::Regression;
use crate::model::calibration::Calibration;
use crate::model::info::ModelInfo;

/// Twice the points of a trained curve, since their spacing is rounded up to a power of two.
const CURVE_POINTS: usize = 24;
/// The most that an unrounded score of 1 may become. With it, no score overflows.
const MOST_SCALE: f32 = (1 << 24) as f32;

/// The tables that lie before D. They are its margin, whose size `Entries` asserts.
struct SmallTables<const CLASSES: usize> {
    /// An array cannot have the length `CLASSES + 1`, so each class has a twin's room, for junk.
    intercepts: [[i32; 2]; CLASSES],
    curve: [u8; CURVE_POINTS],
}

pub(super) struct FittedClassifier<const HIDDEN: usize, const CLASSES: usize> {
    tables: Entries<SmallTables<CLASSES>, HIDDEN, CLASSES>,
    margin_shift: u8,
    /// The integer score where the unrounded one is 1.
    scale: f32,
}

impl<const HIDDEN: usize, const CLASSES: usize> FittedClassifier<HIDDEN, CLASSES> {
    #[inline(always)]
    pub const fn new() -> Self {
        let small = SmallTables { intercepts: [[0; 2]; CLASSES], curve: [0; CURVE_POINTS] };
        Self { tables: Entries::new(small), margin_shift: 0, scale: 0.0 }
    }

    /// Each output is solved twice: the first round finds the scale, and any failure, before the
    /// old D is touched.
    pub fn fit(
        &mut self,
        regression: &mut Regression<'_, HIDDEN>,
        projection: &Dense<'_>,
        record: &Record<'_>,
    ) -> Result<(), LearnError> {
        let outputs = regression.outputs();
        let mut largest = 127.0 / MOST_SCALE;
        for output in 0..outputs {
            for weight in regression.solve(output).weights {
                if !weight.is_finite() {
                    return Err(LearnError::Singular);
                }
                largest = largest.max(weight.abs());
            }
        }
        let scale = 127.0 / largest;
        let units = projection.shape().units;
        for output in 0..outputs {
            let fit = regression.solve(output);
            let intercept = libm::roundf(fit.intercept(scale, libm::roundf)) as i32;
            set(self.tables.before.intercepts.as_flattened_mut(), output, intercept.to_le());
            for (unit, weight) in fit.weights.iter().enumerate() {
                let place = projection.order().classifier_index(units, outputs, unit, output);
                set(self.tables.entries_mut(), place, libm::roundf(weight * scale) as i8 as u8);
            }
        }
        self.scale_curve(record, scale);
        self.scale = scale;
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
        for (point, percent) in self.tables.before.curve.iter_mut().enumerate() {
            *percent = source.confidence((point as f32 * sixteenths + 0.5) as u32);
        }
        self.margin_shift = shift;
    }

    /// Points a model at these tables, whose last fit was for its units and for `outputs`.
    pub fn install<'a>(&'a self, outputs: usize, info: &mut ModelInfo<'a>) {
        let SmallTables { intercepts, curve } = &self.tables.before;
        let intercepts = intercepts.as_flattened().get(..outputs).or_bug();
        let intercepts = bytemuck::try_cast_slice(intercepts).or_bug();
        let layers = &mut info.layers;
        let fitted = self.tables.classifier(layers.hidden(), layers.projection.order(), intercepts);
        holds(fitted.is_some());
        layers.classifier = fitted.unwrap_or(layers.classifier);
        info.calibration.curve = curve;
        info.calibration.margin_shift = self.margin_shift;
        let head = &mut info.novelty.head;
        head.margin_step = (head.learning * self.scale) as u32;
    }
}

#[inline(always)]
fn set<T>(table: &mut [T], at: usize, value: T) {
    if holds(at < table.len()) {
        table[at] = value;
    }
}
