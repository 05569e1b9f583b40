//! What a clock says about its readings: their period, their gaps, and their places on an even
//! grid. Times are in the clock's own ticks.

use std::ops::Range;

/// Up to two missing readings are filled in. A longer pause is a gap.
const GAP_PERIODS: f64 = 3.5;
/// A recording whose period is this near to the set's keeps its readings as they are.
const SAME_PERIOD: f64 = 0.01;
/// Readings this near to an even grid, in periods, are on it.
const ON_THE_GRID: f64 = 0.05;

/// Seconds, milliseconds, microseconds and nanoseconds.
pub(super) const UNITS: [(f64, &str); 4] =
    [(1.0, "seconds"), (1e-3, "milliseconds"), (1e-6, "microseconds"), (1e-9, "nanoseconds")];

pub(super) struct Timeline {
    ticks: Vec<f64>,
    /// The usual ticks from one reading to the next.
    pub period: f64,
    /// The readings before which the clock jumps, forwards or back.
    pub gaps: Vec<usize>,
    /// The clock's last digit, by which any of its times may be off.
    resolution: f64,
    /// Whether many readings share a time, which then says nothing about their spacing.
    is_coarse: bool,
}

impl Timeline {
    /// There is none if the clock never advances.
    pub fn of(ticks: Vec<f64>) -> Option<Self> {
        let steps: Vec<f64> = ticks.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let mut rises: Vec<f64> = steps.iter().copied().filter(|&step| step > 0.0).collect();
        rises.sort_by(f64::total_cmp);
        let median = *rises.get(rises.len().checked_sub(1)? / 2)?;
        // Readings that arrive in batches have many short steps and regular long ones.
        let longest = (GAP_PERIODS * median).max(2.0 * rises[(rises.len() - 1) * 9 / 10]);
        let is_gap = |step: f64| step > longest || step < -median;
        let gaps = (1..ticks.len()).filter(|&row| is_gap(steps[row - 1])).collect();
        let steps: Vec<f64> = steps.into_iter().filter(|&step| !is_gap(step)).collect();
        let resolution = resolution(&ticks);
        let is_coarse =
            steps.iter().filter(|&&step| step < median / 8.0).count() > steps.len() / 10;
        let period = if is_coarse {
            // Only the readings between the first and the last change of the clock were timed.
            let first = steps.iter().position(|&step| step > 0.0)?;
            let last = steps.iter().rposition(|&step| step > 0.0)?;
            mean(if first < last { &steps[first + 1..=last] } else { &steps })
        } else {
            // A few lost readings must not lower the rate.
            let reach = (median / 2.0).max(1.01 * resolution);
            let usual: Vec<f64> =
                steps.iter().copied().filter(|step| (step - median).abs() <= reach).collect();
            mean(if 10 * usual.len() >= 9 * steps.len() { &usual } else { &steps })
        };
        (period > 0.0 && period.is_finite()).then_some(Self {
            ticks,
            period,
            gaps,
            resolution,
            is_coarse,
        })
    }

    /// The seconds in a tick of a clock that names no unit. With the `rate` that is expected, it is
    /// the unit that comes near that, if one does. Otherwise the rate is taken to be from 1 Hz to
    /// 2 kHz, as most sensors' is.
    pub fn likely_unit(&self, rate: Option<f64>) -> Option<(f64, &'static str)> {
        // A clock that advances by one may be a count of the readings.
        let reach = if (self.period - 1.0).abs() < 0.05 { 1.1 } else { 12.0 };
        let fits = |&(unit, _): &(f64, &str)| match rate {
            Some(rate) => (1.0 / reach..reach).contains(&(self.period * unit * rate)),
            None => self.period * unit <= if unit == 1.0 { 0.5 } else { 1.01 },
        };
        UNITS.into_iter().find(fits)
    }

    /// The ticks from the first reading to this one. A clock that starts again has no such time.
    pub fn since_start(&self, row: usize) -> f64 {
        self.ticks[row] - self.ticks[0]
    }

    /// The time of each of these readings after the first of them, in periods of `period` ticks,
    /// or none if they are evenly spaced at that period already.
    pub fn places(&self, rows: Range<usize>, period: f64) -> Option<Vec<f64>> {
        let ticks = &self.ticks[rows];
        let own = (ticks[ticks.len() - 1] - ticks[0]) / (ticks.len() - 1).max(1) as f64;
        let slack = (ON_THE_GRID * own).max(1.01 * self.resolution).min(own);
        let is_on_grid =
            |(row, tick): (usize, &f64)| (tick - ticks[0] - row as f64 * own).abs() < slack;
        let is_even = (own / self.period - 1.0).abs() < ON_THE_GRID
            && ticks.iter().enumerate().all(is_on_grid);
        if self.is_coarse || is_even {
            return even_places(ticks.len(), self.period / period);
        }
        // A reading that was stamped out of order stays in its place.
        let latest = |latest: &mut f64, tick: &f64| {
            *latest = latest.max((tick - ticks[0]) / period);
            Some(*latest)
        };
        Some(ticks.iter().scan(0.0, latest).collect())
    }
}

/// The places of evenly spaced readings, unless their `period` is about 1.
pub(super) fn even_places(count: usize, period: f64) -> Option<Vec<f64>> {
    ((period - 1.0).abs() > SAME_PERIOD)
        .then(|| (0..count).map(|row| row as f64 * period).collect())
}

/// The number of whole places from 0 to the last of `places`.
pub(super) fn grid_length(places: &[f64]) -> usize {
    places.last().map_or(0, |last| ((last + 1e-6) as usize).saturating_add(1))
}

/// The readings at the places 0, 1, 2 and so on, each on the line between its neighbours.
pub(super) fn interpolate(values: &[f32], channels: usize, places: &[f64]) -> Vec<f32> {
    let mut even = Vec::with_capacity(grid_length(places) * channels);
    let mut row = 0;
    for place in (0..grid_length(places)).map(|place| place as f64) {
        while row + 1 < places.len() && places[row + 1] <= place {
            row += 1;
        }
        let next = (row + 1).min(places.len() - 1);
        let share =
            if next > row { (place - places[row]) / (places[next] - places[row]) } else { 0.0 };
        even.extend((0..channels).map(|channel| {
            let [from, to] = [row, next].map(|row| f64::from(values[row * channels + channel]));
            (from + share * (to - from)) as f32
        }));
    }
    even
}

/// The last digit of a clock that counts in whole ticks or in thousandths of one, or else 0.
fn resolution(ticks: &[f64]) -> f64 {
    let divides = |&digit: &f64| {
        ticks.iter().all(|tick| (tick / digit - (tick / digit).round()).abs() < 1e-3)
    };
    [1.0, 1e-3].into_iter().find(divides).unwrap_or(0.0)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
