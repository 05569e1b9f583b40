//! Files of format version 3, and saved states of version 2, must open and answer as they did in
//! every later release.

use std::fs;
use std::path::PathBuf;

use plr_infer::NormalLearner;
use plr_infer::format::reorder;
use plr_tests::command::{checkout, plr_train, succeeds};
use plr_tests::device::{loading, or_fail, run_and_compare};
use plr_tests::extent::cores;
use plr_train::Model;
use plr_train::unstable::Samples;
use serde_json::{Map, Value};

use crate::golden::{assert_answers, assert_layouts};
use crate::golden_v2::{for_device, read};

fn golden(name: &str) -> PathBuf {
    checkout().join("tests/golden/v3").join(name)
}

/// Each model, the file that it is given, and its answers.
fn recorded() -> Vec<(PathBuf, PathBuf, Value)> {
    let recorded: Map<String, Value> =
        serde_json::from_slice(&fs::read(golden("answers.json")).unwrap()).unwrap();
    assert_eq!(recorded.len(), 15);
    let case = |(name, case): (String, Value)| {
        let answers = case["answers"].clone();
        (golden(&format!("{name}.plr")), golden(case["input"].as_str().unwrap()), answers)
    };
    recorded.into_iter().map(case).collect()
}

#[test]
fn every_version_3_model_gives_its_recorded_answers() {
    for (model, input, expected) in recorded() {
        assert_eq!(fs::read(&model).unwrap()[4], 3);
        let lines = succeeds(plr_train("predict").arg(&model).arg(input).arg("--json"));
        assert_answers(&lines, &expected, &model);
    }
}

#[test]
fn every_version_3_model_gives_the_hosts_answers_on_every_core() {
    for (path, input, _) in recorded() {
        let model = or_fail(Model::open(&path));
        let data = read(&model, &input);
        let samples = for_device(&model, &data, &input);
        for &core in cores() {
            let mut arranged = model.bytes().to_vec();
            or_fail(reorder(model.bytes(), core.order(), &mut arranged));
            run_and_compare(&loading(core, &arranged), model.bytes(), &samples);
        }
    }
}

#[test]
fn the_directions_keep_their_layout_in_every_weight_order() {
    assert_layouts(&golden("rows-normal.plr"));
}

#[test]
fn a_saved_normal_answers_as_the_model_that_was_adapted_to_it() {
    let [model, adapted] = ["rows-normal.plr", "rows-normal-adapted.plr"]
        .map(|name| or_fail(Model::open(golden(name))));
    let (factory, state) = (model.loaded(), fs::read(golden("rows-normal.state")).unwrap());
    let mut learner = or_fail(NormalLearner::<6>::new(&factory));
    or_fail(learner.restore(&state));
    assert_eq!(*or_fail(learner.save(&mut [0; 64])), state);
    let data = read(&model, &golden("rows.csv"));
    let Samples::Table { columns, values, .. } = data.samples() else { panic!("not a table") };
    let (learned, work) = (learner.model(), &mut [0; 16]);
    let found =
        values.chunks(*columns).map(|row| or_fail(learned.classify_row(row, work)).novelty());
    assert!(found.eq(or_fail(adapted.predict(&data)).iter().map(|answer| answer.novelty)));
}

#[test]
fn the_axes_of_a_microbit_and_the_length_of_a_tick_are_remembered() {
    let [microbit, ticks] =
        ["signal-microbit.plr", "signal-ticks.plr"].map(|name| or_fail(Model::open(golden(name))));
    assert!(microbit.loaded().info().has_microbit_axes());
    assert!(!ticks.loaded().info().has_microbit_axes());
    let summary = read(&ticks, &golden("ticks.csv")).to_string();
    assert!(summary.contains("clock    32768 ticks a second"), "{summary}");
}
