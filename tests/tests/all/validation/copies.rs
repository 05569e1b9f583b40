//! Duplicates and near copies stay on one side, and count once.

use std::collections::HashSet;

use plr_train::data::Dataset;
use plr_train::unstable::Shape;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::fixtures::*;

const SIDE: usize = 24;
const SHAPE: Shape = Shape { width: SIDE, height: SIDE, channels: 1 };

/// A shifted, relit and noisy view of a scene of random tiles.
fn view(scene: u64, chance: &mut ChaCha8Rng) -> Vec<u8> {
    let tiles: Vec<f32> = normal(81, &mut rng(scene));
    let [left, top] = [(); 2].map(|()| chance.random_range(0..=2));
    let gain = chance.random_range(30.0..45.0);
    let level = chance.random_range(110.0..145.0);
    let pixel =
        |at: usize| level + gain * tiles[(at / SIDE + top) / 3 * 9 + (at % SIDE + left) / 3];
    let clean: Vec<f32> = (0..SIDE * SIDE).map(pixel).collect();
    near(&clean, 5.0, chance).into_iter().map(|value| value as u8).collect()
}

/// A view of each of `scenes`, whose number gives it a label that means nothing.
fn pictures(scenes: &[u64], seed: u64) -> Dataset {
    let mut rng = rng(seed);
    let pixels = scenes.iter().flat_map(|&scene| view(scene, &mut rng)).collect();
    let labels: Vec<&str> = scenes.iter().map(|&scene| CLASSES[scene as usize % 3]).collect();
    Dataset::from_pictures(SHAPE, pixels, &labels).unwrap()
}

/// `copies` rounds of `count` scenes.
fn rounds(count: u64, copies: usize) -> Vec<u64> {
    (0..count).collect::<Vec<_>>().repeat(copies)
}

/// The share of a split's held-out samples whose scene is also trained on.
fn leak(data: &Dataset, scenes: &[u64]) -> f64 {
    let (rest, held_out) = data.split(&(0..data.len()).collect::<Vec<_>>(), 0.2, 0);
    assert!((15..=25).contains(&(100 * held_out.len() / data.len())), "{}", held_out.len());
    let trained: HashSet<u64> = rest.iter().map(|&at| scenes[at]).collect();
    held_out.iter().filter(|&&at| trained.contains(&scenes[at])).count() as f64
        / held_out.len() as f64
}

#[test]
fn near_copies_of_pictures_stay_together_however_many() {
    for (count, copies) in [(30, 5), (60, 2), (15, 40)] {
        let scenes = rounds(count, copies);
        assert_eq!(leak(&pictures(&scenes, 1), &scenes), 0.0, "{copies} copies");
    }
}

#[test]
fn near_copies_are_found_in_a_set_too_large_to_compare_all_pairs() {
    let scenes = rounds(1500, 4);
    let leak = leak(&pictures(&scenes, 2), &scenes);
    assert!(leak < 0.03, "{leak}");
}

#[test]
fn near_copies_of_rows_stay_together() {
    for (columns, count, copies) in [(6, 60, 5), (2, 15, 100), (100, 60, 3)] {
        let scenes = rounds(count, copies);
        let mut chance = rng(3);
        let row = |&scene: &u64| near(&normal(columns, &mut rng(scene)), 0.002, &mut chance);
        let labels: Vec<&str> = scenes.iter().map(|&scene| CLASSES[scene as usize % 3]).collect();
        let data = Dataset::from_table(columns, scenes.iter().flat_map(row).collect(), &labels);
        assert_eq!(leak(&data.unwrap(), &scenes), 0.0, "{columns} columns");
    }
}

#[test]
fn different_digits_are_not_taken_for_copies() {
    let (digits, model) = plr_train::unstable::trained().unwrap();
    let evaluation = model.evaluate(&digits).unwrap();
    assert!(
        evaluation.independent_samples() * 100 > digits.len() * 97,
        "{}",
        evaluation.independent_samples()
    );
}

#[test]
fn a_test_set_that_nearly_repeats_the_training_set_gets_a_warning() {
    let training = pictures(&rounds(90, 1), 4);
    let mut settings = plr_train::Settings::default();
    settings.hidden = Some(8);
    settings.iterations = Some(1);
    let warned = |scenes: Vec<u64>| {
        let test = pictures(&scenes, 5);
        let trained = plr_train::Trainer::new(&training, &settings).test_on(&test).run().unwrap();
        trained.warnings.into_iter().filter(|text| text.contains("near copies")).collect::<String>()
    };
    assert!(warned((60..120).collect()).contains("about 50% of the test samples are near copies"));
    assert_eq!(warned((90..150).collect()), "");
}

#[test]
fn the_interval_counts_distinct_rows() {
    let mut rng = rng(6);
    let ten = [cloud("ok", 5, 0.0, &mut rng), cloud("fault", 5, 3.0, &mut rng)].concat();
    let folder = Folder::new();
    folder.write("ten.csv", &ten.iter().cycle().take(2000).cloned().collect::<Vec<_>>());
    let facts = folder.train("ten.csv");
    assert!(facts["samples"] == 400 && facts["independent_samples"] == 2, "{facts}");
    let facts = folder.json("eval model.plr ten.csv");
    // Wilson's lower bound for ten right of ten.
    assert!((facts["interval"][0].as_f64().unwrap() - 0.7225).abs() < 1e-3, "{facts}");
}
