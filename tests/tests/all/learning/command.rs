//! `plr-train adapt`, and `train --adaptable`.

use std::fs;
use std::path::Path;
use std::process::Command;

use plr_tests::command::{checkout, fails, json, plr_train};

use super::*;

fn write_csv(path: &Path, rows: &[(&str, &[f32])]) {
    let line = |(label, row): &(&str, &[f32])| {
        format!("{}{label}\n", row.iter().map(|value| format!("{value},")).collect::<String>())
    };
    fs::write(path, rows.iter().map(line).collect::<String>()).unwrap();
}

fn run(folder: &Path, subcommand: &str, arguments: &str) -> Command {
    let mut command = plr_train(subcommand);
    command.current_dir(folder).args(arguments.split(' '));
    command
}

#[test]
fn adapting_twice_gives_the_file_of_adapting_once_and_the_devices_d() {
    let (folder, data) = (tempfile::tempdir().unwrap(), readings(4, "abcdef", 0.5, 1));
    let (folder, examples) = (folder.path(), rows(&data));
    fs::write(folder.join("factory.plr"), FACTORY).unwrap();
    write_csv(&folder.join("first.csv"), &examples[..4]);
    write_csv(&folder.join("second.csv"), &examples[4..]);
    let adapt = |arguments| json(&mut run(folder, "adapt", arguments));
    assert_eq!(adapt("factory.plr first.csv -o half.plr")["labels"].as_array().unwrap().len(), 5);
    let twice = adapt("half.plr second.csv -o twice.plr");
    adapt("factory.plr second.csv first.csv -o once.plr");

    let file = fs::read(folder.join("twice.plr")).unwrap();
    assert_eq!(file, fs::read(folder.join("once.plr")).unwrap());
    assert!(
        twice["bytes"] == file.len() && twice["labels"][5] == "f" && twice["added"][0] == "f",
        "{twice}"
    );
    assert_eq!(
        classifier(&LoadedModel::load(&file).unwrap()),
        classifier(&taught(examples).model())
    );
    assert_eq!(json(&mut run(folder, "inspect", "twice.plr"))["adaptable"], true);
}

#[test]
fn adapt_says_what_is_wrong_and_writes_nothing() {
    let (folder, data) = (tempfile::tempdir().unwrap(), readings(1, "ab", 0.5, 1));
    let folder = folder.path();
    fs::write(folder.join("factory.plr"), FACTORY).unwrap();
    fs::copy(checkout().join("plr-infer/examples/digits.plr"), folder.join("plain.plr")).unwrap();
    write_csv(&folder.join("rows.csv"), &rows(&data));
    write_csv(&folder.join("short.csv"), &[("a", &[1.0, 2.0]), ("b", &[3.0, 4.0])]);
    fails(&mut run(folder, "adapt", "plain.plr rows.csv -o new.plr"), "train it with --adaptable");
    fails(&mut run(folder, "adapt", "factory.plr short.csv -o new.plr"), "short.csv");
    fails(&mut run(folder, "adapt", "factory.plr rows.csv -o factory.plr"), "would replace");
    assert!(
        !folder.join("new.plr").exists()
            && fs::read(folder.join("factory.plr")).unwrap() == FACTORY
    );

    let too_many = Model::from_bytes(FACTORY.to_vec()).unwrap().adapt(&data.subset(&[0; 65_536]));
    assert!(too_many.unwrap_err().to_string().contains("can learn 65535 samples"));
}

#[test]
fn the_record_counts_towards_the_budget() {
    let mut settings = Settings::default();
    (settings.budget, settings.adaptable, settings.bits) = (Some(2600), true, Some(2));
    (settings.iterations, settings.noise) = (Some(2), Some(0.0));
    let model = Trainer::new(&readings(20, "abc", 0.0, 1), &settings).run().unwrap().model;
    assert!(model.is_adaptable() && model.bytes().len() <= 2600, "{}", model.summary());
}
