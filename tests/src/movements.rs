//! Made-up recordings of a three-axis accelerometer, in g at 25 Hz. The example model
//! `gestures.plr` was trained on such recordings of `circle`, `idle` and `shake`.

use std::fs;
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// `readings` of `circle`, `shake`, `slam`, which is far stronger than the others, or `idle`.
pub fn movement(name: &str, readings: usize, seed: u64) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let strength = rng.random_range(0.7..1.3);
    let tempo = rng.random_range(0.85..1.15);
    let start = rng.random_range(0.0..100.0);
    let reading = |at: usize| {
        let time = start + tempo * at as f32;
        let [x, y, z] = match name {
            "circle" => [0.5 * (0.4 * time).cos(), 0.5 * (0.4 * time).sin(), 0.0],
            "shake" => [0.0, (1.6 * time).sin(), 0.3 * (1.6 * time).sin()],
            "slam" => [0.0, 0.0, 3.0 * (0.8 * time).sin()],
            _ => [0.0; 3],
        };
        [x * strength, y * strength, z * strength + 1.0].map(|g| g + rng.random_range(-0.03..0.03))
    };
    (0..readings).flat_map(reading).collect()
}

/// The text of a recording's file.
pub fn csv(values: &[f32]) -> String {
    let rows = values.as_chunks().0.iter().map(|[x, y, z]| format!("{x:.3},{y:.3},{z:.3}\n"));
    format!("x,y,z\n{}", rows.collect::<String>())
}

/// Writes a folder for each name, with `each` recordings of 64 readings.
pub fn write(folder: &Path, names: &[&str], each: u64) {
    for (class, name) in (0..).zip(names) {
        fs::create_dir_all(folder.join(name)).expect("a writable folder");
        for take in 0..each {
            let text = csv(&movement(name, 64, 1000 * class + take));
            fs::write(folder.join(format!("{name}/{take}.csv")), text).expect("a writable folder");
        }
    }
}
