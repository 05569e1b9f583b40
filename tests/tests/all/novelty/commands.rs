//! From a healthy machine's table to its faults, on the command line.

use std::fs;
use std::path::{Path, PathBuf};

use plr_tests::command::{fails, json, plr_train, succeeds};
use plr_train::data::Dataset;
use plr_train::unstable::Samples;
use serde_json::Value;

use super::{healthy, machine, rows};

fn write(folder: &Path, name: &str, data: &Dataset) -> PathBuf {
    let Samples::Table { columns, values, .. } = data.samples() else { panic!("not a table") };
    let line =
        |row: &[f32]| row.iter().map(|value| format!("{value:.3}")).collect::<Vec<_>>().join(",");
    let lines: Vec<String> = values.chunks(*columns).map(line).collect();
    let path = folder.join(name);
    fs::write(&path, format!("a,b,<i>heat,d,e,f,g,h\n{}\n", lines.join("\n"))).unwrap();
    path
}

#[test]
fn faults_are_measured_explained_and_learned() {
    let folder = tempfile::tempdir().unwrap();
    let hot = |count, seed| {
        rows(count, seed, |_, rng| {
            let mut row = machine(1, rng);
            row[2] += 12.0;
            row
        })
    };
    let [good, bad, shown] =
        [("good.csv", healthy(900, 1)), ("bad.csv", hot(50, 2)), ("shown.csv", hot(60, 3))]
            .map(|(name, data)| write(folder.path(), name, &data));
    let [model, adapted, page] =
        ["m.plr", "adapted.plr", "page.html"].map(|name| folder.path().join(name));
    let train = || {
        let mut command = plr_train("train");
        command
            .arg(&good)
            .args(["--normal", "--adaptable", "-o"])
            .arg(&model)
            .arg("--test-unknown")
            .arg(&bad);
        command
    };
    let trained = json(train().arg("--report").arg(&page));
    assert_eq!((&trained["unknown_caught"], &trained["auc"]), (&1.0.into(), &1.0.into()));
    assert!(trained["unknown"].as_f64().unwrap() < 0.04 && trained["samples"] == 180, "{trained}");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("The strangest faults") && page.contains("&lt;i&gt;heat +"));
    assert!(!page.contains("<i>heat") && !page.contains("Confusion"));
    let text = succeeds(train().args(["--holdout", "0"]));
    assert!(
        text.contains("modes over 8 features")
            && text.contains("caught     100.00% of 50 faults; AUC 1.000"),
        "{text}"
    );

    for line in succeeds(plr_train("predict").arg(&model).arg(&bad).arg("--json")).lines() {
        let answer: Value = serde_json::from_str(line).unwrap();
        assert_eq!((&answer["label"], &answer["verdict"]), (&"anomaly".into(), &"unknown".into()));
        assert!(
            answer["novelty"].as_u64().unwrap() >= 128
                && answer["departures"][0]["name"] == "<i>heat",
            "{line}"
        );
    }
    let evaluation = json(plr_train("eval").arg(&model).arg(&good).arg("--test-unknown").arg(&bad));
    assert!(evaluation["unknown"].as_f64().unwrap() < 0.02 && evaluation["unknown_caught"] == 1.0);

    succeeds(plr_train("adapt").arg(&model).arg(&shown).arg("-o").arg(&adapted));
    assert!(json(plr_train("eval").arg(&adapted).arg(&bad))["unknown"].as_f64().unwrap() < 0.1);
    fails(plr_train("train").arg(&good).arg("-o").arg(&model), "--normal");
}
