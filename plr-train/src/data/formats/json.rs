//! Recordings in JSON or CBOR, as Edge Impulse, micro:bit CreateAI and ML-Machine export them.

use serde::Deserialize;

use crate::base::data_error::{CUT_SHORT, Parsed};
use crate::base::text::{counted, quoted};
use crate::data::formats::table::names::has_word;
use crate::data::formats::table::text::decode;
use crate::data::set::labels;

/// CreateAI reads the accelerometer every 20 ms, and its files do not say so.
const CREATEAI_RATE: f64 = 50.0;

/// No slower recording is taken for sound.
const SLOWEST_SOUND: f64 = 4000.0;

const KNOWN: &str = "the JSON that is read is an Edge Impulse sample (payload, with values) or a \
    micro:bit CreateAI or ML-Machine export (actions, with recordings); save other data as CSV";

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
    /// Whether the one channel is a microphone's, in 16-bit counts.
    pub is_sound: bool,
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

/// Whether a file starts with a map in CBOR, and has Edge Impulse's key.
pub(super) fn is_cbor(bytes: &[u8]) -> bool {
    matches!(bytes, [0xa1..=0xbf, 0x61..=0x77, ..])
        && bytes.windows(8).take(512).any(|key| key == b"\x67payload")
}

/// The text of a file. CBOR gives the JSON that says the same.
pub(super) fn text(bytes: Vec<u8>) -> Parsed<String> {
    if !is_cbor(&bytes) {
        return decode(bytes);
    }
    match ciborium::from_reader::<serde_json::Value, _>(&bytes[..]) {
        Ok(value) => Ok(value.to_string()),
        Err(ciborium::de::Error::Io(_)) => Err(CUT_SHORT.into()),
        Err(_) => {
            Err("the CBOR is damaged, or no sample of Edge Impulse's; export it again".into())
        }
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
    ["\"payload\"", "\"recordings\"", "\"seconds_elapsed\""].iter().any(|key| text.contains(key))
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
    units: Option<String>,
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
    let is_microphone = |Sensor { name, units }: &Sensor| {
        units.as_deref() == Some("wav") || has_word(name, "audio mic microphone sound")
    };
    let is_sound = matches!(&payload.sensors[..], [sensor] if is_microphone(sensor))
        && rate.is_some_and(|rate| rate >= SLOWEST_SOUND);
    Ok(Signals { names, channels, rate, recordings: vec![values], labels: None, is_sound })
}

#[derive(Deserialize)]
struct Action {
    name: String,
    recordings: Vec<Gesture>,
}

/// CreateAI lists each axis, and ML-Machine each reading.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a recording must have data with x, y and z, or samples of three")]
enum Gesture {
    Axes { data: Axes },
    Readings { samples: Vec<Vector> },
}

#[derive(Deserialize)]
struct Axes {
    x: Vec<f32>,
    y: Vec<f32>,
    z: Vec<f32>,
}

#[derive(Deserialize)]
struct Vector {
    vector: [f32; 3],
}

fn createai(actions: Vec<Action>) -> Parsed<Signals> {
    let mut recordings = Vec::new();
    let mut labels = Vec::new();
    let mut rate = Some(CREATEAI_RATE);
    for action in &actions {
        for (gesture, number) in action.recordings.iter().zip(1..) {
            let readings: Vec<[f32; 3]> = match gesture {
                Gesture::Readings { samples } => {
                    rate = None;
                    samples.iter().map(|sample| sample.vector).collect()
                }
                Gesture::Axes { data: Axes { x, y, z } } if [y.len(), z.len()] == [x.len(); 2] => {
                    (0..x.len()).map(|at| [x[at], y[at], z[at]]).collect()
                }
                Gesture::Axes { .. } => {
                    return Err(format!(
                        "x, y and z differ in length in recording {number} of {}; export it again",
                        quoted(&action.name)
                    ));
                }
            };
            recordings.push(readings.as_flattened().iter().map(|value| value + 0.0).collect());
            labels.push(labels::canonical(&action.name));
        }
    }
    if recordings.is_empty() {
        return Err("no action has a recording; record some, and export them again".into());
    }
    let names = ["x", "y", "z"].map(String::from).into();
    Ok(Signals { names, channels: 3, rate, recordings, labels: Some(labels), is_sound: false })
}
