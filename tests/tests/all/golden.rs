//! Files of format version 1 must open, and answer as they did, in every later release.

use std::fs;
use std::path::{Path, PathBuf};

use plr_infer::PixelFormat;
use plr_infer::format::{Order, reorder};
use plr_tests::command::{checkout, plr_train, succeeds};
use plr_tests::device::{loading, or_fail};
use plr_tests::extent::cores;
use plr_train::Model;
use plr_train::data::{self, Dataset, Labels, ReadOptions};
use plr_train::device::Core;
use plr_train::unstable::{Picture, Sample, Samples};
use serde_json::{Map, Value, json};

fn golden(name: &str) -> PathBuf {
    checkout().join("tests/golden/v1").join(name)
}

/// Each model's answers: for the rows unless it takes colour, then for the frame if it takes pictures.
fn recorded() -> Map<String, Value> {
    let recorded: Map<String, Value> =
        serde_json::from_slice(&fs::read(golden("answers.json")).unwrap()).unwrap();
    assert_eq!(recorded.len(), 13);
    recorded
}

/// Holds the lines of `predict --json` to the recorded answers, in every key that those have.
#[track_caller]
pub fn assert_answers(lines: &str, recorded: &Value, model: &Path) {
    let recorded = recorded.as_array().unwrap();
    assert_eq!(lines.lines().count(), recorded.len(), "{model:?}");
    for (line, expected) in lines.lines().zip(recorded) {
        let found: Value = serde_json::from_str(line).unwrap();
        assert!(expected["scores"].is_array(), "{model:?}");
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&found[key], value, "{model:?}: {key}");
        }
    }
}

/// Holds the model at `path`, in each weight order, to the file of that order beside it.
#[track_caller]
pub fn assert_layouts(path: &Path) {
    let (in_rows, stem) = (fs::read(path).unwrap(), path.file_stem().unwrap().display());
    for order in [Order::Pairs, Order::Dsp, Order::Helium] {
        let path = path.with_file_name(format!("{stem}-order-{}.plr", order as u8));
        let mut arranged = in_rows.clone();
        reorder(&in_rows, order, &mut arranged).unwrap();
        assert!(arranged != in_rows && arranged == fs::read(&path).unwrap(), "{path:?}");
        assert!(Model::open(&path).unwrap().bytes() == in_rows, "{path:?}");
    }
}

#[test]
fn every_version_1_model_gives_its_recorded_answers() {
    for (name, expected) in recorded() {
        let inputs = [("samples.csv", "colour"), ("frame.png", "features")];
        let inputs = inputs.into_iter().filter(|(_, unsuited)| !name.contains(unsuited));
        let model = golden(&format!("{name}.plr"));
        let predict = |(input, _)| {
            succeeds(plr_train("predict").arg(&model).arg(golden(input)).arg("--json"))
        };
        assert_answers(&inputs.map(predict).collect::<String>(), &expected, &model);
    }
}

/// The rows of `samples.csv`, as the named model reads them.
fn rows_for(name: &str) -> Dataset {
    let expected = or_fail(Model::open(golden(&format!("{name}.plr")))).expected();
    let paths = [golden("samples.csv")];
    or_fail(data::read_like(&paths, &ReadOptions::default(), &expected, Labels::Ignored)).data
}

/// The inputs of the named model's recorded answers, as a device gets them.
fn device_samples(name: &str) -> Vec<Sample<'static>> {
    if name.contains("features") {
        let rows = rows_for(name);
        let Samples::Table { columns, values, .. } = rows.samples() else { panic!("not a table") };
        return values.chunks(*columns).map(|row| Sample::Values(row.to_vec().into())).collect();
    }
    let mut samples = Vec::new();
    if !name.contains("colour") {
        // This model reads the pictures at their own size, which leaves any resizing to the device.
        let rows = rows_for("pixels-8");
        let pictures = plr_tests::samples::pixels_of(&rows).chunks(64);
        samples.extend(pictures.map(|pixels| Sample::Bytes(pixels.to_vec().into())));
    }
    let frame = image::open(golden("frame.png")).unwrap().into_rgb8();
    let [width, height] = [frame.width(), frame.height()].map(|side| side as usize);
    samples.push(Picture::new(PixelFormat::Rgb888, width, height, frame.into_raw()).into());
    samples
}

/// What `core` answers with the model `file`, in the form of `answers.json`.
pub fn answers_on(core: Core, file: &[u8], samples: &[Sample<'_>]) -> Value {
    let labels = or_fail(Model::from_bytes(file.to_vec())).labels();
    let outcomes = or_fail(loading(core, file).run(samples));
    let answers = outcomes.into_iter().map(|outcome| {
        let answer = outcome.answer.expect("the device accepts the sample");
        json!({
            "label": labels[answer.class],
            "scores": answer.scores,
            "confidence": answer.confidence,
            "verdict": answer.verdict.as_str(),
        })
    });
    answers.collect()
}

#[test]
fn every_version_1_model_gives_its_recorded_answers_on_every_core() {
    for (name, expected) in recorded() {
        let file = fs::read(golden(&format!("{name}.plr"))).unwrap();
        let samples = device_samples(&name);
        // As it is stored, it takes the portable loops; in a core's own order, that core's.
        assert_eq!(answers_on(Core::M0, &file, &samples), expected, "{name} as stored");
        for &core in cores() {
            let mut arranged = file.clone();
            or_fail(reorder(&file, core.order(), &mut arranged));
            assert_eq!(answers_on(core, &arranged, &samples), expected, "{name} on {core}");
        }
    }
}

#[test]
fn every_weight_order_keeps_its_layout() {
    for bits in [8, 4, 2] {
        assert_layouts(&golden(&format!("edges-{bits}.plr")));
    }
}

#[test]
fn the_header_has_its_documented_bytes() {
    let file = fs::read(checkout().join("plr-infer/examples/digits.plr")).unwrap();
    assert_eq!(file[..9], [0x50, 0x4C, 0x52, 0x4D, 0x01, 0xE4, 0x06, 0x00, 0x00]);
}
