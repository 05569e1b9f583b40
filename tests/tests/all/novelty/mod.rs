//! Strangers, anomalies, and learning a new normal.

mod arithmetic;
mod commands;
mod learning;
mod normal;
mod strangers;

use plr_train::data::Dataset;
use plr_train::{Model, Verdict};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

fn share_of(verdict: Verdict, model: &Model, data: &Dataset) -> f64 {
    let answers = model.predict(data).unwrap();
    answers.iter().filter(|answer| answer.verdict == verdict).count() as f64 / answers.len() as f64
}

fn unknown(model: &Model, data: &Dataset) -> f64 {
    share_of(Verdict::Unknown, model, data)
}

/// A value of nearly the standard normal distribution.
fn gauss(rng: &mut ChaCha8Rng) -> f32 {
    (0..12).map(|_| rng.random::<f32>()).sum::<f32>() - 6.0
}

/// Eight readings of a machine at one of three speeds. Its load moves all of them together.
fn machine(speed: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let load = gauss(rng);
    let reading = |at: usize| (10 * speed * (1 + at % 3)) as f32 + 2.0 * load + 0.5 * gauss(rng);
    (0..8).map(reading).collect()
}

/// `count` rows that `row` makes from their number, all with one label.
fn rows(count: usize, seed: u64, row: impl Fn(usize, &mut ChaCha8Rng) -> Vec<f32>) -> Dataset {
    let mut rng = rand::SeedableRng::seed_from_u64(seed);
    let values: Vec<f32> = (0..count).flat_map(|at| row(at, &mut rng)).collect();
    Dataset::from_table(values.len() / count, values, &vec!["any"; count]).unwrap()
}

fn healthy(count: usize, seed: u64) -> Dataset {
    rows(count, seed, |at, rng| machine(at % 3, rng))
}

/// Each reading is usual, but two of them no longer move with the load.
fn faulty(at: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let mut row = machine(at % 3, rng);
    (row[1], row[6]) = (row[1] + 4.0, row[6] - 4.0);
    row
}
