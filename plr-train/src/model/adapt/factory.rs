//! Sums up the training data in the record from which a device refits D.

use faer::{Mat, Side};
use plr_infer::format::novelty::Head;
use plr_infer::format::{Layers, MAX_ADAPTABLE_HIDDEN, Record};
use plr_infer::{LoadedModel, ModelInfo};
use rayon::prelude::*;

use super::learner::with_learner;
use crate::base::error::Error;
use crate::base::thinning::thinned;
use crate::model::encoding::{CURVE_POINTS, tagged, write_with_record};

/// The training data of each output counts as this many samples, so that new ones are heard.
const WEIGHT: u32 = 3;
/// The ridge, as a share of a unit's mean variance.
const RIDGE: f64 = 0.01;
/// The most samples that the statistics are taken from, shared equally among the outputs.
const MOST_SAMPLES: usize = 24_000;
/// The share of samples, those with the least margins, on which confidence is carried over.
const DOUBTFUL: f64 = 0.25;

/// As many bytes as the record adds to a model's extras.
pub(crate) fn record_placeholder(hidden: usize, outputs: usize) -> Vec<u8> {
    let zeros = vec![0; hidden * outputs.max(hidden)];
    let mut record = Record::default();
    (record.weight, record.confidence) = (WEIGHT, &[0; CURVE_POINTS]);
    (record.means, record.scales) = (&zeros[..hidden * outputs], &zeros[..hidden]);
    record.factor = &zeros[..hidden * (hidden + 1) / 2];
    tagged(&record)
}

/// Adds the record to a model `file`, whose training samples have these `hidden` values, in rows.
/// The label after the last class is junk's. The last pair is the margin shift and the
/// confidence to carry over.
pub(crate) fn make_adaptable(
    file: &[u8],
    hidden: &[u8],
    labels: &[usize],
    (margin_shift, confidence): (u32, [u8; CURVE_POINTS]),
) -> Result<Vec<u8>, Error> {
    let (info, fields) = (ModelInfo::parse(file)?, ModelInfo::fields(file)?);
    if info.hidden() > MAX_ADAPTABLE_HIDDEN {
        let problem = format!("allows {MAX_ADAPTABLE_HIDDEN} hidden units; set --hidden");
        return Err(Error::setting("--adaptable", problem));
    }
    let groups = hidden_by_output(info.layers(), hidden, labels);
    let moments = Moments::of(&groups, info.hidden());
    let means: Vec<u8> = moments.means.concat().iter().map(|mean| mean.round() as u8).collect();
    let (scales, factor) = rounded_factor(&moments.within)?;
    let mut record = Record::default();
    (record.weight, record.ridge) = (WEIGHT, (RIDGE * moments.mean_variance().max(1.0)) as f32);
    (record.means, record.scales, record.factor) = (&means, &scales, &factor);
    (record.confidence, record.margin_step) = (&confidence[..], 1.0);

    let draft = write_with_record(fields, &record);
    let ratio = margin_ratio(&LoadedModel::load(&draft)?, &groups[..info.classes()].concat())?;
    record.margin_step = (16.0 * 2_f64.powi(margin_shift as i32) * ratio) as f32;
    let mut novelty = Vec::new();
    if let Some((head, tables)) = Head::read(fields.novelty) {
        let learning = (f64::from(head.margin_step) * ratio) as f32;
        Head { learning, ..head }.write(tables, &mut novelty);
    }
    let mut fields = fields;
    fields.novelty = &novelty;
    Ok(write_with_record(fields, &record))
}

/// The hidden values of some samples of each output.
fn hidden_by_output<'a>(
    layers: &Layers<'_>,
    hidden: &'a [u8],
    labels: &[usize],
) -> Vec<Vec<&'a [u8]>> {
    let mut groups = vec![Vec::new(); layers.outputs()];
    hidden.chunks(layers.hidden()).zip(labels).for_each(|(row, &label)| groups[label].push(row));
    groups.iter().map(|group| thinned(group, MOST_SAMPLES / layers.outputs())).collect()
}

/// The first two moments of the hidden values, with every output weighed alike.
struct Moments {
    means: Vec<Vec<f64>>,
    /// The lower triangle of the covariance around those means.
    within: Mat<f64>,
}

