//! Recordings in JSON, as Edge Impulse and micro:bit CreateAI export them.

use serde::Deserialize;

use crate::base::data_error::{CUT_SHORT, Parsed};
use crate::base::text::{counted, quoted};
use crate::data::set::labels;

/// CreateAI reads the accelerometer every 20 ms, and its files do not say so.
const CREATEAI_RATE: f64 = 50.0;

const KNOWN: &str = "the JSON that is read is an Edge Impulse sample (payload, with values) or a \
    micro:bit CreateAI export (actions, with recordings); save other data as CSV";

/// The recordings of one file, which have the same channels.
#[derive(Debug)]
pub(crate) struct Signals {
    /// The names of the channels, unless the file gives none.
    pub names: Vec<String>,
    pub channels: usize,
    pub rate: Option<f64>,
    /// Each recording's readings, with their channels side by side.
    pub recordings: Vec<Vec<f32>>,
    /// Each recording's label, if the file holds them.
    pub labels: Option<Vec<String>>,
}

impl Signals {
    /// Keeps only these channels, in this order.
    pub fn keep(&mut self, channels: &[usize]) {
        for values in &mut self.recordings {
            let readings = values.chunks(self.channels);
            *values = readings.flat_map(|it| channels.iter().map(|&at| it[at])).collect();
        }
        self.names = channels.iter().filter_map(|&at| self.names.get(at).cloned()).collect();
        self.channels = channels.len();
    }
}

/// Whether the text is meant as JSON: an object, a list of objects, or an export behind a stray line.
pub(crate) fn is_json(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(1024)];
    let mut marks = text.chars().filter(|&c| !c.is_whitespace() && c != '\u{feff}');
    matches!([marks.next(), marks.next()], [Some('{'), Some('"')] | [Some('['), Some('{')])
        || ["\"payload\":", "\"recordings\":"].iter().any(|key| head.contains(key))
}

/// Whether JSON holds recordings, and is not the notes or the settings beside a data set.
pub(crate) fn has_recordings(text: &str) -> bool {
    text.contains("\"payload\"") || text.contains("\"recordings\"")
}

pub(crate) fn read(text: &str) -> Parsed<Signals> {
    let signals = if text.trim_start().starts_with('[') {
        createai(parse(text)?)?
    } else {
        edge_impulse(parse::<Sample>(text)?.payload)?
    };
    let is_finite = signals.recordings.iter().flatten().all(|value| value.is_finite());
    is_finite.then_some(signals).ok_or("a value is too large for a 32-bit number".into())
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Parsed<T> {
    serde_json::from_str(text).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => CUT_SHORT.into(),
        serde_json::error::Category::Syntax => format!("{error}; correct it or export it again"),
        _ => format!("{error}; {KNOWN}"),
    })
}

#[derive(Deserialize)]
struct Sample {
    payload: Payload,
}

#[derive(Deserialize)]
struct Payload {
    interval_ms: Option<f64>,
    #[serde(default)]
    sensors: Vec<Sensor>,
    values: Vec<Reading>,
}

#[derive(Deserialize)]
struct Sensor {
    name: String,
}

/// A lone sensor's readings may be bare numbers.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a reading must be a number or a list of numbers")]
enum Reading {
    Several(Vec<f32>),
    Bare(f32),
}

impl Reading {
    fn values(&self) -> &[f32] {
        match self {
            Self::Several(values) => values,
            Self::Bare(value) => std::slice::from_ref(value),
        }
    }
}

fn edge_impulse(payload: Payload) -> Parsed<Signals> {
    let names: Vec<String> = payload.sensors.iter().map(|it| labels::tidy(&it.name)).collect();
    let first = payload.values.first().map_or(1, |reading| reading.values().len());
    let channels = if names.is_empty() { first.max(1) } else { names.len() };
    let mut values = Vec::new();
    for (reading, number) in payload.values.iter().map(Reading::values).zip(1..) {
        if reading.len() != channels {
            return Err(format!(
                "reading {number} has {}, but there are {}; correct it or export it again",
                counted(reading.len(), "value"),
                counted(channels, "sensor")
            ));
        }
        values.extend(reading.iter().map(|value| value + 0.0));
    }
    let rate = payload.interval_ms.filter(|&interval| interval > 0.0).map(|ms| 1000.0 / ms);
    Ok(Signals { names, channels, rate, recordings: vec![values], labels: None })
}

#[derive(Deserialize)]
struct Action {
    name: String,
    recordings: Vec<Gesture>,
}

#[derive(Deserialize)]
struct Gesture {
    data: Axes,
}

#[derive(Deserialize)]
struct Axes {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
}

fn createai(actions: Vec<Action>) -> Parsed<Signals> {
    let mut recordings = Vec::new();
    let mut labels = Vec::new();
    for action in &actions {
        for (Gesture { data: Axes { x, y, z } }, number) in action.recordings.iter().zip(1..) {
            if x.len() != y.len() || x.len() != z.len() {
                return Err(format!(
                    "x, y and z differ in length in recording {number} of {}; export it again",
                    quoted(&action.name)
                ));
            }
            let readings = (0..x.len()).flat_map(|at| [x[at], y[at], z[at]]);
            recordings.push(readings.map(|value| value + 0.0).collect());
            labels.push(labels::canonical(&action.name));
        }
    }
    if recordings.is_empty() {
        return Err("no action has a recording; record some, and export them again".into());
    }
    Ok(Signals {
        names: ["x", "y", "z"].map(String::from).into(),
        channels: 3,
        rate: Some(CREATEAI_RATE),
        recordings,
        labels: Some(labels),
    })
}
