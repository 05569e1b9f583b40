//! The keys that every command prints with `--json`, and their types.
//!
//! Each test runs its command in a few named cases, which between them fill every key. The
//! firmware is what the tests in `device` build anyway.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use plr_tests::command::{checkout, digits, json, plr_train, succeeds};
use plr_tests::emulated_board::EmulatedBoard;
use serde_json::Value;
use serialport::{SerialPort, TTYPort};
use tempfile::TempDir;

use super::snapshot::{self, Items};
use crate::recordings::events::{false_alarm_beside, model_and_recording};

const DIGITS: &str = "plr-infer/examples/digits.plr";
const ROWS: &str = "tests/golden/v1/samples.csv";
const QUICKLY: [&str; 4] = ["--hidden", "8", "--iterations", "1"];

/// A command whose `arguments` may name files of the checkout.
fn run(command: &str, arguments: &[&str]) -> Command {
    let mut command = plr_train(command);
    command.current_dir(checkout()).args(arguments);
    command
}

/// Holds what the `cases` print to the list of `command`.
#[track_caller]
fn check<const N: usize>(command: &str, cases: [(&str, &mut Command); N]) {
    let mut items = Items::new();
    for (case, command) in cases {
        for line in succeeds(command.arg("--json")).lines() {
            describe(&format!("{case} $"), &serde_json::from_str(line).unwrap(), &mut items);
        }
    }
    snapshot::check("keys", command, &items);
}

fn describe(place: &str, value: &Value, items: &mut Items) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "text",
        Value::Array(values) => {
            values.iter().for_each(|value| describe(&format!("{place}[]"), value, items));
            "list"
        }
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(key, value)| describe(&format!("{place}.{key}"), value, items));
            "object"
        }
    };
    items.insert(format!("{place}: {kind}"));
}

/// A folder with `weather.csv`, whose columns have names, and a place for models.
fn with_table() -> (TempDir, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let [table, model] = ["weather.csv", "model.plr"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let rows = (0..60).map(|at| {
        format!("{}.{at},{}.5,{}\n", 10 * (at % 3), at % 7, ["cold", "mild", "hot"][at % 3])
    });
    fs::write(&table, format!("heat,wind,weather\n{}", rows.collect::<String>())).unwrap();
    (folder, table, model)
}

#[test]
fn train() {
    let (_folder, table, model) = with_table();
    let train = || {
        let mut command = run("train", &["-o", &model]);
        command.args(QUICKLY);
        command
    };
    check(
        "train",
        [
            ("pictures", train().args(digits())),
            ("table", train().arg(&table)),
            ("untested", train().args([&table, "--holdout", "0"])),
        ],
    );
}

#[test]
fn eval() {
    let (_folder, files) = model_and_recording();
    check(
        "eval",
        [
            ("all-classes", run("eval", &[DIGITS]).args(digits())),
            ("background", run("eval", &[]).arg(&files[0]).arg(false_alarm_beside(&files[0]))),
            ("no-alarm", run("eval", &[]).args(&files)),
            ("some-classes", &mut run("eval", &["tests/golden/v1/pixels-8.plr", ROWS])),
        ],
    );
}

#[test]
fn record() {
    let (mut board, port) = TTYPort::pair().unwrap();
    board.write_all(b"time_ms:0,x:1\ntime_ms:20,x:2\ntime_ms:40,x:1\n").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--port", &port.name().unwrap(), "--label", "wave", "--seconds", "0.1", "-o"];
    check("record", [("timed", run("record", &flags).arg(folder.path()))]);
}

#[test]
fn predict() {
    let (_folder, files) = model_and_recording();
    check(
        "predict",
        [
            ("plain", &mut run("predict", &[DIGITS, ROWS])),
            ("recording", run("predict", &[]).args(&files)),
            ("features", &mut run("predict", &[DIGITS, ROWS, "--features"])),
        ],
    );
}

#[test]
fn inspect() {
    let (_recordings, [_, recording]) = model_and_recording();
    let (folder, table, model) = with_table();
    succeeds(run("train", &[&table, "-o", &model]).args(QUICKLY));
    // Both parts hold the same picture under every label, which earns a warning.
    let parts = folder.path().join("parts");
    for class in ["train/a", "train/b", "test/a", "test/b"] {
        fs::create_dir_all(parts.join(class)).unwrap();
        fs::copy(checkout().join("tests/golden/v1/frame.png"), parts.join(class).join("1.png"))
            .unwrap();
    }
    check(
        "inspect",
        [
            ("recording", run("inspect", &["--window", "1s"]).arg(recording)),
            ("picture-model", &mut run("inspect", &[DIGITS])),
            ("table-model", &mut run("inspect", &[&model])),
            ("pictures", run("inspect", &[]).args(digits())),
            ("two-parts", run("inspect", &[]).arg(&parts)),
            ("table", &mut run("inspect", &[&table])),
        ],
    );
}

#[test]
fn adapt() {
    let (folder, table, model) = with_table();
    succeeds(run("train", &[&table, "--adaptable", "-o", &model]).args(QUICKLY));
    fs::write(&table, "heat,wind,weather\n40.5,9.5,storm\n0.5,1.5,cold\n").unwrap();
    let adapted = folder.path().join("adapted.plr");
    check("adapt", [("new-class", run("adapt", &[&model, &table, "-o"]).arg(adapted))]);
}

fn build_for_microbit() -> Command {
    run("flash", &[DIGITS, "--board", "microbit-v1", "--build-only"])
}

fn microbit() -> EmulatedBoard {
    let built = json(&mut build_for_microbit());
    EmulatedBoard::start("microbit", 0, Path::new(built["elf"].as_str().unwrap()))
}

#[test]
fn verify() {
    let board = microbit();
    let stream = ["plr-infer/examples/gestures.plr", "tests/golden/v2/movements.csv"];
    check(
        "verify",
        [
            ("stream", run("verify", &stream).args(["--qemu", "m0", "--limit", "3"])),
            ("qemu", &mut run("verify", &[DIGITS, ROWS, "--qemu", "m0"])),
            ("port", &mut run("verify", &[DIGITS, ROWS, "--port", &board.port])),
        ],
    );
}

#[test]
fn export() {
    let folder = tempfile::tempdir().unwrap();
    check("export", [("c", run("export", &[DIGITS, "--cpu", "m0", "-o"]).arg(folder.path()))]);
}

#[test]
fn flash() {
    let drive = tempfile::tempdir().unwrap();
    check(
        "flash",
        [
            ("built", &mut build_for_microbit()),
            ("uf2", run("flash", &[DIGITS, "--board", "pico", "--uf2"]).arg(drive.path())),
        ],
    );
}

#[test]
fn push() {
    let board = microbit();
    let model = "tests/golden/v1/pixels-2.plr";
    check("push", [("pushed", &mut run("push", &[model, "--port", &board.port]))]);
}
