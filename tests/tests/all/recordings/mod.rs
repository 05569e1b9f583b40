//! Recordings and sounds as data, their events, and `record`. The tests make their own.

mod accelerometer;
pub mod events;
mod exports;
mod record;
mod signals;
pub mod sounds;

use std::f32::consts::TAU;
use std::fs;
use std::path::PathBuf;

use plr_train::data::{Dataset, Length, Loaded, ReadOptions, read};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

/// A folder that lives as long as a test.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn read(&self, name: &str, options: &ReadOptions) -> Result<Loaded, String> {
        read(&[self.path(name)], options).map_err(|error| error.to_string())
    }
}

fn windows(window: usize, step: usize) -> ReadOptions {
    ReadOptions::default().window(Length::Readings(window)).step(Length::Readings(step))
}

#[track_caller]
fn assert_mentions(texts: &[String], words: &str) {
    assert!(texts.iter().any(|text| text.contains(words)), "{texts:?} lack {words:?}");
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, words: &str) {
    assert_mentions(&[result.map(drop).expect_err(words)], words);
}

/// The seconds at which the windows of a set end.
fn ends(data: &Dataset) -> Vec<f64> {
    (0..data.len()).map(|index| data.samples().end_of(index).unwrap().1).collect()
}

/// Three axes at 50 Hz, in g. Every third second from the second on holds the next of the
/// `gestures`: `shake` is fast along x, `wave` slow along y, and anything else is rest.
fn performance(gestures: &[&str], seed: u64) -> Vec<[f32; 3]> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut readings = Vec::new();
    for &gesture in gestures {
        let strength = rng.random_range(0.8..1.2);
        for at in 0..150 {
            let mut reading = [0.0, 0.0, 1.0].map(|g: f32| g + rng.random_range(-0.01..0.01));
            let swing = |hertz: f32| strength * (TAU * hertz * at as f32 / 50.0).sin();
            match gesture {
                "shake" if (55..95).contains(&at) => reading[0] += swing(7.0),
                "wave" if (55..95).contains(&at) => reading[1] += swing(2.5),
                _ => {}
            }
            readings.push(reading);
        }
    }
    readings
}

fn csv(readings: &[[f32; 3]]) -> String {
    let row = |(at, [x, y, z]): (usize, &[f32; 3])| format!("{},{x:.3},{y:.3},{z:.3}\n", 20 * at);
    format!("time_ms,x,y,z\n{}", readings.iter().enumerate().map(row).collect::<String>())
}

/// Writes five recordings each of `idle`, `shake` and `wave` into the folder `gestures`.
fn write_gestures(scratch: &Scratch) -> PathBuf {
    for (class, label) in ["idle", "shake", "wave"].into_iter().enumerate() {
        for take in 0..5 {
            let readings = performance(&[label; 4], 10 * class as u64 + take);
            scratch.write(&format!("gestures/{label}/{take}.csv"), csv(&readings));
        }
    }
    scratch.path("gestures")
}
