//! Training on a sensor's recordings, all of which are made up here.

mod guide;
mod training;

use std::f32::consts::TAU;

use plr_train::data::Dataset;
use plr_train::unstable::Cut;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RATE: f32 = 50.0;
const GESTURES: [&str; 3] = ["circle", "shake", "wave"];

/// An accelerometer in somebody's hand, in g.
struct Hand(ChaCha8Rng);

impl Hand {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// So many readings of a gesture, or of rest for any other name, at a pace and a force of
    /// their own.
    fn perform(&mut self, name: &str, readings: usize) -> Vec<f32> {
        let force = self.0.random_range(0.8..1.2);
        let pace = self.0.random_range(0.9..1.1);
        let mut values = Vec::new();
        for at in 0..readings {
            let angle = |hertz: f32| TAU * hertz * pace * at as f32 / RATE;
            let motion = match name {
                "circle" => [angle(2.0).sin(), angle(2.0).cos(), 0.0],
                "shake" => [0.0, 0.3 * angle(6.0).sin(), angle(6.0).sin()],
                "wave" => [angle(2.0).sin(), -0.5 * angle(2.0).sin(), 0.0],
                _ => [0.0; 3],
            };
            for (motion, gravity) in motion.into_iter().zip([0.0, 0.0, 1.0]) {
                values.push(gravity + force * motion + self.0.random_range(-0.02..0.02));
            }
        }
        values
    }
}

fn cut() -> Cut {
    Cut::new(3, Some(RATE), 48, 12)
}

/// `takes` recordings of each of these classes, with `change` applied to every value.
fn recordings(classes: &[&str], takes: usize, seed: u64, change: fn(f32) -> f32) -> Dataset {
    let mut hand = Hand::new(seed);
    let labels = classes.repeat(takes);
    let take = |label: &&str| hand.perform(label, 108).into_iter().map(change).collect();
    Dataset::from_signals(cut(), labels.iter().map(take).collect(), &labels).unwrap()
}

fn gestures(takes: usize, seed: u64) -> Dataset {
    recordings(&GESTURES, takes, seed, |value| value)
}