impl Moments {
    fn of(groups: &[Vec<&[u8]>], hidden: usize) -> Self {
        let (mut means, mut within) = (Vec::new(), Mat::zeros(hidden, hidden));
        for group in groups {
            let count = group.len().max(1) as f64;
            let total = |unit: usize| group.iter().map(|row| f64::from(row[unit])).sum::<f64>();
            let mean: Vec<f64> = (0..hidden).map(|unit| total(unit) / count).collect();
            for row in group {
                let offsets: Vec<f64> =
                    row.iter().zip(&mean).map(|(&value, mean)| f64::from(value) - mean).collect();
                for (unit, offset) in offsets.iter().enumerate() {
                    let share = offset / (count * groups.len() as f64);
                    let column = within.col_as_slice_mut(unit).iter_mut().zip(&offsets).skip(unit);
                    column.for_each(|(sum, other)| *sum += share * other);
                }
            }
            means.push(mean);
        }
        Self { means, within }
    }

    /// A unit's variance within and between the outputs, as a mean over the units.
    fn mean_variance(&self) -> f64 {
        let (hidden, outputs) = (self.within.nrows(), self.means.len() as f64);
        let variance = |unit: usize| {
            let moment = |power| self.means.iter().map(|mean| mean[unit].powi(power)).sum::<f64>();
            self.within[(unit, unit)] + moment(2) / outputs - (moment(1) / outputs).powi(2)
        };
        (0..hidden).map(variance).sum::<f64>() / hidden as f64
    }
}

/// The record's `scales` and `factor`. A rounded factor still gives a covariance with no negative
/// direction, which a rounded covariance would not, so one byte an entry is enough.
fn rounded_factor(within: &Mat<f64>) -> Result<(Vec<u8>, Vec<u8>), Error> {
    let hidden = within.nrows();
    // What rounding to a byte adds to a unit's variance. It keeps dead units from a zero pivot.
    let floor = faer::Scale(1.0 / 12.0) * Mat::<f64>::identity(hidden, hidden);
    let factors = (within + floor).llt(Side::Lower).map_err(|_| plr_infer::LearnError::Singular)?;
    let (mut scales, mut codes) = (Vec::new(), Vec::new());
    for (unit, row) in factors.L().row_iter().enumerate() {
        let row = row.subcols(0, unit + 1);
        let scale = row.norm_max().ceil();
        scales.push(scale as u8);
        codes.extend(
            row.iter().map(|entry| ((entry * 127.0 / scale).round() as i8).cast_unsigned()),
        );
    }
    Ok((scales, codes))
}

/// The unrounded margin of a refitted D that is as telling as a margin of 1 of the model's own.
/// The two are compared where confidence is decided: among the samples with the least margins.
fn margin_ratio(model: &LoadedModel<'_>, samples: &[&[u8]]) -> Result<f64, Error> {
    let (info, layers) = (model.info(), model.info().layers());
    let own_row = |class: usize| {
        let entries = (0..info.hidden()).map(|unit| layers.classifier_entry(unit, class).into());
        (entries.collect(), layers.intercept(class) as f32)
    };
    let own: Vec<_> = (0..info.classes()).map(own_row).collect();
    let refitted = with_learner(model, |learner| {
        let mut rows = Vec::new();
        learner.solve(|weights, intercept| rows.push((weights.to_vec(), intercept)))?;
        Ok(rows)
    })?;
    let ratio =
        doubtful_margin(&refitted[..info.classes()], samples) / doubtful_margin(&own, samples);
    Ok(ratio.clamp(1e-12, 1.0))
}

/// The mean margin of the doubtful samples, under these rows of weights and intercepts.
fn doubtful_margin(classifier: &[(Vec<f32>, f32)], samples: &[&[u8]]) -> f64 {
    let margin = |&hidden: &&[u8]| {
        let scores = classifier.iter().map(|(weights, intercept)| {
            let terms =
                weights.iter().zip(hidden).map(|(weight, &value)| weight * f32::from(value));
            intercept + terms.sum::<f32>()
        });
        let (best, second) = scores.fold((f32::MIN, f32::MIN), |(best, second), score| {
            (best.max(score), second.max(best.min(score)))
        });
        f64::from(best - second)
    };
    let mut margins: Vec<f64> = samples.par_iter().map(margin).collect();
    margins.sort_unstable_by(f64::total_cmp);
    let doubtful = &margins[..(margins.len() as f64 * DOUBTFUL).ceil() as usize];
    (doubtful.iter().sum::<f64>() / doubtful.len() as f64).max(1e-9)
}
