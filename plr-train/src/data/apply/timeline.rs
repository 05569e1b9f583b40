//! What a clock says about its readings: their order, their period, their gaps, and their places on
//! an even grid. Times are in the clock's own ticks.

use std::ops::Range;

use crate::base::statistics::median;
use crate::data::apply::part::Part;
use crate::data::formats::table::clock::Clock;
use crate::data::log::Log;

/// Up to two missing readings are filled in. A longer pause is a gap.
const GAP_PERIODS: f64 = 3.5;
/// A recording whose period is this near to the set's keeps its readings as they are.
const SAME_PERIOD: f64 = 0.01;
/// Readings this near to an even grid, in periods, are on it.
const ON_THE_GRID: f64 = 0.05;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn steps(ticks: &[f64]) -> Vec<f64> {
    ticks.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

/// The rows in the order of their clock. Those of a clock that starts again stay as they are.
pub(super) fn in_time_order(part: Part, log: &mut Log) -> Part {
    let Some(Clock { ticks, .. }) = part.clock.as_ref().filter(|it| !it.ticks.is_sorted()) else {
        return part;
    };
    let all = steps(ticks);
    let count = |test: fn(&&f64) -> bool| all.iter().filter(test).count();
    let (falls, rises) = (count(|it| **it < 0.0), count(|it| **it > 0.0));
    let mut rows = Vec::from_iter(0..ticks.len());
    if falls > rises {
        rows.reverse();
    }
    let names = |row: usize| [&part.groups, &part.labels].map(|it| it.as_ref().map(|it| &it[row]));
    let by_time = |a: &usize, b: &usize| ticks[*a].total_cmp(&ticks[*b]);
    let is_shuffled = 4 * falls.min(rises) > all.len();
    if is_shuffled {
        rows.sort_by(|a, b| names(*a).cmp(&names(*b)).then(by_time(a, b)));
    }
    // A clock that starts again falls far, or its two runs would crowd each other once sorted.
    let usual = median(all.iter().map(|step| step.abs())).unwrap_or_default();
    let steps_of = |rows: &[usize]| steps(&Vec::from_iter(rows.iter().map(|&row| ticks[row])));
    let crowding =
        |rows: &[usize]| steps_of(rows).iter().filter(|it| 1.9 * it.abs() < usual).count();
    for run in rows.chunk_by_mut(|a, b| names(*a) == names(*b)) {
        let mut sorted = run.to_vec();
        sorted.sort_by(by_time);
        let falls_far = steps_of(run).iter().any(|&step| step < -50.0 * usual);
        if !falls_far && crowding(&sorted) <= crowding(run) {
            run.copy_from_slice(&sorted);
        }
    }
    if rows.is_sorted() {
        return part;
    }
    log.note_once(&part.path, "put the rows in the order of their clock");
    let sorted = part.pick(&rows);
    Part { breaks: if is_shuffled { Vec::new() } else { sorted.breaks.clone() }, ..sorted }
}

/// The ticks, with those that are equal spread up to the next one.
pub(super) fn spread_evenly(ticks: &[f64]) -> Vec<f64> {
    let mut spread: Vec<f64> = Vec::with_capacity(ticks.len());
    let mut step = 0.0;
    for run in ticks.chunk_by(|a, b| a == b) {
        let next = ticks.get(spread.len() + run.len()).filter(|&&next| next > run[0]);
        step = next.map_or(step, |next| (next - run[0]) / run.len() as f64);
        spread.extend((0..run.len()).map(|at| run[0] + at as f64 * step));
    }
    spread
}

pub(crate) struct Timeline {
    pub clock: Clock,
    /// The usual ticks from one reading to the next.
    pub period: f64,
    /// The readings before which the clock jumps, forwards or back.
    pub gaps: Vec<usize>,
    /// The clock's last digit, by which any of its times may be off.
    resolution: f64,
    /// Whether the times say nothing about the spacing of neighbours, which is then even.
    is_coarse: bool,
}

impl Timeline {
    /// There is none if the clock never advances.
    pub fn of(clock: Clock) -> Option<Self> {
        let all = steps(&clock.ticks);
        let mut rises: Vec<f64> = all.iter().copied().filter(|&step| step > 0.0).collect();
        rises.sort_by(f64::total_cmp);
        let usual = *rises.get(rises.len().checked_sub(1)? / 2)?;
        let burst = between_bursts(&all, usual, &clock);
        // Readings that arrive in batches have many short steps and regular long ones.
        let longest =
            (GAP_PERIODS * burst.unwrap_or(usual)).max(2.0 * rises[(rises.len() - 1) * 9 / 10]);
        let is_gap = |step: f64| step > longest || step < -usual;
        let gaps = (1..=all.len()).filter(|&row| is_gap(all[row - 1])).collect();
        let steps: Vec<f64> = all.into_iter().filter(|&step| !is_gap(step)).collect();
        let divides = |digit: &f64| {
            clock.ticks.iter().all(|it| (it / digit - (it / digit).round()).abs() < 1e-3)
        };
        let resolution = [1.0, 1e-3].into_iter().find(divides).unwrap_or(0.0);
        let digit = [100.0, 10.0, 1.0, 0.1, 0.01].into_iter().find(divides).unwrap_or(0.0);
        let is_batched = burst.is_some()
            || steps.iter().filter(|&&it| it < usual / 8.0).count() > steps.len() / 10;
        let is_rounded = is_rounded(&steps, usual, digit);
        let period = if is_batched {
            // Only the readings between the first and the last batch were timed.
            let ends_batch = |&step: &f64| step > burst.map_or(0.0, |pause| pause / 4.0);
            let (first, last) =
                (steps.iter().position(ends_batch)?, steps.iter().rposition(ends_batch)?);
            mean(if first < last { &steps[first + 1..=last] } else { &steps })
        } else {
            // A few lost readings must not lower the rate.
            let slack = (usual / 2.0).max(1.01 * resolution);
            let near =
                Vec::from_iter(steps.iter().copied().filter(|it| (it - usual).abs() <= slack));
            mean(if 10 * near.len() >= 9 * steps.len() && !is_rounded { &near } else { &steps })
        };
        let is_coarse = is_batched || is_rounded;
        let is_valid = period > 0.0 && period.is_finite();
        is_valid.then_some(Self { clock, period, gaps, resolution, is_coarse })
    }

    /// Closes the gaps, if those are the pauses between short bursts of readings that came evenly at
    /// `rate`, in one of the `units`.
    pub fn evens_out(&mut self, rate: f64, units: &[f64]) -> bool {
        let &[first, .., last] = &self.gaps[..] else { return false };
        let period = (self.clock.ticks[last] - self.clock.ticks[first]) / (last - first) as f64;
        let has_rate = |unit: &f64| (period * unit * rate - 1.0).abs() < 0.03;
        // A logger that sleeps between its captures takes longer ones.
        let are_bursts = period > 3.0 * self.period && last - first <= 128 * (self.gaps.len() - 1);
        let is_even = are_bursts && units.iter().any(has_rate);
        if is_even {
            (self.period, self.gaps, self.is_coarse) = (period, Vec::new(), true);
        }
        is_even
    }

    /// The time of each of these readings after the first of them, in periods of `period` ticks,
    /// or none if they are evenly spaced at that period already.
    pub fn places(&self, rows: Range<usize>, period: f64) -> Option<Vec<f64>> {
        let ticks = &self.clock.ticks[rows];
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

/// The usual pause between a radio's packets, if readings were stamped as they arrived in those:
/// up to 64 at a time, within 3 ms of each other, and at least once a second.
fn between_bursts(steps: &[f64], usual: f64, clock: &Clock) -> Option<f64> {
    let pauses = Vec::from_iter(steps.iter().copied().filter(|&step| step > 8.0 * usual));
    let pause = median(pauses.iter().copied())?;
    let tick = clock.seconds_per_tick.unwrap_or(if usual >= 1.0 { 1e-3 } else { 1.0 });
    let are_many = pauses.len() >= 4 && 64 * (pauses.len() + 1) >= steps.len();
    (are_many && usual * tick < 0.0031 && pause * tick <= 1.0).then_some(pause)
}

/// Whether steps differ only since even times were rounded to `digit`, as 104 Hz is to hundredths.
fn is_rounded(steps: &[f64], usual: f64, digit: f64) -> bool {
    let (period, mut drift) = (mean(steps), 0.0);
    let stays_near = |step: &f64| {
        drift += step - period;
        drift.abs() <= 1.01 * digit
    };
    let odd = steps.iter().filter(|&step| (step - usual).abs() > digit / 2.0).count();
    odd >= 5.max(steps.len() / 100) && steps.iter().all(stays_near)
}

/// The places of evenly spaced readings, unless their `period` is about 1.
pub(super) fn even_places(count: usize, period: f64) -> Option<Vec<f64>> {
    ((period - 1.0).abs() > SAME_PERIOD)
        .then(|| (0..count).map(|row| row as f64 * period).collect())
}

/// The number of whole places from 0 to the last of `places`.
pub(crate) fn grid_length(places: &[f64]) -> usize {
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
