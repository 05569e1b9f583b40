//! Settles the window and the step, from the flags, the model or the recordings themselves.

use crate::base::data_error::DataError;
use crate::data::assemble::context::Context;
use crate::data::assemble::timing::Timing;
use crate::data::set::windows::Cut;

/// The window for long recordings of motion, as Edge Impulse's tutorials have it.
const SIGNAL_SECONDS: f64 = 2.0;
/// A recording up to this long is taken for one gesture.
const GESTURE_SECONDS: f64 = 3.0;
/// A fast sensor's default window is no longer than this, which keeps its RAM small.
const MOST_READINGS: usize = 512;

const SOUND_SECONDS: f64 = 1.0;
const SOUND_STEP_SECONDS: f64 = 0.064;

/// A front end may round a window by this share, and the flag that asked for it still applies.
const ROUNDING: f64 = 0.1;

/// The window for recordings of these `lengths`, if no flag gives one.
pub(super) fn usual_window(mut lengths: Vec<usize>, rate: Option<f32>) -> usize {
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

pub(super) fn for_signals(
    timing: &Timing,
    channels: usize,
    rate: Option<f32>,
    usual_window: usize,
) -> Result<Cut, DataError> {
    let window = timing.window.map_or(Ok(usual_window), |it| it.readings("--window", rate))?;
    // Filters along time need a step that is a multiple of their strides.
    let usual_step = if window >= 16 { window / 16 * 4 } else { window.div_ceil(4) };
    let step = timing.step.map_or(Ok(usual_step), |it| it.readings("--step", rate))?;
    checked(Cut::new(channels, rate, window, step))
}

pub(super) fn for_sounds(timing: &Timing, rate: f32) -> Result<Cut, DataError> {
    let samples = |seconds: f64| (seconds * f64::from(rate)).round() as usize;
    let usual_window = samples(SOUND_SECONDS);
    let window =
        timing.window.map_or(Ok(usual_window), |it| it.readings("--window", Some(rate)))?;
    let usual_step = samples(SOUND_STEP_SECONDS).min(window);
    let step = timing.step.map_or(Ok(usual_step), |it| it.readings("--step", Some(rate)))?;
    checked(Cut::new(1, Some(rate), window, step))
}

/// The cut of a model's later files. Only the step may be another, and not for a stream.
pub(super) fn like(trained: Cut, context: &Context) -> Result<Cut, DataError> {
    let timing = &context.options.timing;
    if let (Some(given), Some(rate)) = (timing.rate, trained.rate)
        && (given / rate - 1.0).abs() > 0.01
    {
        return Err(DataError::Samples(format!(
            "--rate is {given} Hz, but the model takes {rate} Hz; record at that rate, or train \
             again with --rate {given}"
        )));
    }
    let rate = trained.rate.or(timing.rate);
    let window = timing.window.map_or(Ok(trained.window), |it| it.readings("--window", rate))?;
    if window.abs_diff(trained.window) as f64 > ROUNDING * window as f64 {
        return Err(DataError::Samples(format!(
            "--window is {window} readings, but the model takes {}; leave the flag out",
            trained.window
        )));
    }
    let step = timing.step.map_or(Ok(trained.step), |it| it.readings("--step", rate))?;
    if context.streams() && step.abs_diff(trained.step) as f64 > ROUNDING * step as f64 {
        return Err(DataError::Samples(format!(
            "--step is {step} readings, but the model's stream takes {}; leave the flag out",
            trained.step
        )));
    }
    let step = if context.streams() { trained.step } else { step };
    checked(Cut::new(trained.channels, rate, trained.window, step))
}

fn checked(cut: Cut) -> Result<Cut, DataError> {
    cut.check().map(|()| cut).map_err(DataError::Samples)
}
