//! Tables with and without ties between their rows, and a folder to run commands in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use plr_tests::command::{json, plr_train};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::TempDir;

pub type Row = (Vec<f32>, String);

pub const CLASSES: [&str; 3] = ["idle", "run", "walk"];

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// Values that are about normal, with a deviation of 1.
pub fn normal(count: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    (0..count).map(|_| (0..3).map(|_| rng.random_range(-1.0..1.0)).sum()).collect()
}

/// `centre` with noise of this deviation.
pub fn near(centre: &[f32], deviation: f32, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let noise = normal(centre.len(), rng);
    centre.iter().zip(noise).map(|(value, noise)| value + deviation * noise).collect()
}

/// A random walk whose label changes every `length` rows, and so means nothing.
pub fn walk(runs: usize, length: usize, seed: u64) -> Vec<Row> {
    let mut rng = rng(seed);
    let mut place = vec![0.0; 6];
    let step = |at: usize| {
        place = near(&place, 1.0, &mut rng);
        (place.clone(), CLASSES[at / length % 3].into())
    };
    (0..runs * length).map(step).collect()
}

/// Independent rows of one class, around `mean` in each of six columns.
pub fn cloud(label: &str, count: usize, mean: f32, rng: &mut ChaCha8Rng) -> Vec<Row> {
    (0..count).map(|_| (near(&[mean; 6], 1.0, rng), label.into())).collect()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a table with a header. Its last column is `label`.
    pub fn write(&self, name: &str, rows: &[Row]) {
        self.write_with("label", name, rows);
    }

    /// Like [`write`](Self::write), where each row's text fills the columns `last`.
    pub fn write_with(&self, last: &str, name: &str, rows: &[Row]) {
        let mut text: String = (0..rows[0].0.len()).map(|column| format!("v{column},")).collect();
        text += last;
        for (values, label) in rows {
            text.push('\n');
            text.extend(values.iter().map(|value| format!("{value:.4},")));
            text += label;
        }
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text + "\n").unwrap();
    }

    /// The command with these words, in this folder.
    pub fn run(&self, words: &str) -> Command {
        let mut words = words.split(' ');
        let mut command = plr_train(words.next().unwrap());
        command.current_dir(&self.0).args(words);
        command
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        json(&mut self.run(words))
    }

    /// Trains a small model briefly, as `model.plr`.
    #[track_caller]
    pub fn train(&self, words: &str) -> Value {
        self.json(&format!("train {words} --hidden 24 --iterations 6 --threads 1"))
    }
}

#[track_caller]
pub fn number(facts: &Value, key: &str) -> f64 {
    facts[key].as_f64().unwrap_or_else(|| panic!("no {key} in {facts}"))
}

pub fn warns(facts: &Value, words: &str) -> bool {
    facts["warnings"].as_array().unwrap().iter().any(|text| text.as_str().unwrap().contains(words))
}
