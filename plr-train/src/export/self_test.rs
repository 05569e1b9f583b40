//! The samples that a header's self-test stores, and what the host answers for them.
//!
//! A model keeps none of its data, so they are made up, within the range that it was trained on.
//! Pictures and streams repeat a short pattern, as `templates/self_test.h.in` does it, so that a
//! large input takes little flash.

use plr_infer::format::signal::{Channel, SignalFields};
use plr_infer::{Frame, LoadedModel, PixelFormat, Prediction, Value, Verdict};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::input;
use super::template::Values;
use crate::model::file::Model;

const SAMPLES: usize = 3;
/// The readings in a stream's pattern, and the places at which a picture's row may start. It is
/// prime, so that it falls in step with no size of the model's.
const PERIOD: usize = 61;

pub(super) fn describe(model: &Model, values: &mut Values) {
    let loaded = model.loaded();
    let work = &mut vec![0; loaded.workspace_words()];
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let (stored, answers) = match input::kind(model) {
        "picture" => pictures(&loaded, work, rng),
        "row" => rows(model, work, rng),
        "sound" => {
            let sample = |at| (12_000.0 * swing(at, rng)) as i16;
            let pattern = Vec::from_iter((0..PERIOD).map(sample));
            (pattern.iter().map(i16::to_string).collect(), stream(&loaded, work, &pattern))
        }
        _ => {
            let pattern = readings(model, rng);
            (pattern.iter().map(float).collect(), stream(&loaded, work, &pattern))
        }
    };
    values.set("samples", SAMPLES);
    values.set("period", PERIOD);
    values.set("stored", wrapped(&stored));
    values.set("answers", Vec::from_iter(answers.iter().map(|row| wrapped(row))).join("\n"));
}

/// The stored values and each sample's answer, as C's literals.
type Literals = (Vec<String>, Vec<Vec<String>>);

fn pictures(model: &LoadedModel<'_>, work: &mut [u32], rng: &mut ChaCha8Rng) -> Literals {
    let (width, height, channels) = model.info().picture_size().expect("a model of pictures");
    let format = if channels == 3 { PixelFormat::Rgb888 } else { PixelFormat::Grey };
    let pixel = |at| (127.5 + 127.5 * swing(at * 24 / (width * channels) % PERIOD, rng)) as u8;
    let pattern = Vec::from_iter((0..width * channels + PERIOD).map(pixel));
    let answer = |sample: usize| {
        let row = |y: usize| &pattern[(y + 9) * (sample + 1) % PERIOD..][..width * channels];
        let pixels = Vec::from_iter((0..height).flat_map(row).copied());
        let prediction = model.classify_frame(&Frame::new(format, width, height), &pixels, work);
        answer(&prediction.expect("a picture of the model's own size"))
    };
    (pattern.iter().map(u8::to_string).collect(), (0..SAMPLES).map(answer).collect())
}

fn rows(model: &Model, work: &mut [u32], rng: &mut ChaCha8Rng) -> Literals {
    let (loaded, fields) = (model.loaded(), model.fields());
    let columns = fields.columns.as_chunks::<4>().0.as_chunks::<2>().0;
    let value = |column: &[[u8; 4]; 2]| {
        let [centre, scale] = column.map(f32::from_le_bytes);
        finite(centre + rng.random_range(-60.0..60.0) / scale)
    };
    let values = Vec::from_iter(columns.repeat(SAMPLES).iter().map(value));
    let answer = |row| answer(&loaded.classify_row(row, work).expect("a row of finite values"));
    (values.iter().map(float).collect(), values.chunks(columns.len()).map(answer).collect())
}

fn readings(model: &Model, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let fields = SignalFields::read(model.fields().section).expect("a model of signals");
    let places = (0..PERIOD).flat_map(|at| fields.channels.iter().map(move |&bytes| (at, bytes)));
    let value = |(at, bytes)| {
        let Channel { exponent, gain, centre } = Channel::from_bytes(bytes);
        let spread = (64.0 * 1024.0 / f32::from(gain)).min(8000.0);
        let level = 256.0 * f32::from(centre) + spread * swing(at, rng);
        finite(libm::scalbnf(level, -i32::from(exponent)))
    };
    places.map(value).collect()
}

/// The answers for a stream's first windows. Each lap starts at another place in the pattern.
fn stream<T: Value + Copy>(
    model: &LoadedModel<'_>,
    work: &mut [u32],
    pattern: &[T],
) -> Vec<Vec<String>> {
    let mut stream = model.stream(work).expect("a model of streams");
    let mut answers = Vec::new();
    let mut lap = 0;
    while answers.len() < SAMPLES {
        let values = &pattern[lap * 7 % PERIOD * (pattern.len() / PERIOD)..];
        stream.push(values, |prediction| answers.push(answer(&prediction)));
        lap += 1;
    }
    answers.truncate(SAMPLES);
    answers
}

/// A rising tone in noise, from −1 to 1.
fn swing(at: usize, rng: &mut ChaCha8Rng) -> f32 {
    0.7 * libm::sinf((at * (at + 20)) as f32 / 80.0) + rng.random_range(-0.3..0.3)
}

fn finite(value: f32) -> f32 {
    if value.is_normal() { value } else { 0.0 }
}

fn float(value: &f32) -> String {
    format!("{value:?}f")
}

fn answer(prediction: &Prediction<'_, &[i32]>) -> Vec<String> {
    let verdict = match prediction.verdict() {
        Verdict::Class => 0,
        Verdict::Unsure => 1,
        _ => 2,
    };
    let judged = [
        prediction.class() as i32,
        prediction.confidence().into(),
        verdict,
        prediction.novelty().into(),
    ];
    judged.iter().chain(prediction.scores()).map(i32::to_string).collect()
}

/// The lines of an initializer.
fn wrapped(literals: &[String]) -> String {
    let widest = literals.iter().map(String::len).max().unwrap_or(0);
    let lines = literals.chunks((90 / (widest + 2)).max(1));
    Vec::from_iter(lines.map(|line| format!("        {},", line.join(", ")))).join("\n")
}
