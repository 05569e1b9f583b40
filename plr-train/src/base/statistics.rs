//! The middle, the spread and the extremes of some values.

/// So many values must take turns for that to be no chance.
const FEWEST_TURNS: usize = 20;

/// Of an even number of values, the lower of the middle two.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// The value below which `share` of `values` lie. There must be some.
pub(crate) fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = ((values.len() - 1) as f64 * share).round() as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}

/// The mean and the variance, which are 0 for no values.
pub(crate) fn moments(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count().max(1) as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / count)
}

/// The smallest and the largest of finite values. With none, they are infinite and reversed.
pub(crate) fn extremes_of(values: impl IntoIterator<Item = f32>) -> (f32, f32) {
    // Plain comparisons are faster than `min` and `max`, which must look out for NaN.
    values.into_iter().fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| {
        (if value < low { value } else { low }, if value > high { value } else { high })
    })
}

/// Whether values seem to be two sensors' in turn: they are nearly always far from the next and near
/// the one after, or every second one moves ten times as much as those between.
pub(crate) fn take_turns(values: impl Iterator<Item = f64>) -> bool {
    let values = Vec::from_iter(values);
    let is_jump = |it: &&[f64]| (it[1] - it[0]).abs() > 3.0 * (it[2] - it[0]).abs();
    let jumps = values.windows(3).filter(is_jump).count();
    let [one, other] = [0, 1].map(|first| {
        let steps = values.windows(3).skip(first).step_by(2).map(|it| (it[2] - it[0]).abs());
        median(steps).unwrap_or_default()
    });
    let differ = one.min(other) > 0.0 && one.max(other) > 10.0 * one.min(other);
    values.len() >= FEWEST_TURNS && (differ || 10 * jumps > 9 * (values.len() - 2))
}
