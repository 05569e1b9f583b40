//! Tells clocks and counters from sensors, even from those that drift.

use crate::data::formats::table::clock::unix_unit;
use crate::data::formats::table::names::{
    has_time_stem, has_word, is_in, is_sure_clock_name, suggests_clock, suggests_sensor, words,
};
use crate::data::formats::table::number::any_number;
use crate::data::formats::table::sheet::Sheet;

/// How a column that is no measurement was recognized.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// Its name, or the size of its values, says so.
    Name,
    /// It only rises too evenly for a sensor.
    EvenSteps,
    /// It rises evenly and starts again, as classes that take turns also do.
    Cycles,
}

/// The differences between neighbouring rows.
struct Steps {
    /// Sorted.
    rises: Vec<f64>,
    falls: usize,
    count: usize,
}

impl Steps {
    fn of<'a>(runs: impl IntoIterator<Item = &'a [f64]>, direction: f64) -> Self {
        let pairs = runs.into_iter().flat_map(|run| run.windows(2));
        let mut rises: Vec<f64> = pairs.map(|pair| direction * (pair[1] - pair[0])).collect();
        let count = rises.len();
        let falls = rises.iter().filter(|&&step| step < 0.0).count();
        rises.retain(|&step| step > 0.0);
        rises.sort_by(f64::total_cmp);
        Self { rises, falls, count }
    }

    fn usual(&self) -> f64 {
        self.rises.get(self.rises.len() / 2).copied().unwrap_or_default()
    }

    /// The share of all steps that lie this close to the usual one.
    fn near(&self, tolerance: f64) -> f64 {
        let is_near = |&&step: &&f64| (step - self.usual()).abs() <= tolerance * self.usual();
        self.rises.iter().filter(is_near).count() as f64 / self.count.max(1) as f64
    }

    /// Whether the column falls only now and then, as a clock does at a restart.
    fn seldom_falls(&self) -> bool {
        self.rises.len() > 3 * self.falls && 6 * self.falls <= self.count
    }
}

fn runs(sheet: &Sheet, column: usize) -> Vec<Vec<f64>> {
    let numbers = |rows: &Vec<Vec<&str>>| {
        rows.iter().filter_map(|cells| any_number(cells.get(column)?)).collect()
    };
    sheet.stretches.iter().map(numbers).collect()
}

/// Whether the column goes up one by one.
pub(super) fn counts(sheet: &Sheet, column: usize) -> bool {
    let runs = runs(sheet, column);
    let steps = Steps::of(runs.iter().map(Vec::as_slice), 1.0);
    let is_time = |name| has_word(name, TIMES) || is_sure_clock_name(name);
    let is_count =
        |&value: &f64| value.fract() == 0.0 && unix_unit(value).is_none() && !is_packed_date(value);
    steps.usual() == 1.0
        && runs.iter().flatten().all(is_count)
        && !sheet.name(column).is_some_and(is_time)
}

/// Whether the column falls too evenly for a sensor, or is named as a countdown and seldom rises.
pub(super) fn counts_down(sheet: &Sheet, column: usize) -> bool {
    let steps = Steps::of(runs(sheet, column).iter().map(Vec::as_slice), -1.0);
    let name = sheet.name(column).unwrap_or_default();
    let is_even = steps.seldom_falls() && steps.near(0.1) >= 0.9 && !suggests_sensor(name);
    steps.count >= 20 && (is_even || has_word(name, "remaining countdown") && steps.seldom_falls())
}

/// Whether the column rises evenly, but stands still for a few rows each time.
pub(super) fn is_shared(sheet: &Sheet, column: usize) -> bool {
    let steps = Steps::of(runs(sheet, column).iter().map(Vec::as_slice), 1.0);
    let rising = steps.rises.len() as f64 / steps.count as f64;
    steps.count >= 20
        && steps.falls == 0
        && (0.1..0.6).contains(&rising)
        && steps.near(0.5) >= 0.9 * rising
}

/// Names under which even a column that stands still for many rows is a clock.
const TIMES: &str =
    "time elapsed clock tick ticks ts sec secs second seconds minute hour day ms zeit";

