//! `predict` and `eval` on recordings.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use plr_tests::command::{fails, json, plr_train, succeeds};
use plr_train::Model;
use plr_train::data::{Labels, ReadOptions, read_like};
use serde_json::Value;
use tempfile::TempDir;

use super::{Scratch, csv, performance, write_gestures};

/// A model of `idle`, `shake` and `wave`, trained once.
pub static GESTURES: LazyLock<Model> = LazyLock::new(|| train(&[]));

fn train(flags: &[&str]) -> Model {
    let scratch = Scratch::new();
    let model = scratch.path("model.plr");
    let mut train = plr_train("train");
    train.arg(write_gestures(&scratch)).args(["--window", "1s", "--step", "8", "-o"]).arg(&model);
    succeeds(train.args(flags));
    Model::open(model).unwrap()
}

/// A folder with that model and a recording of rest, and their paths.
pub fn model_and_recording() -> (TempDir, [PathBuf; 2]) {
    let scratch = Scratch::new();
    let paths = [scratch.path("model.plr"), scratch.write("idle.csv", csv(&performance(&[""], 0)))];
    GESTURES.save(&paths[0]).unwrap();
    (scratch.0, paths)
}

/// Writes a recording of `idle` that holds a gesture beside the `model`, and gives its path.
pub fn false_alarm_beside(model: &Path) -> PathBuf {
    let path = model.with_file_name("idle").join("idle.csv");
    std::fs::create_dir(path.parent().unwrap()).unwrap();
    std::fs::write(&path, csv(&performance(&["", "shake", ""], 5))).unwrap();
    path
}

fn lines(model: &Model, recording: &Path, flags: &[&str]) -> Vec<Value> {
    let path = recording.with_file_name("model.plr");
    model.save(&path).unwrap();
    let printed = succeeds(plr_train("predict").arg(path).arg(recording).arg("--json").args(flags));
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn predict_gives_every_window_and_each_event_once() {
    let performed = ["wave", "shake", "", "shake", "wave", "wave"];
    let scratch = Scratch::new();
    let recording = scratch.write("live.csv", csv(&performance(&performed, 77)));
    let windows = lines(&GESTURES, &recording, &[]);
    let files = [recording.clone()];
    let data = read_like(&files, &ReadOptions::default(), &GESTURES.expected(), Labels::Ignored);
    let single = GESTURES.predict(&data.unwrap().data).unwrap();
    assert_eq!(windows.len(), (900 - 50) / 8 + 1);
    assert_eq!(windows.len(), single.len());
    for (at, (line, answer)) in windows.iter().zip(single).enumerate() {
        assert_eq!(line["time"], (50 + 8 * at) as f64 / 50.0);
        assert_eq!(line["scores"], Value::from(answer.scores));
    }

    let events = lines(&GESTURES, &recording, &["--events"]);
    let found = events
        .iter()
        .map(|it| ((it["time"].as_f64().unwrap() / 3.0) as usize, it["label"].as_str().unwrap()));
    let due = performed.into_iter().enumerate().filter(|(_, gesture)| !gesture.is_empty());
    assert_eq!(found.collect::<Vec<_>>(), due.collect::<Vec<_>>());

    let events = lines(&train(&["--background", "wave"]), &recording, &["--events"]);
    assert_eq!(events.iter().map(|event| &event["label"]).collect::<Vec<_>>(), ["shake", "shake"]);
}

#[test]
fn inspect_lists_the_background_before_training() {
    let scratch = Scratch::new();
    let data = write_gestures(&scratch);
    let inspect = |flags: &[&str]| {
        succeeds(plr_train("inspect").arg(&data).args(["--window", "1s"]).args(flags))
    };
    assert!(inspect(&[]).contains("background, which never fires: idle\n"));
    assert!(inspect(&["--background", "wave"]).contains("never fires: idle, wave\n"));
}

#[test]
fn predict_says_so_when_no_event_fires() {
    let (_folder, paths) = model_and_recording();
    let output = plr_train("predict").args(paths).arg("--events").output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("no event fired"));
}

#[test]
fn eval_counts_false_alarms_in_background() {
    let scratch = Scratch::new();
    let model = scratch.path("model.plr");
    GESTURES.save(&model).unwrap();
    let mut performed = [""; 12];
    performed[5] = "shake";
    let idle = scratch.write("idle.csv", csv(&performance(&performed, 5)));
    let printed = json(plr_train("eval").arg(&model).arg(idle));
    // One event in the 35.88 s that the windows cover.
    assert_eq!(printed["false_alarms"], 1);
    assert_eq!(printed["false_alarms_per_hour"].as_f64().unwrap().round(), 100.0);
    let wave = scratch.write("wave.csv", csv(&performance(&["wave"], 5)));
    assert!(json(plr_train("eval").arg(&model).arg(wave)).get("false_alarms").is_none());
}

