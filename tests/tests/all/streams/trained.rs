//! A trained model of gestures: its events, what it learns, and `verify`.

use std::fs;
use std::path::Path;

use plr_infer::{Detector, InputError, LearnError, Learner, LoadedModel, Model, Verdict};
use plr_tests::command::{checkout, json, plr_train, succeeds};
use plr_tests::emulated_board::EmulatedBoard;
use plr_tests::movements::{self, movement};

use super::{alone, workspace};

const FILE: &str = "plr-infer/examples/gestures.plr";
static MODEL: Model<96, 3> =
    plr_infer::include_model!("../../../../plr-infer/examples/gestures.plr");

/// The events in a recording that a sensor gives in mg.
fn events(model: &LoadedModel<'_>, movements: &[&str]) -> Vec<String> {
    let mut work = workspace(model);
    let mut stream = model.stream(&mut work).unwrap();
    stream.set_scale(&[0.001]).unwrap();
    let mut detector = Detector::new();
    let mut events = Vec::new();
    for (seed, name) in (50_000..).zip(movements) {
        for value in [movement("idle", 70, seed), movement(name, 50, seed)].concat() {
            stream.push(&[(1000.0 * value) as i16], |prediction| {
                events.extend(detector.update(&prediction).map(|event| event.label.to_owned()));
            });
        }
    }
    events
}

#[test]
fn an_embedded_model_reports_each_gesture_once_and_nothing_else() {
    let shown = ["shake", "circle", "idle", "circle", "slam", "shake"];
    assert_eq!(events(MODEL.as_loaded(), &shown), ["shake", "circle", "circle", "shake"]);

    let file = fs::read(checkout().join(FILE)).unwrap();
    let window = movement("circle", 32, 1);
    let mut work = [0; MODEL.workspace_words()];
    let embedded = MODEL.classify_window(&window, &mut work).unwrap();
    assert_eq!(embedded.scores(), alone(&LoadedModel::load(&file).unwrap(), &window).0);
    assert_eq!(MODEL.classify(&[0; 96]).verdict(), Verdict::Unknown);
    assert_eq!(MODEL.classify_row(&[0.0; 96]).err(), Some(InputError::NeedsWindow));
}

#[test]
fn a_new_gesture_is_learned_alike_from_a_stream_and_from_windows() {
    let recording = movement("slam", 32 + 8 * 11, 7);
    let mut work = [0; MODEL.workspace_words()];
    let mut from_windows = Learner::<32, 4>::new(MODEL.as_loaded()).unwrap();
    for window in recording.windows(96).step_by(24) {
        from_windows.learn_window("slam", window, &mut work).unwrap();
    }

    let mut learner = Learner::<32, 4>::new(MODEL.as_loaded()).unwrap();
    let mut stream = MODEL.stream(&mut work).unwrap();
    let too_early = LearnError::Input(InputError::WrongLength { expected: 96, found: 0 });
    assert_eq!(learner.learn_stream("slam", &stream), Err(too_early));
    for reading in recording.chunks(3) {
        let mut has_window = false;
        stream.push(reading, |_| has_window = true);
        if has_window {
            learner.learn_stream("slam", &stream).unwrap();
        }
    }
    assert_eq!(learner.samples(), 12);
    assert_eq!(learner.save(&mut [0; 8192]).unwrap(), from_windows.save(&mut [0; 8192]).unwrap());
    learner.refit().unwrap();
    let shown = ["slam", "circle", "idle", "shake", "slam"];
    assert_eq!(events(&learner.model(), &shown), ["slam", "circle", "shake", "slam"]);
}

#[test]
fn verify_streams_recordings_under_qemu_and_to_a_board_that_was_pushed_the_model() {
    let folder = tempfile::tempdir().unwrap();
    movements::write(folder.path(), &["circle", "slam"], 1);
    let verify = || {
        let mut command = plr_train("verify");
        command.arg(checkout().join(FILE)).arg(folder.path());
        command
    };
    let all = json(verify().args(["--qemu", "m0"]));
    assert_eq!((&all["samples"], &all["mismatches"]), (&10.into(), &0.into()));
    let count = |key: &str| all[key].as_f64().unwrap();
    assert!(
        (count("instructions_per_second") - count("instructions_per_step") * 25.0 / 8.0).abs()
            < 1.0
    );
    assert!(count("longest_call") < count("instructions_per_step"));
    assert!(count("instructions_per_step") < count("instructions"));
    // One window alone makes no step, so the stream is kept going to be measured.
    let one = json(verify().args(["--qemu", "m0", "--limit", "1"]));
    assert_eq!((&one["samples"], &one["mismatches"]), (&1.into(), &0.into()));
    assert!(
        (one["instructions_per_step"].as_f64().unwrap() / count("instructions_per_step") - 1.0)
            .abs()
            < 0.05
    );

    let digits = checkout().join("plr-infer/examples/digits.plr");
    let built =
        json(plr_train("flash").arg(digits).args(["--board", "microbit-v1", "--build-only"]));
    let board = EmulatedBoard::start("microbit", 0, Path::new(built["elf"].as_str().unwrap()));
    succeeds(plr_train("push").arg(checkout().join(FILE)).args(["--port", &board.port]));
    let on_board = json(verify().args(["--port", &board.port]));
    assert_eq!((&on_board["samples"], &on_board["mismatches"]), (&10.into(), &0.into()));
    assert!(on_board["core_share"].is_f64());
}
