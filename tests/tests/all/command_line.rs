//! `train`, `eval`, `predict` and `inspect`, as a user runs them.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use plr_tests::command::{digits, fails, json, plr_train, succeeds};
use serde_json::Value;

fn quick_train(model: &Path) -> Command {
    let mut command = plr_train("train");
    command.args(digits()).args(["--hidden", "16", "--iterations", "2", "-o"]).arg(model);
    command
}

#[test]
fn the_four_commands_agree() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("digits.plr");
    let trained = json(quick_train(&model).arg("--test").arg(&digits()[0]));
    let evaluated = json(plr_train("eval").arg(&model).arg(&digits()[0]));
    assert_eq!((&trained["accuracy"], &trained["samples"]), (&evaluated["accuracy"], &1797.into()));

    let inspected = json(plr_train("inspect").arg(&model));
    assert_eq!((&inspected["bytes"], &inspected["labels"][9]), (&trained["bytes"], &"9".into()));
    assert_eq!(inspected["bytes"], fs::metadata(&model).unwrap().len());

    let lines = succeeds(plr_train("predict").arg(&model).arg(&digits()[0]).args([
        "--json",
        "--unsure-below",
        "0",
    ]));
    let truths = plr_train::example::digits();
    let answers: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let right = answers
        .iter()
        .zip(truths.labels())
        .filter(|(answer, truth)| answer["label"] == truth.to_string().as_str());
    assert_eq!(evaluated["accuracy"], right.count() as f64 / 1797.0);
    assert!(answers.iter().all(|answer| answer["scores"].as_array().unwrap().len() == 10
        && answer["confidence"].as_u64().unwrap() <= 100
        && answer["verdict"] != "unsure"));
    assert!(succeeds(plr_train("eval").arg(&model).arg(&digits()[0])).contains("confusion"));
}

#[test]
fn every_value_that_help_offers_trains_a_model_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (model, help) = (folder.path().join("model.plr"), succeeds(plr_train("train").arg("-h")));
    let mut choices: Vec<Vec<&str>> =
        vec![vec!["--normalize"], vec!["--colour"], vec!["--jitter"], vec!["--resize", "5x7"]];
    for entry in help.split("\n      --").skip(1).filter(|entry| !entry.starts_with("cpu")) {
        let flag =
            &help[help.find(entry).unwrap() - 2..][..entry.find(char::is_whitespace).unwrap() + 2];
        let values =
            entry.split_once("[possible values: ").and_then(|(_, rest)| rest.split_once(']'));
        choices.extend(
            values
                .into_iter()
                .flat_map(|(values, _)| values.split(", "))
                .map(|value| vec![flag, value]),
        );
    }
    // These take no pictures, and have tests of their own.
    choices
        .retain(|choice| !matches!(choice[..], ["--front-end", "features" | "signal" | "sound"]));
    assert!(choices.len() >= 16);
    // A flag that is ignored gives the same file as its other value, or as no flag.
    succeeds(&mut quick_train(&model));
    let default = fs::read(&model).unwrap();
    let mut files = HashSet::new();
    for choice in &choices {
        succeeds(quick_train(&model).args(choice));
        let file = fs::read(&model).unwrap();
        let has_default = choices.iter().filter(|other| other[0] == choice[0]).count() > 1;
        assert!(has_default || file != default, "{choice:?} changes nothing");
        assert!(files.insert((choice[0], file)), "{choice:?} is the same as another value");
        let accuracy =
            json(plr_train("eval").arg(&model).arg(&digits()[0]))["accuracy"].as_f64().unwrap();
        assert!(accuracy > 0.6, "{choice:?}: {accuracy}");
    }
}

#[test]
fn without_a_test_part_no_accuracy_is_reported() {
    let result = json(quick_train(Path::new("/dev/null")).args(["--holdout", "0"]));
    assert_eq!((&result["accuracy"], &result["training_samples"]), (&Value::Null, &1797.into()));
}

#[test]
fn bad_usage_exits_with_two_and_names_the_flag() {
    for flags in [
        ["--bits", "3"],
        ["--holdout", "1"],
        ["--alpha", "-1"],
        ["--budget", "lots"],
        ["--grid", "20x20"],
        ["--front-end", "features"],
    ] {
        let output = quick_train(Path::new("/dev/null")).args(flags).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(
            output.stdout.is_empty() && String::from_utf8_lossy(&output.stderr).contains(flags[0])
        );
    }
}

