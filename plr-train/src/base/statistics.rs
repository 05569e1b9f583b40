//! The middle, the spread and the extremes of some values.

/// Of an even number of values, the lower of the middle two.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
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