/// Whether a column of numbers, whose sample is `values`, is a clock or a counter.
pub(super) fn evidence(sheet: &Sheet, column: usize, values: &[f64]) -> Option<Evidence> {
    let name = sheet.name(column).unwrap_or_default();
    if is_sure_clock_name(name) {
        return Some(Evidence::Name);
    } else if suggests_sensor(name) && !has_word(name, "time") {
        return None;
    }
    let runs = runs(sheet, column);
    let is_unix = values.len() > 1 && values.iter().all(|&value| unix_unit(value).is_some());
    let is_calendar = values.len() > 5 && values.iter().all(|&value| is_packed_date(value));
    // In shuffled rows, only its name and its ever new values give a clock away.
    let is_bare_time =
        words(name).iter().all(|word| is_in(word, "time ms us s sec")) && has_word(name, "time");
    if is_calendar || is_bare_time && values.len() >= 20 && !is_repeated(values) {
        return Some(Evidence::Name);
    }
    let is_timed = is_unix || has_word(name, TIMES) || has_time_stem(name);
    let is_named = |direction| {
        let steps = Steps::of(runs.iter().map(Vec::as_slice), direction);
        let is_slow = || Steps::of([values], direction).seldom_falls();
        is_timed && steps.count > 1 && (steps.seldom_falls() || steps.falls == 0 && is_slow())
            || suggests_clock(name) && steps.count > 2 && steps.near(0.5) > 0.7
    };
    // Some loggers put the newest row first.
    if is_unix && !values.iter().all(|value| *value == values[0]) || is_named(1.0) || is_named(-1.0)
    {
        return Some(Evidence::Name);
    }
    let steps = Steps::of(runs.iter().map(Vec::as_slice), 1.0);
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    let is_steady = match steps.count {
        0..5 => false,
        5..9 => is_whole && steps.near(0.05) == 1.0,
        _ if !steps.seldom_falls() => false,
        _ if is_whole => {
            steps.near(0.25) >= 0.8 || is_uneven_clock(&steps) || is_coarse_clock(&runs[0])
        }
        // Seconds since the start may jitter more, as a drifting sensor seldom starts at 0.
        _ => {
            steps.near(0.1) >= 0.8
                || steps.near(0.5) >= 0.9 && values[0].abs() <= 2.0 * steps.usual()
        }
    };
    match is_steady {
        true if 20 * steps.falls > steps.count || is_repeated(values) => Some(Evidence::Cycles),
        true => Some(Evidence::EvenSteps),
        false => (values.len() == sheet.rows.len() && is_shuffled_grid(values))
            .then_some(Evidence::EvenSteps),
    }
}

/// Events come at any time, but a fine clock never stands still or goes back between them.
fn is_uneven_clock(steps: &Steps) -> bool {
    let is_fine = steps.usual() >= 10.0 || steps.usual() >= 5.0 && steps.near(0.5) >= 0.9;
    steps.count >= 30 && is_fine && 100 * steps.rises.len() >= 97 * steps.count
}

/// Seconds that several rows share go up by one, each after as many rows as the last.
fn is_coarse_clock(values: &[f64]) -> bool {
    let runs: Vec<&[f64]> = values.chunk_by(|a, b| a == b).collect();
    let inner = runs.get(1..runs.len() - 1).unwrap_or_default();
    let is_next = |pair: &[&[f64]]| {
        pair[1][0] == pair[0][0] + 1.0 && pair[0].len().abs_diff(pair[1].len()) < 2
    };
    inner.len() >= 8 && inner.windows(2).all(is_next)
}

/// Whether the number reads as a date, like 20240301 or 20240301101500.
fn is_packed_date(value: f64) -> bool {
    let date = if value > 1e13 { value / 1e6 } else { value } as u64;
    value.fract() == 0.0
        && (1990..2100).contains(&(date / 10_000))
        && (1..=12).contains(&(date / 100 % 100))
        && (1..=31).contains(&(date % 100))
}

fn sorted_steps(values: &[f64]) -> Steps {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    Steps::of([&sorted[..]], 1.0)
}

fn is_repeated(values: &[f64]) -> bool {
    let steps = sorted_steps(values);
    3 * steps.rises.len() < 2 * steps.count
}

/// Rows that were shuffled still have each tick once.
fn is_shuffled_grid(values: &[f64]) -> bool {
    let steps = sorted_steps(values);
    let is_shuffled = !values.is_sorted_by(|a, b| a >= b);
    is_shuffled && steps.count >= 20 && steps.rises.len() == steps.count && steps.near(0.05) > 0.9
}