#[test]
fn a_flag_that_cannot_apply_is_bad_usage() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["train.csv", "test.csv"] {
        fs::write(folder.path().join(name), "x,label\n1.5,a\n2.5,b\n1.25,a\n2.75,b\n").unwrap();
    }
    let model = plr_tests::command::checkout().join("plr-infer/examples/digits.plr");
    let on = |command: &str, path: &Path| {
        let mut command = plr_train(command);
        command.arg(path).current_dir(&folder);
        command
    };
    let digits = || quick_train(Path::new("/dev/null"));
    for (mut command, flags) in [
        (digits(), "--noise 0.3 --solver paper"),
        (digits(), "--colour --front-end pixels"),
        (on("train", folder.path()), "--holdout 0.3"),
        (on("inspect", &model), "--csv"),
        (on("inspect", &model), "--window 2s"),
        (on("inspect", &model), "--skip-bad-rows"),
    ] {
        let output = command.args(flags.split(' ')).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{flags}: {said}");
        assert!(said.contains(flags.split(' ').next().unwrap()), "{flags}: {said}");
    }
}

#[test]
fn a_failed_or_killed_run_leaves_the_old_model_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.plr");
    fs::write(&model, "PLRM old").unwrap();
    fails(quick_train(&model).args(["--learning-rate", "1e9"]), "--learning-rate");

    let mut command = plr_train("train");
    command.args(digits()).args(["--iterations", "100000", "--tolerance", "0", "-o"]).arg(&model);
    let mut running = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(running.stderr.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("rank of Z")));
    running.kill().unwrap();
    running.wait().unwrap();
    assert_eq!(
        (fs::read(&model).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (b"PLRM old".into(), 1)
    );
}

#[test]
fn a_bad_output_path_fails_before_the_data_is_read() {
    let folder = tempfile::tempdir().unwrap();
    for output in
        [folder.path().join("missing/model.plr"), folder.path().into(), folder.path().join("new/")]
    {
        fails(plr_train("train").args(["absent.csv", "-o"]).arg(output), "cannot write");
    }
    let data = folder.path().join("data.csv");
    fs::write(&data, "1,a\n2,b\n").unwrap();
    fails(plr_train("train").arg(&data).arg("-o").arg(&data), "would replace");
    fails(quick_train(&data).arg("--labels").arg(&data), "would replace");
}

#[test]
fn a_model_gets_the_usual_mode_and_a_link_is_followed() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, model, link] =
        ["plain", "model.plr", "link.plr"].map(|name| folder.path().join(name));
    fs::write(&plain, "").unwrap();
    plr_train::unstable::write_atomically(&model, b"first").unwrap();
    let mode = |path| fs::metadata(path).unwrap().permissions().mode();
    assert_eq!(mode(&model), mode(&plain));
    std::os::unix::fs::symlink(&model, &link).unwrap();
    plr_train::unstable::write_atomically(&link, b"second").unwrap();
    assert!(link.is_symlink() && fs::read(&model).unwrap() == b"second");
}

#[test]
fn a_damaged_model_is_named_by_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.plr");
    let mut bytes =
        fs::read(plr_tests::command::checkout().join("plr-infer/examples/digits.plr")).unwrap();
    bytes[200] ^= 1;
    fs::write(&model, bytes).unwrap();
    fails(plr_train("inspect").arg(&model), "model.plr: the model is damaged");
    for command in ["eval", "predict"] {
        fails(plr_train(command).arg(&model).args(digits()), "model.plr: the model is damaged");
    }
}

#[test]
fn a_later_table_is_matched_by_its_column_names_and_labels() {
    let folder = tempfile::tempdir().unwrap();
    let [model, first, later] =
        ["model.plr", "first.csv", "later.csv"].map(|name| folder.path().join(name));
    let rows = (0..60).map(|at| {
        format!("{}.{at},{}.5,{}\n", 10 * (at % 3), at % 7, ["cold", "mild", "hot"][at % 3])
    });
    fs::write(&first, format!("heat,wind,weather\n{}", rows.collect::<String>())).unwrap();
    fs::write(&later, "weather,wind,heat\nhot,1.5,20.3\ncold,2.5,0.4\nfoggy,3.5,10.2\n").unwrap();
    succeeds(plr_train("train").arg(&first).arg("-o").arg(&model));
    let labels = succeeds(plr_train("predict").arg(&model).arg(&later));
    assert_eq!(
        labels.lines().map(|line| line.split('\t').next().unwrap()).collect::<Vec<_>>(),
        ["hot", "cold", "mild"]
    );
    assert_eq!(json(plr_train("eval").arg(&model).arg(&later))["accuracy"], 2.0 / 3.0);
}
