//! Fits the scaling of a table's columns.

use rayon::prelude::*;

use crate::front_end::traits::least_change;

/// Bytes 0 and 255 lie this many standard deviations from a column's centre.
const DEVIATIONS: f64 = 4.0;
/// What counts as a glitch: at most this share of the values at one end, if they reach this many
/// spans of the rest beyond it. They are clipped at one span.
const GLITCHES: [(f64, f64); 2] = [(0.005, 1.0), (0.05, 1000.0)];
/// A value is out of range when it lies this many times as far out as any in training.
const FENCE: f64 = 3.0;

/// The model's `columns` and `fences` fields. A column that never varied is ignored, unless the model
/// is `for_anomalies`: any change in it is one.
pub(super) fn fit(rows: &[&[f32]], for_anomalies: bool) -> (Vec<u8>, Vec<u8>) {
    let fit_column = |column: usize| {
        fit_column(rows.iter().map(|row| f64::from(row[column])).collect(), for_anomalies)
    };
    let fits: Vec<_> = (0..rows[0].len()).into_par_iter().map(fit_column).collect();
    let columns =
        fits.iter().flat_map(|&(centre, scale, _)| [centre, scale]).flat_map(f32::to_le_bytes);
    (columns.collect(), fits.iter().map(|fit| fit.2).collect())
}

fn fit_column(mut values: Vec<f64>, for_anomalies: bool) -> (f32, f32, u8) {
    values.sort_unstable_by(f64::total_cmp);
    let (least, most) = (values[0], values[values.len() - 1]);
    let (mut low, mut high) = (least, most);
    let bulk = |share: f64| {
        let tail = (values.len() as f64 * share).ceil() as usize;
        let ends =
            (values.len() > 8 * tail).then(|| (values[tail], values[values.len() - 1 - tail]));
        ends.filter(|(first, last)| first < last)
    };
    for (share, spans) in GLITCHES {
        if let Some((first, last)) = bulk(share).filter(|_| share * values.len() as f64 >= 0.1) {
            let span = last - first;
            low = if low < first - spans * span { first - span } else { low };
            high = if high > last + spans * span { last + span } else { high };
        }
    }
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        values.iter().map(|value| term(value.clamp(low, high))).sum::<f64>() / values.len() as f64
    };
    let centre = mean_of(&|value| value);
    let deviation = mean_of(&|value| (value - centre).powi(2)).sqrt();
    // A column that is nearly always the same must not have its rare values blown up.
    let mut reach = (DEVIATIONS * deviation).max(high - low);
    if for_anomalies && high == low {
        reach = least_change(centre as f32).into();
    }
    if reach == 0.0 {
        return (centre as f32, 0.0, 0);
    }
    let fence = (FENCE * (most - centre).max(centre - least) / reach).ceil().max(2.0);
    (centre as f32, ((128.0 / reach) as f32).min(f32::MAX), fence.min(255.0) as u8)
}
