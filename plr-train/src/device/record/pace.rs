//! Finds when each reading was taken. USB delivers lines in batches and a busy host reads them
//! late, so their arrival only tells the pace over many of them.

use super::table::Row;

/// A silence this long, in seconds and in periods, may be a pause of the board.
const PAUSE_SECONDS: f64 = 0.25;
const PAUSE_PERIODS: f64 = 8.0;
/// Arrivals over a shorter time than this say nothing about the rate.
const SHORTEST_SECONDS: f64 = 0.05;
/// A column must rise over this many readings to be the board's clock or counter.
const FEWEST_READINGS: usize = 10;

pub(super) struct Pace {
    /// Readings a second, unless all came at once.
    pub rate: Option<f64>,
    /// The seconds from the first reading to each, or none without a rate.
    pub times: Vec<f64>,
    /// Readings that never came, as the board's own clock or counter shows.
    pub missing: usize,
    pub pauses: usize,
    /// What the first column is, if it is no measurement.
    pub first_column: Option<&'static str>,
}

impl Pace {
    /// `unit` is the seconds in a tick of the first column, if its name tells them.
    pub fn of(rows: &[Row], unit: Option<f64>) -> Self {
        let tick = usual_tick(rows, unit.is_some());
        let mut slots = vec![0.0];
        for pair in rows.windows(2) {
            let sent = (pair[1].slot - pair[0].slot) as f64;
            let counted = tick.map_or(0.0, |tick| (pair[1].values[0] - pair[0].values[0]) / tick);
            slots.push(slots[slots.len() - 1] + sent.max(counted.round()));
        }
        let sent = rows.last().map_or(0, |last| last.slot - rows[0].slot);
        let missing = (slots[slots.len() - 1] as usize).saturating_sub(sent);
        let pauses = pauses(rows, &slots);
        let heard = period(rows, &slots, &pauses);
        let fits = |&unit: &f64| {
            tick.zip(heard).is_some_and(|(tick, heard)| (0.7..1.3).contains(&(tick * unit / heard)))
        };
        let unit = unit.or([1e-3, 1e-6, 1.0].into_iter().find(fits));
        if let Some((tick, unit)) = tick.zip(unit) {
            return Self {
                rate: Some(1.0 / (tick * unit)),
                times: rows.iter().map(|row| (row.values[0] - rows[0].values[0]) * unit).collect(),
                missing,
                pauses: 0,
                first_column: Some("board_time"),
            };
        }
        let is_counter = tick.is_some_and(|tick| tick == 1.0);
        if tick.is_some() && !is_counter {
            // It is a measurement that happens to rise.
            return Self::by_arrival(rows);
        }
        Self { missing, first_column: is_counter.then_some("counter"), ..Self::even(rows, &slots) }
    }

    fn by_arrival(rows: &[Row]) -> Self {
        Self::even(
            rows,
            &rows.iter().map(|row| (row.slot - rows[0].slot) as f64).collect::<Vec<_>>(),
        )
    }

    /// Even times, which only the board's pauses interrupt.
    fn even(rows: &[Row], slots: &[f64]) -> Self {
        let pauses = pauses(rows, slots);
        let period = period(rows, slots, &pauses);
        let mut paused = 0.0;
        let time = |at: usize| {
            if pauses.binary_search(&at).is_ok() {
                paused += rows[at].arrival - rows[at - 1].arrival;
            }
            Some(paused + slots[at] * period?)
        };
        Self {
            times: (0..rows.len()).filter_map(time).collect(),
            rate: period.map(f64::recip),
            missing: 0,
            pauses: pauses.len(),
            first_column: None,
        }
    }
}

/// By how much the first column usually rises, if it does so steadily.
fn usual_tick(rows: &[Row], is_named_clock: bool) -> Option<f64> {
    let step = |pair: &[Row]| {
        (pair[1].values[0] - pair[0].values[0]) / (pair[1].slot - pair[0].slot) as f64
    };
    let mut steps: Vec<f64> = rows.windows(2).map(step).collect();
    steps.sort_by(f64::total_cmp);
    let median = *steps.get(steps.len() / 2)?;
    let usual: Vec<f64> =
        steps.iter().copied().filter(|step| (step / median - 1.0).abs() <= 0.5).collect();
    let is_rising = steps[steps.len() / 100] > 0.0 && rows[0].values.len() > 1;
    let is_steady = rows.len() >= FEWEST_READINGS && 2 * usual.len() > steps.len();
    (is_rising && (is_steady || is_named_clock))
        .then(|| usual.iter().sum::<f64>() / usual.len() as f64)
}

/// The rows before which the board paused. After a mere delay, the lines that are due come at once.
fn pauses(rows: &[Row], slots: &[f64]) -> Vec<usize> {
    let wait = |at: usize| rows[at].arrival - rows[at - 1].arrival;
    let is_short = |&at: &usize| wait(at) <= PAUSE_SECONDS;
    let long = (1..rows.len()).filter(|at| !is_short(at)).count();
    // If hardly any time passes between the long waits, those are the pace itself.
    let between: f64 = (1..rows.len()).filter(is_short).map(wait).sum();
    let is_slow = between < SHORTEST_SECONDS * long as f64;
    let chosen = || (1..rows.len()).filter(|at| is_slow || is_short(at));
    let rough = chosen().map(wait).sum::<f64>() / chosen().count() as f64;
    let is_pause = |&at: &usize| {
        let late = wait(at) - (slots[at] - slots[at - 1]) * rough;
        let batch =
            rows[at..].iter().take_while(|row| row.arrival - rows[at].arrival <= late / 10.0);
        late > PAUSE_SECONDS.max(PAUSE_PERIODS * rough)
            && (batch.count() as f64) * rough < late / 2.0
    };
    (1..rows.len()).filter(is_pause).collect()
}

/// The slope of arrival against slot, by least squares, with a line of its own between pauses.
/// Only the last row of a batch has come on time.
fn period(rows: &[Row], slots: &[f64], pauses: &[usize]) -> Option<f64> {
    let edges = [&[0], pauses, &[rows.len()]].concat();
    let mut products = 0.0;
    let mut squares = 0.0;
    let mut seconds = 0.0;
    for edge in edges.windows(2).filter(|edge| edge[0] < edge[1]) {
        let is_last = |&at: &usize| at + 1 == edge[1] || rows[at + 1].arrival > rows[at].arrival;
        let points: Vec<usize> = (edge[0]..edge[1]).filter(is_last).collect();
        let middle = points.iter().map(|&at| slots[at]).sum::<f64>() / points.len() as f64;
        for &at in &points {
            products += (slots[at] - middle) * rows[at].arrival;
            squares += (slots[at] - middle).powi(2);
        }
        seconds += rows[edge[1] - 1].arrival - rows[edge[0]].arrival;
    }
    Some(products / squares).filter(|&period| seconds >= SHORTEST_SECONDS && period > 0.0)
}
