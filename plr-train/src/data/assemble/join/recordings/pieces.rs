//! Brings recordings to one even rate, and cuts them at their gaps.

use std::ops::Range;

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{counted, listed};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::recordings::take::{Run, Take, Times};
use crate::data::assemble::join::recordings::timeline::{even_places, grid_length, interpolate};
use crate::data::set::limits;
use crate::data::set::windows::Recording;

/// Rates further apart than this share are worth a warning.
const DIFFERENT: f64 = 0.03;
/// Later files whose rate is further than this share from the model's are refused.
const ANOTHER: f64 = 0.1;
/// Resampling never makes more readings of one than this.
const MOST_STRETCH: usize = 100;

/// A part of a take that has no gap.
pub(super) struct Piece {
    pub recording: Recording<f32>,
    pub take: usize,
    /// The readings in the take's earlier pieces.
    pub before: usize,
    pub runs: Vec<Run>,
}

/// Gives a unit to each clock that names none, and says which.
pub(super) fn settle_units(takes: &mut [Take], rate: Option<f32>, context: &mut Context) {
    let mut told = Vec::new();
    for take in takes {
        if let Times::Clock(timeline, seconds_per_tick @ None) = &mut take.times
            && let Some((unit, name)) = timeline.likely_unit(rate.map(f64::from))
        {
            *seconds_per_tick = Some(unit);
            if !told.contains(&name) {
                told.push(name);
                let found = rounded(1.0 / (timeline.period * unit));
                let note = format!("took the clock to count {name}, which gives {found} Hz");
                let remedy = if rate.is_none() { "; if that is wrong, pass --rate HZ" } else { "" };
                context.note(&take.path, note + remedy);
            }
        }
    }
}

fn own_rate(take: &Take) -> Option<f64> {
    match &take.times {
        Times::Unknown => None,
        Times::Rate(rate) => Some(*rate),
        Times::Clock(timeline, unit) => Some(1.0 / (timeline.period * (*unit)?)),
    }
}

/// The median rate of the recordings that have one.
pub(super) fn usual_rate(takes: &[Take]) -> Option<f32> {
    let mut rates: Vec<f64> = takes.iter().filter_map(own_rate).collect();
    rates.sort_by(f64::total_cmp);
    rates.get(rates.len().checked_sub(1)? / 2).map(|&rate| rounded(rate))
}

/// A whole rate if one is near, and else four digits.
fn rounded(rate: f64) -> f32 {
    if (rate.round() / rate - 1.0).abs() < 0.004 {
        return rate.round() as f32;
    }
    format!("{rate:.3e}").parse().unwrap_or(rate as f32)
}

/// Warns of recordings at another rate than `rate`, or refuses them if a model cannot take them.
pub(super) fn check_rates(
    takes: &[Take],
    rate: f32,
    context: &mut Context,
) -> Result<(), DataError> {
    let is_off = |own: f64, by: f64| (own / f64::from(rate) - 1.0).abs() > by;
    let odd = |by: f64| {
        takes
            .iter()
            .filter_map(move |take| Some((take, own_rate(take).filter(|&own| is_off(own, by))?)))
    };
    if context.expected.is_some()
        && context.options.timing.rate.is_none()
        && usual_rate(takes).is_some_and(|usual| is_off(usual.into(), ANOTHER))
        && let Some((take, own)) = odd(ANOTHER).next()
    {
        return Err(DataError::file(
            &take.path,
            format!(
                "it was recorded at {} Hz, but the model takes {rate} Hz; record at that rate, or \
                 pass --rate {rate} to resample it",
                rounded(own)
            ),
        ));
    }
    let count = odd(DIFFERENT).count();
    if count > 0 {
        let names = listed(
            odd(DIFFERENT).map(|(take, own)| format!("{} ({} Hz)", take.name, rounded(own))),
        );
        context.warnings.push(format!(
            "resampled {} with another rate to {rate} Hz, at which the device must read its \
             sensor: {names}",
            counted(count, "recording")
        ));
    }
    Ok(())
}

