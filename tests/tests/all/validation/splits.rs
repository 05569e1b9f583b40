//! Runs, files, groups and windows stay on one side.

use std::collections::HashSet;

use plr_train::data::Dataset;
use plr_train::unstable::Cut;

use super::fixtures::*;

fn dataset(rows: &[Row]) -> Dataset {
    let labels: Vec<&str> = rows.iter().map(|row| row.1.as_str()).collect();
    let values = rows.iter().flat_map(|row| row.0.clone()).collect();
    Dataset::from_table(rows[0].0.len(), values, &labels).unwrap()
}

fn all(data: &Dataset) -> Vec<usize> {
    (0..data.len()).collect()
}

/// The stretches of `length` samples that `samples` touch.
fn stretches(samples: &[usize], length: usize) -> HashSet<usize> {
    samples.iter().map(|sample| sample / length).collect()
}

/// Rows that lie around a centre of their own for each take and class, in no order of classes.
fn take(number: u64) -> Vec<Row> {
    let mut rng = rng(number);
    let centres = [(); 3].map(|()| normal(6, &mut rng));
    (0..45).map(|at| (near(&centres[at % 3], 0.4, &mut rng), CLASSES[at % 3].into())).collect()
}

#[test]
fn a_random_walk_with_labels_in_runs_scores_about_chance() {
    let folder = Folder::new();
    folder.write("walk.csv", &walk(60, 30, 1));
    let facts = folder.train("walk.csv");
    assert!(facts["split"] == "blocks" && number(&facts, "accuracy") < 0.6, "{facts}");
    assert!(facts["samples"] == 360 && facts["independent_samples"] == 12, "{facts}");
    assert_eq!(folder.json("eval model.plr walk.csv")["independent_samples"], 60);
}

#[test]
fn folds_keep_runs_whole_too() {
    let data = dataset(&walk(30, 40, 2));
    for fold in data.folds(&all(&data), 5, 3) {
        assert_eq!((fold.len(), stretches(&fold, 40).len()), (240, 6));
    }
}

#[test]
fn samples_a_class_are_drawn_at_random_unless_groups_are_named() {
    let rows = walk(30, 40, 2);
    let (taken, rest) = dataset(&rows).take_per_class(50, 3).unwrap();
    assert_eq!(dataset(&rows).subset(&taken).class_sizes(), [50; 3]);
    assert!(stretches(&taken, 40).len() > 25 && rest.len() == 1050);
    let folder = Folder::new();
    folder.write("walk.csv", &rows);
    let facts = folder.train("walk.csv --train-per-class 50");
    assert!(facts["split"] == "random" && warns(&facts, "flatters"), "{facts}");
    folder.write_with("person,label", "people.csv", &people(0..10));
    let facts = folder.train("people.csv --group-column person --train-per-class 20");
    assert!(facts["split"] == "groups" && facts["samples"] == 360, "{facts}");
}

#[test]
fn one_drifting_column_among_noise_makes_a_log() {
    let mut rng = rng(4);
    let mut rows = walk(15, 60, 4);
    rows.iter_mut().for_each(|row| row.0.splice(1.., normal(9, &mut rng)).for_each(drop));
    let data = dataset(&rows);
    assert_eq!(stretches(&data.split(&all(&data), 0.2, 0).1, 60).len(), 3);
}

#[test]
fn one_recording_a_class_gives_its_end_and_a_warning() {
    let rows = walk(3, 200, 5);
    let data = dataset(&rows);
    let ends: Vec<usize> = (0..600).filter(|row| row % 200 >= 160).collect();
    assert_eq!(data.split(&all(&data), 0.2, 0).1, ends);
    let folder = Folder::new();
    folder.write("log.csv", &rows);
    let facts = folder.train("log.csv");
    assert!(facts["split"] == "blocks" && warns(&facts, "proves little"), "{facts}");
}

#[test]
fn independent_rows_that_are_sorted_by_class_are_split_at_random() {
    let mut rng = rng(6);
    let rows = [0, 1, 2].map(|class| cloud(CLASSES[class], 50, 8.0 * class as f32, &mut rng));
    let folder = Folder::new();
    folder.write("sorted.csv", &rows.concat());
    let facts = folder.train("sorted.csv");
    assert!(facts["split"] == "random" && facts["independent_samples"] == 30, "{facts}");
    assert_eq!(facts["warnings"], serde_json::json!([]));

    let digits = plr_train::example::digits();
    let mut order = all(&digits);
    order.sort_by_key(|&at| digits.labels()[at]);
    let held_out = digits.subset(&order).split(&all(&digits), 0.2, 0).1;
    assert!(stretches(&held_out, 30).len() > 55);
}

#[test]
fn files_are_held_out_whole_and_a_file_saved_twice_is_one() {
    let folder = Folder::new();
    for number in 0..20 {
        folder.write(&format!("takes/{number}.csv"), &take(number / 2));
    }
    let facts = folder.train("takes");
    assert!(facts["split"] == "groups" && number(&facts, "accuracy") < 0.7, "{facts}");
    assert!(facts["samples"] == 180 && facts["independent_samples"] == 2, "{facts}");
}

fn people(numbers: std::ops::Range<u64>) -> Vec<Row> {
    let of = |person| {
        take(person).into_iter().map(move |(row, label)| (row, format!("p{person},{label}")))
    };
    numbers.flat_map(of).collect()
}

#[test]
fn a_group_is_never_on_both_sides_and_a_test_set_that_shares_one_is_warned_of() {
    let folder = Folder::new();
    folder.write_with("person,label", "people.csv", &people(0..15));
    folder.write_with("person,label", "later.csv", &people(14..17));
    let facts = folder.train("people.csv --group-column person");
    assert!(facts["split"] == "groups" && number(&facts, "accuracy") < 0.7, "{facts}");
    assert!(facts["samples"] == 135 && facts["independent_samples"] == 3, "{facts}");
    let facts = folder.train("people.csv --group-column person --test later.csv");
    assert!(facts["split"] == "test" && warns(&facts, "new ones: \"p14\";"), "{facts}");
}

#[test]
fn where_no_honest_split_exists_no_accuracy_is_given() {
    let folder = Folder::new();
    let mut rows = take(0);
    rows.iter_mut().for_each(|row| row.1 = format!("only-{0},{0}", row.1));
    folder.write_with("person,label", "people.csv", &rows);
    let facts = folder.train("people.csv --group-column person");
    assert!(facts["accuracy"].is_null() && warns(&facts, "at least two groups"), "{facts}");
}

/// Noise, with 31 windows in each recording, each of which overlaps the next three.
fn recordings(labels: &[&str]) -> Dataset {
    let mut rng = rng(7);
    let recordings = labels.iter().map(|_| normal(272, &mut rng)).collect();
    Dataset::from_signals(Cut::new(1, Some(50.0), 32, 8), recordings, labels).unwrap()
}

#[test]
fn recordings_stay_whole_and_a_lone_one_is_cut_without_overlap() {
    let data = recordings(&["lone", "many", "many", "many", "many", "many"]);
    let (rest, held_out) = data.split(&all(&data), 0.2, 1);
    assert_eq!(held_out[..6], [25, 26, 27, 28, 29, 30]);
    assert_eq!((held_out[6..].len(), stretches(&held_out[6..], 31).len()), (31, 1));
    assert_eq!(rest[..22], (0..22).collect::<Vec<_>>());
    assert_eq!(rest[22..].len(), 4 * 31);
}
