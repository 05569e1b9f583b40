//! Files of format version 2 must open, and answer as they did, in every later release.

use std::fs;
use std::path::{Path, PathBuf};

use plr_infer::PixelFormat;
use plr_infer::format::reorder;
use plr_tests::command::{checkout, plr_train, succeeds};
use plr_tests::device::{or_fail, pieces};
use plr_tests::extent::cores;
use plr_train::Model;
use plr_train::data::{self, Dataset, Labels, ReadOptions};
use plr_train::unstable::{Picture, Sample, Samples};
use serde_json::{Map, Value};

use crate::golden::{answers_on, assert_answers, assert_layouts};

fn golden(name: &str) -> PathBuf {
    checkout().join("tests/golden/v2").join(name)
}

/// Each model, the file that it is given, and its answers.
fn recorded() -> Vec<(PathBuf, PathBuf, Value)> {
    let recorded: Map<String, Value> =
        serde_json::from_slice(&fs::read(golden("answers.json")).unwrap()).unwrap();
    assert_eq!(recorded.len(), 7);
    let case = |(name, answers): (String, Value)| {
        let input = match name.split('-').next() {
            Some("signal") => "movements.csv",
            Some("sound") => "whistle.wav",
            _ => "../v1/frame.png",
        };
        (golden(&format!("{name}.plr")), golden(input), answers)
    };
    recorded.into_iter().map(case).collect()
}

pub fn read(model: &Model, input: &Path) -> Dataset {
    let (inputs, options) = ([input.to_owned()], ReadOptions::default());
    or_fail(data::read_like(&inputs, &options, &model.expected(), Labels::Ignored)).data
}

/// What a device is given for `data`, which was read from `input`.
pub fn for_device<'a>(model: &Model, data: &'a Dataset, input: &Path) -> Vec<Sample<'a>> {
    let info = *model.loaded().info();
    let step = info
        .timing()
        .zip(info.channels())
        .map(|(timing, channels)| timing.step as usize * channels);
    let sizes = [info.inputs(), step.unwrap_or(0)];
    match data.samples() {
        Samples::Signals(windows) => pieces(windows.recordings()[0].values(), sizes, 100),
        Samples::Sounds(windows) => pieces(windows.recordings()[0].values(), sizes, 1000),
        Samples::Table { columns, values, .. } => {
            values.chunks(*columns).map(Sample::from).collect()
        }
        _ => {
            let frame = image::open(input).unwrap().into_rgb8();
            let [width, height] = [frame.width(), frame.height()].map(|side| side as usize);
            vec![Picture::new(PixelFormat::Rgb888, width, height, frame.into_raw()).into()]
        }
    }
}

#[test]
fn every_version_2_model_gives_its_recorded_answers() {
    for (model, input, expected) in recorded() {
        assert_eq!(fs::read(&model).unwrap()[4], 2);
        let lines = succeeds(plr_train("predict").arg(&model).arg(input).arg("--json"));
        assert_answers(&lines, &expected, &model);
    }
}

#[test]
fn every_version_2_model_gives_its_recorded_answers_on_every_core() {
    for (path, input, expected) in recorded() {
        let model = or_fail(Model::open(&path));
        let data = read(&model, &input);
        let samples = for_device(&model, &data, &input);
        for &core in cores() {
            let mut arranged = model.bytes().to_vec();
            or_fail(reorder(model.bytes(), core.order(), &mut arranged));
            assert_eq!(answers_on(core, &arranged, &samples), expected, "{path:?} on {core}");
        }
    }
}

#[test]
fn the_filters_keep_their_layout_in_every_weight_order() {
    assert_layouts(&golden("signal-filters.plr"));
}
