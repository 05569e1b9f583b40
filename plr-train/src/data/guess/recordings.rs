//! Settles the rate, the window and the step of recordings.

use std::collections::{BTreeMap, HashSet};

use crate::base::data_error::DataError;
use crate::base::statistics::{median, take_turns};
use crate::base::text::listed;
use crate::data::apply::rates::{self, ANOTHER, FAR, unit_near};
use crate::data::apply::sounds::Header;
use crate::data::apply::take::Take;
use crate::data::apply::timeline::grid_length;
use crate::data::formats::capture::line::TWO_SENSORS;
use crate::data::formats::table::names::{is_in, words};
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::schema::Columns;
use crate::data::set::windows::Cut;

/// The window for long recordings of motion, as Edge Impulse's tutorials have it.
const SIGNAL_SECONDS: f64 = 2.0;
/// A recording up to this long is taken for one gesture.
const GESTURE_SECONDS: f64 = 3.0;
/// A fast sensor's default window is no longer than this, which keeps its RAM small.
const MOST_READINGS: usize = 512;

/// Speech needs no more, and a microcontroller's microphone rarely gives more.
const SOUND_RATE: u32 = 16_000;
const SOUND_STEP_SECONDS: f32 = 0.064;

pub(crate) fn signals(takes: &mut [Take], rules: &mut Rules, log: &mut Log) -> Fallible<Cut> {
    let (timing, channels) = (&rules.options.timing, takes[0].channels);
    Cut::new(channels, timing.rate, 1, 1).checked()?;
    check_units(takes, rules.schema.column_names())?;
    if rules.schema.columns == Columns::Unnamed && takes.iter().all(has_two_sensors) {
        let problem = format!("{TWO_SENSORS}. If it is one sensor, give the table a header");
        return Err(DataError::file(&takes[0].path, problem));
    }
    settle_tick(takes, rules, log);
    let rate = rates::find(takes, timing.rate, rules, log)?;
    let array_window = takes[0].is_window.then(|| takes[0].len());
    if array_window.is_some() && channels == 1 {
        (rules.schema.columns, rules.schema.row_length) = (Columns::Unnamed, array_window);
    }
    let usual = || Ok(array_window.unwrap_or_else(|| usual_window(takes, rate)));
    let window = timing.window.map_or_else(usual, |it| it.readings("--window", rate))?;
    // Filters along time need a step that is a multiple of their strides.
    let usual_step = if window >= 16 { window / 16 * 4 } else { window.div_ceil(4) };
    let step = timing.step.map_or(Ok(usual_step), |it| it.readings("--step", rate))?;
    let cut = Cut::new(channels, rate, window, step).checked()?;
    if timing.window.is_none() || timing.step.is_none() {
        log.notes.push(format!("cut windows of {cut}; --window and --step change that"));
    }
    Ok(cut)
}

/// Whether the lines of a file take turns in a column that is more than a bit that toggles.
fn has_two_sensors(take: &Take) -> bool {
    let takes_turns = |channel: usize| {
        let values = take.values.iter().skip(channel).step_by(take.channels).take(1000);
        take_turns(values.clone().map(|&it| it.into()))
            && values.map(|it| it.to_bits()).collect::<HashSet<_>>().len() > 2
    };
    // A lone channel may well hold mains hum at half its rate.
    take.channels > 1
        && take.runs.first().is_some_and(|run| run.line.is_some())
        && (0..take.channels).any(takes_turns)
}

/// With `--rate`, a clock that names no unit has a usual one in which it runs at that rate or
/// faster. Otherwise the flag says how long its ticks are, and no reading is made up.
fn settle_tick(takes: &[Take], rules: &mut Rules, log: &mut Log) {
    let unnamed = takes.iter().filter(|take| take.rate.is_none());
    let mut clocks = unnamed.filter_map(|take| Some((take, take.timeline.as_ref()?)));
    let (Some(rate), Some((take, first))) =
        (rules.options.timing.rate.map(f64::from), clocks.clone().next())
    else {
        return;
    };
    let period = median(clocks.clone().map(|(_, it)| it.period)).unwrap_or(first.period);
    let is_faster = |unit: &f64| first.period * unit * rate < 1.0 && !first.clock.counts_ticks;
    rules.tick = clocks
        .find_map(|(_, it)| unit_near(it, rate, ANOTHER))
        .or(unit_near(first, rate, FAR).filter(is_faster));
    if rules.tick.is_none() {
        rules.tick = Some(1.0 / (period * rate));
        rules.schema.tick = rules.tick;
        log.note(&take.path, format!(
            "the clock names no unit, so the readings were taken to come at {rate} Hz; to resample \
             them, name its unit as in time_ms"
        ));
    }
}