/// The pieces of all takes, at `rate` if that is known. The takes give up their values.
pub(super) fn pieces(
    takes: &mut [Take],
    rate: Option<f32>,
    context: &mut Context,
) -> Result<Vec<Piece>, DataError> {
    let mut pieces = Vec::new();
    let mut with_gaps = Vec::new();
    let mut gaps = 0;
    let mut values = 0;
    for (index, take) in takes.iter_mut().enumerate() {
        let clock_gaps = match &take.times {
            Times::Clock(timeline, _) => timeline.gaps.clone(),
            _ => Vec::new(),
        };
        // The clock is bound to jump where another person or another class begins.
        let is_expected = |row: &usize| {
            take.runs.binary_search_by_key(row, |run| run.rows.start).is_ok()
                || take.breaks.contains(row)
        };
        let unexpected = clock_gaps.iter().filter(|row| !is_expected(row)).count();
        gaps += unexpected;
        with_gaps.extend((unexpected > 0).then(|| take.name.clone()));
        let mut before = 0;
        let mut end = 0.0;
        for rows in spans(take, clock_gaps) {
            let mut piece = piece(take, rows, rate)?;
            let readings = piece.recording.values.len() / take.channels;
            // A clock that has started again says nothing of the time that has passed.
            piece.recording.offset = piece.recording.offset.max(end);
            end = piece.recording.offset + readings as f64 / f64::from(rate.unwrap_or(1.0));
            values += piece.recording.values.len();
            limits::bytes_of([values, size_of::<f32>()]).in_file(&take.path)?;
            pieces.push(Piece { take: index, before, ..piece });
            before += readings;
        }
        take.values = Vec::new();
    }
    if gaps > 0 {
        context.warnings.push(format!(
            "the clock shows {}, where readings were lost; no window spans one: {}",
            counted(gaps, "gap"),
            listed(with_gaps)
        ));
    }
    Ok(pieces)
}

/// The rows between a take's gaps, its breaks and the changes of its group.
fn spans(take: &Take, mut edges: Vec<usize>) -> Vec<Range<usize>> {
    let new_groups = take.runs.windows(2).filter(|pair| pair[0].group != pair[1].group);
    edges.extend(new_groups.map(|pair| pair[1].rows.start));
    edges.extend(&take.breaks);
    edges.extend([0, take.len()]);
    edges.sort_unstable();
    edges.dedup();
    edges.windows(2).map(|edge| edge[0]..edge[1]).collect()
}

fn piece(take: &Take, rows: Range<usize>, rate: Option<f32>) -> Result<Piece, DataError> {
    let rate = rate.map(f64::from);
    let stretch = rate.zip(own_rate(take)).map_or(1.0, |(rate, own)| rate / own);
    let (places, offset) = match &take.times {
        Times::Clock(timeline, _) => {
            let period = timeline.period / stretch;
            let offset = timeline.since_start(rows.start) / period / rate.unwrap_or(1.0);
            (timeline.places(rows.clone(), period), offset)
        }
        _ => (even_places(rows.len(), stretch), 0.0),
    };
    let values = &take.values[rows.start * take.channels..rows.end * take.channels];
    let values = match &places {
        None => values.to_vec(),
        Some(places) if grid_length(places) / MOST_STRETCH > rows.len() => {
            return Err(DataError::file(
                &take.path,
                format!(
                    "it is over {MOST_STRETCH} times slower than the rate; check its clock and --rate"
                ),
            ));
        }
        Some(places) => interpolate(values, take.channels, places),
    };
    let readings = values.len() / take.channels;
    let moved = |row: usize| match &places {
        _ if row >= rows.end => readings,
        None => row.saturating_sub(rows.start),
        Some(places) => (places[row.saturating_sub(rows.start)].ceil() as usize).min(readings),
    };
    let first = take.runs.partition_point(|run| run.rows.end <= rows.start);
    let runs = take.runs[first..].iter().take_while(|run| run.rows.start < rows.end);
    let runs =
        runs.map(|run| Run { rows: moved(run.rows.start)..moved(run.rows.end), ..run.clone() });
    let runs = runs.collect();
    let recording = Recording { offset, ..Recording::new(take.name.clone(), values) };
    Ok(Piece { recording, take: 0, before: 0, runs })
}
