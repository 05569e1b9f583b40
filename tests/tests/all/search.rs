//! `--budget` and the other limits.

use plr_tests::command::{self, json, plr_train};
use plr_tests::samples::{accuracy, digits, pictures, settings, train};
use plr_train::unstable::Shape;
use plr_train::{Error, Trainer};

#[test]
fn the_winner_fits_is_accurate_and_its_flags_repeat_it() {
    let folder = tempfile::tempdir().unwrap();
    let (searched, repeated) =
        (folder.path().join("searched.plr"), folder.path().join("repeated.plr"));
    let result = json(
        plr_train("train").args(command::digits()).args(["--budget", "1k", "-o"]).arg(&searched),
    );
    let file = std::fs::read(&searched).unwrap();
    assert!(file.len() <= 1024 && result["bytes"] == file.len());
    assert!(result["accuracy"].as_f64().unwrap() > 0.975, "{result}");

    let flags = result["flags"].as_str().unwrap().split(' ');
    json(plr_train("train").args(command::digits()).args(flags).arg("-o").arg(&repeated));
    assert!(file == std::fs::read(&repeated).unwrap());
}

#[test]
fn a_budget_that_is_too_small_names_the_true_minimum() {
    let digits = digits(100);
    let run = |budget| {
        let settings = settings(|s| (s.budget, s.iterations) = (Some(budget), Some(1)));
        Trainer::new(&digits, &settings).run().map(|trained| trained.model.bytes().len())
    };
    let Err(error @ Error::BudgetTooSmall { minimum, .. }) = run(50) else {
        panic!("50 bytes sufficed")
    };
    assert!(error.to_string().contains(&minimum.to_string()));
    assert!(run(minimum).unwrap() <= minimum && run(minimum - 1).is_err());
}

#[test]
fn the_search_keeps_what_the_flags_fix() {
    let digits = digits(200);
    let settings = settings(|s| {
        (s.budget, s.hidden, s.bits, s.directions) = (Some(1500), Some(12), Some(4), Some(4));
        (s.normalize, s.jitter, s.alpha, s.iterations) =
            (Some(true), Some(0.0), Some(0.5), Some(2));
    });
    let trials = train(&digits, &settings).trials;
    let fixed = ["--hidden 12 ", "--bits 4", "--directions 4", "--normalize", "--alpha 0.5 "];
    assert!(trials.len() > 3);
    assert!(trials.iter().all(|trial| trial.bytes <= 1500 && fixed.iter().all(|flag| trial.flags.contains(flag))));
}

#[test]
fn colour_is_kept_when_only_it_tells_the_classes_apart() {
    // Two discs with the same grey value.
    let colours = [[200, 40, 40], [20, 131, 40]];
    let disc =
        |[class, x, y, channel]: [usize; 4]| match x.abs_diff(6).pow(2) + y.abs_diff(6).pow(2) {
            0..20 => colours[class][channel],
            _ => 0,
        };
    let data = pictures(80, 2, Shape { width: 12, height: 12, channels: 3 }, disc);
    let settings =
        settings(|s| (s.budget, s.jitter, s.iterations) = (Some(600), Some(0.0), Some(4)));
    let trained = train(&data, &settings);
    assert!(trained.flags.contains("--colour") && accuracy(&trained) == 1.0);
}

#[test]
fn limits_of_time_and_ram_hold_on_the_device() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("fast.plr");
    let train = |instructions: &str, ram: &str| {
        let mut command = plr_train("train");
        command
            .args(command::digits())
            .args(["--budget", "4k", "--jitter=0", "--cpu", "m4", "-o"])
            .arg(&model);
        command.args(["--max-instructions", instructions, "--max-ram", ram]);
        command
    };
    command::fails(&mut train("100", "1k"), "raise --max-instructions");
    command::fails(&mut train("7000", "100"), "raise --max-ram");
    assert!(json(&mut train("7000", "1k"))["accuracy"].as_f64().unwrap() > 0.96);
    let measured = json(
        plr_train("verify")
            .arg(&model)
            .args(command::digits())
            .args(["--qemu", "m4", "--limit", "20"]),
    );
    assert!(measured["instructions"].as_f64().unwrap() <= 7000.0, "{measured}");
    assert!(measured["ram_bytes"].as_u64().unwrap() <= 1024, "{measured}");
}
