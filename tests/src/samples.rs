//! Small data sets, and training on them.

use plr_train::data::Dataset;
use plr_train::unstable::{Samples, Shape};
use plr_train::{Settings, Trained, Trainer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The default settings, after `change`.
pub fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// Trains on `data`, which must work.
#[track_caller]
pub fn train<'a>(data: &'a Dataset, settings: &'a Settings) -> Trained<'a> {
    Trainer::new(data, settings).run().expect("training works")
}

/// The exported model's accuracy on the part that was split off.
pub fn accuracy(trained: &Trained<'_>) -> f64 {
    trained.test.as_ref().expect("a test part").evaluation.accuracy()
}

/// The first `count` of the embedded digits.
pub fn digits(count: usize) -> Dataset {
    plr_train::example::digits().subset(&(0..count).collect::<Vec<_>>())
}

/// The pixels of all pictures in `data`.
pub fn pixels_of(data: &Dataset) -> &[u8] {
    let Samples::Pictures { pixels, .. } = data.samples() else { panic!("not pictures") };
    pixels
}

/// Labels that go round `classes` classes.
fn labels(count: usize, classes: usize) -> Vec<String> {
    (0..count).map(|sample| (sample % classes).to_string()).collect()
}

/// A table whose rows `row` makes from their class.
pub fn table(
    count: usize,
    classes: usize,
    row: impl Fn(usize, &mut ChaCha8Rng) -> Vec<f32>,
) -> Dataset {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let values: Vec<f32> = (0..count).flat_map(|sample| row(sample % classes, &mut rng)).collect();
    Dataset::from_table(values.len() / count, values, &labels(count, classes)).expect("a table")
}

/// Pictures whose values `value` gives for a class, a column, a row and a channel, with a little noise.
pub fn pictures(
    count: usize,
    classes: usize,
    shape: Shape,
    value: impl Fn([usize; 4]) -> u8,
) -> Dataset {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let noisy = |at: usize| {
        let (sample, pixel) = (at / shape.values(), at % shape.values() / shape.channels);
        let place =
            [sample % classes, pixel % shape.width, pixel / shape.width, at % shape.channels];
        value(place).saturating_add(rng.random_range(0..6))
    };
    let pixels = (0..count * shape.values()).map(noisy).collect();
    Dataset::from_pictures(shape, pixels, &labels(count, classes)).expect("pictures")
}