fn usual_window(takes: &[Take], rate: Option<f32>) -> usize {
    let lengths = takes.iter().flat_map(|take| {
        take.spans().into_iter().map(move |rows| {
            take.places(rows.clone(), rate).map_or(rows.len(), |it| grid_length(&it))
        })
    });
    let mut lengths = Vec::from_iter(lengths);
    lengths.sort_unstable();
    let median = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
    let readings =
        |seconds: f64| rate.map_or(128, |rate| (seconds * f64::from(rate)).round() as usize);
    let window = if median <= readings(GESTURE_SECONDS) {
        // One recording that was cut off must not shorten the window of all.
        lengths.into_iter().find(|length| 5 * length >= 4 * median).unwrap_or(median)
    } else {
        readings(SIGNAL_SECONDS).max(16).min(median)
    };
    window.clamp(1, MOST_READINGS)
}

/// Refuses recordings in several units of acceleration, which gravity gives away.
fn check_units(takes: &[Take], names: Option<&[String]>) -> Fallible<()> {
    let is_axis = |(name, axis): (&String, char)| {
        name.to_lowercase().contains(axis) || name.to_lowercase().contains("acc")
    };
    let starts_axes = |&first: &usize| match names {
        Some(names) => names.iter().skip(first).zip(['x', 'y', 'z']).all(is_axis),
        None => first.is_multiple_of(3),
    };
    for first in (0..takes[0].channels.saturating_sub(2)).filter(starts_axes) {
        // The size of the three axes' mean, if that is much of their whole size.
        let gravity = |take: &Take| {
            let axes =
                take.values.chunks_exact(take.channels).filter_map(|it| it.get(first..first + 3));
            let mean = |of: &dyn Fn(&[f32]) -> f32| {
                axes.clone().map(|it| f64::from(of(it))).sum::<f64>() / take.len() as f64
            };
            let size = (0..3).map(|axis| mean(&|it| it[axis]).powi(2)).sum::<f64>().sqrt();
            (size > 0.6 * mean(&|it| it.iter().map(|value| value * value).sum()).sqrt())
                .then_some(size)
        };
        let sizes = Vec::from_iter(takes.iter().filter_map(|take| Some((gravity(take)?, take))));
        let least = sizes.iter().map(|it| it.0).fold(f64::INFINITY, f64::min);
        let (low, high): (Vec<&(f64, &Take)>, Vec<_>) =
            sizes.iter().partition(|it| it.0 < 2.0 * least);
        let [Some(small), Some(large)] =
            [&low, &high].map(|side| median(side.iter().map(|it| it.0)))
        else {
            continue;
        };
        let is_gravity = [1.0, 9.81, 1000.0].iter().any(|g| (0.8..1.3).contains(&(small / g)));
        // The size of anything else, such as a magnet's field, may be what tells the classes apart.
        let name = names.and_then(|names| names.get(first)).map_or("", String::as_str);
        let is_named = name.to_lowercase().contains("acc")
            || is_in(&words(name).into_iter().next().unwrap_or_default(), "x a ax ac acx");
        let label = |it: &&(f64, &Take)| it.1.runs.first().map(|run| run.label.clone());
        let low_labels: HashSet<_> = low.iter().map(label).collect();
        let is_plain =
            is_named && small < 100.0 || high.iter().any(|it| low_labels.contains(&label(it)));
        let are_apart =
            large > 6.0 * small && high.iter().all(|it| (0.6..1.6).contains(&(it.0 / large)));
        if is_gravity && is_plain && are_apart && 4 * sizes.len() >= 3 * takes.len() {
            let (few, word) =
                if high.len() <= low.len() { (high, "larger") } else { (low, "smaller") };
            return Err(DataError::Samples(format!(
                "some recordings are in other units, as g and m/s² are, with values {word} by a \
                 factor of about {:.1}: {}; convert all to the units that the device reads",
                large / small,
                listed(few.iter().map(|it| it.1.name.clone()))
            )));
        }
    }
    Ok(())
}

/// A second at the commonest rate, once those above the usual one are lowered to it.
pub(crate) fn sounds(headers: &[Header], rules: &Rules) -> Fallible<Cut> {
    let (timing, mut counts) = (&rules.options.timing, BTreeMap::new());
    headers.iter().flatten().for_each(|it| *counts.entry(SOUND_RATE.min(it.0)).or_insert(0) += 1);
    let commonest = counts.into_iter().rev().max_by_key(|it| it.1).map_or(SOUND_RATE, |it| it.0);
    let rate = timing.rate.unwrap_or(commonest as f32);
    let window =
        timing.window.map_or(Ok(rate as usize), |it| it.readings("--window", Some(rate)))?;
    let usual_step = ((SOUND_STEP_SECONDS * rate).round() as usize).min(window);
    let step = timing.step.map_or(Ok(usual_step), |it| it.readings("--step", Some(rate)))?;
    Cut::new(1, Some(rate), window, step).checked()
}
