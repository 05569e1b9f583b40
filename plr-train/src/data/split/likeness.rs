//! Tells a log, whose rows resemble their neighbours, from a table that is merely sorted by class.

use crate::base::thinning::thinned;
use crate::data::set::samples::Samples;

/// At most about this many values are looked at.
const MOST_VALUES: usize = 4 << 20;
/// From this many values on, a sample is taken for a picture. Pictures are often filed by pose or
/// lighting, which makes neighbours alike (0.69 in Yale B), though far less than frames of a film.
const PICTURE_VALUES: usize = 256;

/// The correlation of each sample with the next, within its class.
pub(super) struct Likeness {
    /// As a mean over the columns.
    mean: f64,
    /// Of the column with the most, among those that go up and down.
    highest: f64,
    /// The deviation of such a correlation among independent samples.
    noise: f64,
    is_wide: bool,
}

/// The sums of one column over the pairs of one class.
#[derive(Clone, Copy, Default)]
struct Sums {
    values: f64,
    squares: f64,
    squared_steps: f64,
    rises: usize,
    falls: usize,
}

impl Likeness {
    /// Each of `pairs` is a class, and two samples of it that follow each other. They are sorted.
    pub fn of(samples: &Samples, pairs: &[(usize, usize, usize)]) -> Self {
        let width = pairs.first().map_or(0, |pair| values_of(samples, pair.1).len());
        let pairs = thinned(pairs, (MOST_VALUES / width.max(1)).max(500));
        // Each column's correlations, and the pairs behind them; then the same where it wanders.
        let mut all = vec![(0.0, 0.0); width];
        let mut wandering = all.clone();
        for class in pairs.chunk_by(|a, b| a.0 == b.0).filter(|class| class.len() > 1) {
            let count = class.len() as f64;
            for (column, sums) in sums_over(samples, class).into_iter().enumerate() {
                let spread = sums.squares - sums.values * sums.values / (2.0 * count);
                // The mean that is taken out makes few samples look less alike than they are.
                let correlation = 1.0 - sums.squared_steps / spread * count / (count + 1.0);
                let add = |total: &mut (f64, f64)| {
                    *total = (total.0 + count * correlation, total.1 + count);
                };
                // A column that only rises, or only falls, is what the table was sorted by.
                if spread > 0.0 && sums.rises.min(sums.falls) > 0 {
                    add(&mut all[column]);
                }
                if sums.rises.min(sums.falls) >= 3 + class.len() / 100 {
                    add(&mut wandering[column]);
                }
            }
        }
        let count = pairs.len() as f64;
        let total = all.iter().fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        let well_founded = wandering.into_iter().filter(|column| 2.0 * column.1 > count);
        Self {
            mean: total.0 / total.1.max(1.0),
            highest: well_founded.map(|column| column.0 / column.1).fold(0.0, f64::max),
            noise: count.sqrt().recip(),
            is_wide: width >= PICTURE_VALUES,
        }
    }

    /// Whether neighbours are more alike than chance allows.
    pub fn is_evident(&self) -> bool {
        self.mean > 0.1 + 3.0 * self.noise
            || (!self.is_wide && self.highest > 0.3 + 4.0 * self.noise)
    }

    /// Whether they are more alike than in tables that were filed in some order, such as by
    /// writer or by angle: 0.25 in the UCI wines, and 0.47 in the UCI sonar set.
    pub fn is_strong(&self) -> bool {
        if self.is_wide {
            return self.mean > 0.8;
        }
        self.mean > (0.3 + 3.5 * self.noise).clamp(0.5, 0.85)
            || self.highest > (0.75 + 2.0 * self.noise).min(0.92)
    }
}

/// A picture's or a row's values. Other samples have none that line up.
fn values_of(samples: &Samples, index: usize) -> Vec<f64> {
    if let Samples::Pictures { .. } = samples {
        return samples.bytes(index).iter().map(|&pixel| pixel.into()).collect();
    }
    let Samples::Table { columns, values } = samples else {
        return Vec::new();
    };
    values[index * columns..][..*columns].iter().map(|&value| value.into()).collect()
}

fn sums_over(samples: &Samples, pairs: &[(usize, usize, usize)]) -> Vec<Sums> {
    // Counting from the first sample keeps a large offset from swallowing the digits.
    let origin = values_of(samples, pairs[0].1);
    let mut sums = vec![Sums::default(); origin.len()];
    for &(_, before, after) in pairs {
        let steps = values_of(samples, before).into_iter().zip(values_of(samples, after));
        for ((sums, origin), (before, after)) in sums.iter_mut().zip(&origin).zip(steps) {
            let [before, after] = [before - origin, after - origin];
            sums.values += before + after;
            sums.squares += before * before + after * after;
            sums.squared_steps += (after - before).powi(2);
            sums.rises += usize::from(after > before);
            sums.falls += usize::from(after < before);
        }
    }
    sums
}
