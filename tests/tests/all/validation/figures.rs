//! What `train`, `eval` and `adapt` say beside the accuracy.

use std::fs;

use plr_tests::command::{fails, succeeds};
use plr_tests::samples::{accuracy, settings, table, train};
use plr_train::{Error, Trainer};

use super::fixtures::*;

fn two_classes(ok: usize, faults: usize, distance: f32, seed: u64) -> Vec<Row> {
    let mut rng = rng(seed);
    [cloud("ok", ok, 0.0, &mut rng), cloud("fault", faults, distance, &mut rng)].concat()
}

#[test]
fn a_rare_class_is_found_by_default_and_warned_of_without_balance() {
    let folder = Folder::new();
    folder.write("rare.csv", &two_classes(3000, 30, 1.1, 1));
    folder.write("test.csv", &two_classes(5000, 200, 1.1, 2));
    let plain = folder.train("rare.csv --test test.csv --no-balance --report page.html");
    assert!(number(&plain, "accuracy") > 0.95 && number(&plain, "balanced_accuracy") < 0.8);
    assert!(plain["worst_class"] == "fault" && warns(&plain, "--balance"), "{plain}");
    let page = fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(page.contains("Balanced accuracy") && page.contains("hides the class"));
    let facts = folder.json("eval model.plr test.csv");
    let recall =
        |facts: &serde_json::Value, class: usize| number(&facts["classes"][class], "recall");
    assert_eq!(number(&facts, "balanced_accuracy"), (recall(&facts, 0) + recall(&facts, 1)) / 2.0);
    assert!(warns(&facts, "hides the class \"fault\""), "{facts}");

    folder.json("train rare.csv --holdout 0");
    let facts = folder.json("eval model.plr test.csv");
    assert!(recall(&facts, 0) >= 0.8 && recall(&facts, 1) >= 0.8, "{facts}");
}

#[test]
fn real_samples_given_as_unknown_are_warned_of() {
    let folder = Folder::new();
    folder.write("data.csv", &two_classes(100, 100, 3.0, 1));
    folder.write("alike.csv", &two_classes(200, 200, 3.0, 2));
    folder.write("junk.csv", &cloud("junk", 100, -4.0, &mut rng(3)));
    assert!(warns(&folder.train("data.csv --unknown data.csv"), "in the labelled data too"));
    assert!(warns(&folder.train("data.csv --unknown alike.csv"), "resemble real samples"));
    assert!(!warns(&folder.train("data.csv --unknown junk.csv"), "unknown"));
}

#[test]
fn eval_names_its_mistakes_and_fails_below_the_least_accuracy() {
    let folder = Folder::new();
    let mut rows = two_classes(50, 50, 5.0, 1);
    folder.write("data.csv", &rows);
    folder.train("data.csv");
    rows[3].1 = "=1+1".into();
    rows[70].1 = "ok".into();
    let name = "=a-file-whose-name-is-too-long-for-one-line-of-a-card.csv";
    folder.write(name, &rows);
    let eval = |flags: &str| folder.run(&format!("eval model.plr {name} {flags}"));
    let text = succeeds(&mut eval("--min-accuracy 98% --mistakes wrong.csv --report page.html"));
    assert!(text.contains(&format!("{name}:72: ok taken for fault")), "{text}");
    let page = fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(page.contains(&format!(">{name}:72<")));
    let wrong = fs::read_to_string(folder.path("wrong.csv")).unwrap();
    assert_eq!(wrong.lines().count(), 3);
    assert!(wrong.contains(&format!("\n'{name}:5,'=1+1,ok,")), "{wrong}");
    fails(&mut eval("--min-accuracy 0.981"), "98.00% is below");
    assert_eq!(eval("--min-accuracy 98").output().unwrap().status.code(), Some(2));
}

#[test]
fn adapt_tells_what_it_gains_and_what_it_changes() {
    let folder = Folder::new();
    folder.write("factory.csv", &two_classes(100, 100, 3.0, 1));
    folder.train("factory.csv --adaptable");
    let mut rng = rng(2);
    let mut drifted =
        |count| [cloud("ok", count, 2.5, &mut rng), cloud("fault", count, 5.0, &mut rng)].concat();
    folder.write("field.csv", &drifted(30));
    folder.write("later.csv", &drifted(100));
    let facts = folder.json("adapt model.plr field.csv -o new.plr");
    assert!(number(&facts, "accuracy_before") < 0.7 && number(&facts, "accuracy_after") > 0.85);
    assert!(facts["measured_on"] == "folds", "{facts}");
    assert!(number(&facts, "bytes") > number(&facts, "bytes_before"));
    let facts = folder.json("adapt model.plr field.csv --test later.csv -o new.plr");
    assert_eq!(facts["accuracy_before"], folder.json("eval model.plr later.csv")["accuracy"]);
    assert_eq!(facts["accuracy_after"], folder.json("eval new.plr later.csv")["accuracy"]);

    folder.write("far.csv", &cloud("fault", 1, 200.0, &mut rng));
    let facts = folder.json("adapt model.plr far.csv -o new.plr");
    assert!(facts["measured_on"] == "learned" && warns(&facts, "was widened"), "{facts}");
}

#[test]
fn the_search_tries_fewer_units_than_classes_and_states_the_true_minimum() {
    let data = table(300, 30, |class, noise| near(&normal(8, &mut rng(class as u64)), 0.1, noise));
    let within = |budget| {
        settings(|settings| {
            settings.budget = Some(budget);
            settings.iterations = Some(8);
            settings.alpha = Some(0.3);
            settings.noise = Some(0.0);
        })
    };
    let minimum = |budget| match Trainer::new(&data, &within(budget)).run() {
        Err(Error::BudgetTooSmall { minimum, .. }) => minimum,
        other => panic!("{other:?}"),
    };
    let least = minimum(10);
    assert_eq!(minimum(least - 1), least);
    assert_eq!(train(&data, &within(least)).model.summary().hidden, 1);
    let settings = within(least + 15 * 36);
    let trained = train(&data, &settings);
    assert!(
        trained.model.summary().hidden < 20 && accuracy(&trained) > 0.9,
        "{}",
        accuracy(&trained)
    );
}