#[test]
fn eval_leads_with_events_and_gives_no_rate_that_it_cannot_support() {
    let (folder, [model, idle]) = model_and_recording();
    let wave = folder.path().join("wave.csv");
    std::fs::write(&wave, csv(&performance(&["wave"], 5))).unwrap();
    let eval = |flags: &[&str]| {
        let mut eval = plr_train("eval");
        eval.arg(&model).args([&idle, &wave]).args(flags);
        eval
    };
    let facts = json(&mut eval(&[]));
    assert_eq!((&facts["events"], &facts["events_caught"]), (&1.into(), &1.0.into()));
    assert_eq!(
        (&facts["false_alarms"], &facts["false_alarms_per_hour"]),
        (&0.into(), &Value::Null)
    );
    // No event in 2.92 s leaves a mean of up to 3.69 events in that time.
    assert!((facts["false_alarms_interval"][1].as_f64().unwrap() / 4548.0 - 1.0).abs() < 0.01);
    let text = succeeds(&mut eval(&[]));
    assert!(
        text.starts_with("caught") && text.contains("0 in 3 s of \"idle\", which is too short")
    );
}

#[test]
fn a_threshold_overrules_the_models() {
    let scratch = Scratch::new();
    let recording = scratch.write("live.csv", csv(&performance(&["", "wave"], 3)));
    let times = |threshold| {
        let events = lines(&GESTURES, &recording, &["--events", "--threshold", threshold]);
        Vec::from_iter(events.iter().map(|event| event["time"].as_f64().unwrap()))
    };
    let (low, high) = (times("10"), times("100"));
    assert!(low.len() == 1 && high.iter().all(|time| *time > low[0]), "{low:?} {high:?}");
}

#[test]
fn the_threshold_is_chosen_on_background_that_was_not_trained_on() {
    let scratch = Scratch::new();
    let gestures = write_gestures(&scratch);
    // The last fifth of this recording, 48 s, holds ever larger parts of a wave.
    let (mut readings, wave) = (performance(&[""; 80], 9), performance(&["wave"], 4));
    for (number, length) in [2, 3, 4, 6, 8, 11, 14, 18].into_iter().enumerate() {
        readings[9700 + 280 * number..][..length].copy_from_slice(&wave[60..][..length]);
    }
    let idle = scratch.write("gestures/idle/long.csv", csv(&readings));
    let model = scratch.path("model.plr");
    let train = |rate: f64| {
        let mut train = plr_train("train");
        train.arg(&gestures).args(["--window", "1s", "--step", "8", "--holdout", "0", "-o"]);
        let facts = json(train.arg(&model).args([
            "--iterations",
            "4",
            "--false-alarms",
            &rate.to_string(),
        ]));
        (facts["model"]["threshold"].as_u64().unwrap(), facts["warnings"].to_string())
    };
    let alarms = |flags: &[&str]| {
        json(plr_train("eval").arg(&model).arg(&idle).args(flags))["false_alarms"].as_u64().unwrap()
    };
    let (lax, warnings) = train(3000.0);
    assert!(lax < 65 && !warnings.contains("--false-alarms"), "{lax}: {warnings}");
    let (most, fewest) = (alarms(&[]), alarms(&["--threshold", "90"]));
    assert!(fewest < most, "{fewest} and {most}");

    // One short recording of 12 s is kept from training too.
    let (strict, _) = train((fewest as f64 + 0.1) * 3600.0 / 60.0);
    assert!(strict > lax && alarms(&[]) < most, "{strict}");
    let (_, warnings) = train(0.01);
    assert!(warnings.contains("--false-alarms 0.01"), "{warnings}");
}

#[test]
fn an_ordinary_name_is_background_only_if_its_recordings_are() {
    let background = |[idle, wave]: [&str; 2], flags: &[&str]| {
        let scratch = Scratch::new();
        let gestures = write_gestures(&scratch);
        for (from, to) in [("idle", idle), ("wave", wave)] {
            std::fs::rename(gestures.join(from), gestures.join(to)).unwrap();
        }
        let mut train = plr_train("train");
        train.arg(gestures).args(["--window", "1s", "--iterations", "2", "-o", "/dev/null"]);
        json(train.args(flags))["model"]["background"].to_string()
    };
    assert_eq!(background(["idle", "negative"], &[]), r#"["idle"]"#);
    assert_eq!(background(["quiet", "wave"], &[]), r#"["quiet"]"#);
    assert_eq!(background(["idle", "other"], &["--foreground", "other"]), r#"["idle"]"#);
}

#[test]
fn flags_that_cannot_apply_are_errors() {
    let scratch = Scratch::new();
    let mut train = plr_train("train");
    train.arg(write_gestures(&scratch)).arg("-o").arg(scratch.path("model.plr"));
    fails(train.args(["--window", "50", "--background", "nap"]), "--background names \"nap\"");
    let predict = || {
        let mut predict = plr_train("predict");
        predict.current_dir(plr_tests::command::checkout());
        predict.args(["plr-infer/examples/digits.plr", "tests/golden/v1/samples.csv"]);
        predict
    };
    fails(predict().arg("--events"), "events need recordings");
    let refusal = predict().args(["--threshold", "80"]).output().unwrap();
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("--threshold is about events"));
    fails(predict().args(["--window", "8"]), "--window is about recordings");
}
