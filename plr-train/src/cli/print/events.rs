//! The figures of a model of events, as text and as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::cli::print::evaluation::percent;
use crate::model::detection::{Counts, Detection};

pub fn write_events(out: &mut impl Write, detection: &Detection) -> io::Result<()> {
    if let Some((share, (low, high))) = detection.caught() {
        let [share, low, high] = [share, low, high].map(|share| percent(Some(share)));
        let count = detection.occurrences;
        writeln!(out, "caught     {share} of {count} events (95% interval {low} to {high})")?;
    }
    writeln!(out, "false alarms  {}", detection.describe_alarms())
}

pub fn write_thresholds(out: &mut impl Write, detection: &Detection) -> io::Result<()> {
    writeln!(out, "\nthreshold  events caught  false alarms")?;
    let own = detection.counts.threshold;
    for counts in detection.curve.iter().filter(|it| it.threshold % 10 == 0 || it.threshold == own)
    {
        let ThresholdJson { threshold, events_caught, false_alarms } =
            ThresholdJson::of(counts, detection);
        let alarms = false_alarms.map_or("-".into(), |count| count.to_string());
        let mark = if threshold == own { "  in use" } else { "" };
        writeln!(out, "{threshold:8}%  {:>13}  {alarms:>12}{mark}", percent(events_caught))?;
    }
    Ok(())
}

#[derive(Serialize)]
pub struct EventsJson<'a> {
    events: usize,
    events_caught: Option<f64>,
    events_caught_interval: Option<(f64, f64)>,
    thresholds: Vec<ThresholdJson>,
    #[serde(flatten)]
    alarms: Option<AlarmsJson<'a>>,
}

#[derive(Serialize)]
struct AlarmsJson<'a> {
    false_alarms: usize,
    false_alarms_per_hour: Option<f64>,
    false_alarms_interval: (f64, f64),
    background_seconds: f64,
    background_labels: &'a [String],
}

#[derive(Serialize)]
struct ThresholdJson {
    threshold: u8,
    events_caught: Option<f64>,
    false_alarms: Option<usize>,
}

impl ThresholdJson {
    fn of(counts: &Counts, detection: &Detection) -> Self {
        let Detection { occurrences, seconds, .. } = *detection;
        Self {
            threshold: counts.threshold,
            events_caught: (occurrences > 0).then(|| counts.caught as f64 / occurrences as f64),
            false_alarms: (seconds > 0.0).then_some(counts.false_alarms),
        }
    }
}

impl<'a> EventsJson<'a> {
    pub fn of(detection: &'a Detection) -> Self {
        let (events_caught, events_caught_interval) = detection.caught().unzip();
        Self {
            events: detection.occurrences,
            events_caught,
            events_caught_interval,
            thresholds: detection.curve.iter().map(|it| ThresholdJson::of(it, detection)).collect(),
            alarms: detection.rate_interval().map(|false_alarms_interval| AlarmsJson {
                false_alarms: detection.counts.false_alarms,
                false_alarms_per_hour: detection.rate(),
                false_alarms_interval,
                background_seconds: detection.seconds,
                background_labels: &detection.background,
            }),
        }
    }
}
