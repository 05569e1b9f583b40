//! Data sets in memory: their limits, splits, warnings and summary.

use std::collections::HashSet;

use plr_train::data::Dataset;
use plr_train::unstable::{Shape, limits, warnings};
use proptest::prelude::*;

use crate::damage::seeded;
use crate::{assert_mentions, assert_refused, rows};

fn column(samples: impl IntoIterator<Item = (usize, usize)>) -> Dataset {
    let (values, labels): (_, Vec<_>) =
        samples.into_iter().map(|(value, class)| (value as f32, class.to_string())).unzip();
    Dataset::from_table(1, values, &labels).unwrap()
}

#[test]
fn splits_are_stratified_and_follow_the_seed() {
    // Values in order would be a log, whose end is held out whatever the seed.
    let data = column((0..150).map(|index| (index * 67 % 151, index / 100)));
    let all: Vec<usize> = (0..150).collect();
    let sizes = |part: &[usize]| data.subset(part).class_sizes();
    assert_eq!(sizes(&data.split(&all, 0.2, 1).1), [20, 10]);
    assert_eq!(data.split(&all, 0.2, 1), data.split(&all, 0.2, 1));
    assert_ne!(data.split(&all, 0.2, 1), data.split(&all, 0.2, 2));
    assert_eq!(data.split(&all, 0.0, 1).0, all);
    assert_eq!(sizes(&data.split(&all, 1.0, 1).0), [1, 1]);
    assert!(data.folds(&all, 5, 1).iter().all(|fold| sizes(fold) == [20, 10]));
    let (taken, rest) = data.take_per_class(5, 1).unwrap();
    assert_eq!([sizes(&taken), sizes(&rest)], [[5, 5], [95, 45]]);
    assert_refused(
        data.take_per_class(51, 1).map_err(|error| error.to_string()),
        "\"1\" has only 50",
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn duplicates_never_straddle_and_nothing_is_lost(
        samples in prop::collection::vec((0..25usize, 0..3usize), 2..60),
        fraction in 0.0..1.0,
        seed: u64,
    ) {
        let data = column(samples.clone());
        let all: Vec<usize> = (0..data.len()).collect();
        let (rest, held_out) = data.split(&all[1..], fraction, seed);
        let classes = |part: &[usize]| part.iter().map(|&i| samples[i].1).collect::<HashSet<_>>();
        prop_assert_eq!(classes(&rest), classes(&all[1..]));
        let values = |part: &[usize]| part.iter().map(|&i| samples[i].0).collect::<HashSet<_>>().len();
        // What is tied to a picked sample is in neither list, so only the parting is checked.
        if let Ok((taken, rest)) = data.take_per_class(2, seed) {
            prop_assert_eq!(values(&taken) + values(&rest), values(&[taken, rest].concat()));
        }
        for (parts, whole) in [(vec![rest, held_out], &all[1..]), (data.folds(&all, 3, seed), &all)] {
            prop_assert_eq!(parts.iter().map(|part| values(part)).sum::<usize>(), values(whole));
            let mut joined = parts.concat();
            joined.sort_unstable();
            prop_assert_eq!(joined, whole);
        }
    }
}

#[test]
fn what_spoils_a_result_is_warned_about() {
    let clean = column((0..10).map(|index| (index, index % 2)));
    assert_eq!(warnings(&clean, Some(&column([(20, 1)]))), [""; 0]);
    let found = warnings(&clean, Some(&column([(3, 1), (20, 7)])));
    assert_mentions(&found, "1 of the 2 test samples");
    assert_mentions(&found, "lacks, so no answer for them can be right: \"7\"");
    let found = warnings(&Dataset::from_table(1, vec![1.0, 1.0], &["cat", "Cat."]).unwrap(), None);
    for text in ["\"cat\" has 1", "sample 1 (\"cat\") and sample 2", "differ only in letter case"] {
        assert_mentions(&found, text);
    }
}

#[test]
fn limits_are_named() {
    let table = |columns, values, labels: &[String]| {
        Dataset::from_table(columns, values, labels).map_err(|error| error.to_string())
    };
    let names: Vec<String> = (0..=limits::CLASSES).map(|class| class.to_string()).collect();
    assert!(table(1, vec![0.0; 1024], &names[1..]).is_ok());
    assert_refused(table(1, vec![0.0; 1025], &names), "limit of 1024 classes");
    assert!(table(32_768, vec![0.0; 32_768], &names[..1]).is_ok());
    assert_refused(table(32_769, vec![0.0; 32_769], &names[..1]), "1 to 32768");
    assert_refused(table(1, vec![0.0], &["a\0b".into()]), "NUL");
    assert_refused(table(1, vec![f32::NAN], &names[..1]), "finite");
    assert_refused(table(1, vec![0.0], &names[..2]), "2 labels");
}

#[test]
fn the_summary_draws_samples_and_labels_stay_text() {
    let shape = Shape { width: 2, height: 1, channels: 1 };
    let data = Dataset::from_pictures(shape, vec![255, 0, 9, 255], &["=A1", "\u{1b}c"]).unwrap();
    let summary = data.to_string();
    for text in ["samples  2", "2x1 grey", "0 to 255", "1 =A1", "1 \\u{1b}c", "\n  @@  @@\n"] {
        assert!(summary.contains(text), "{summary}");
    }
    assert_eq!(rows(&data), "'=A1,255,0 \\u{1b}c,9,255");
}

#[test]
fn a_class_that_may_mark_a_missing_label_gets_a_warning() {
    let data = Dataset::from_table(1, vec![1.0, 2.0], &["cat", "N/A"]).unwrap();
    assert_mentions(&warnings(&data, None), "often mark a missing one: \"N/A\"");
}
