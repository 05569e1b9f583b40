//! Settles the rate, the window and the step of recordings.

use std::collections::BTreeMap;

use crate::base::statistics::median;
use crate::data::apply::rates::{self, ANOTHER, FAR, unit_near};
use crate::data::apply::sounds::Header;
use crate::data::apply::take::Take;
use crate::data::apply::timeline::grid_length;
use crate::data::guess::mixtures;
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
    mixtures::refuse(takes, &rules.schema)?;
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
