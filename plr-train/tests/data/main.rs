//! The readers, on files that the tests write.

mod arrays;
mod as_recorded;
mod captures;
mod columns;
mod damage;
mod files;
mod folders;
mod later_files;
mod outside_labels;
mod pictures;
mod sensors;
mod sets;
mod tables;
mod views;

use std::fs;
use std::path::PathBuf;

use plr_train::data::{Dataset, Loaded, ReadOptions, read};
use plr_train::unstable::read_any;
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

    /// Writes a file, and returns its path as the list that `read` takes.
    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> [PathBuf; 1] {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        [path]
    }

    fn read(&self, name: &str, options: &ReadOptions) -> Result<Loaded, String> {
        read(&[self.path(name)], options).map_err(|error| error.to_string())
    }
}

fn plain() -> ReadOptions {
    ReadOptions::default()
}

/// 60 lines.
fn table(row: impl Fn(usize) -> String) -> String {
    (0..60).map(|index| row(index) + "\n").collect()
}

/// A reading between -2 and 2, which prints exactly.
fn noise(row: usize, column: usize) -> f32 {
    let mixed = (row as u32 + 1000 * column as u32).wrapping_mul(0x9e37_79b9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 27) as f32 / 8.0 - 1.9375
}

/// The samples, label first, with a space between them.
fn rows(data: &Dataset) -> String {
    let mut text = Vec::new();
    data.write_csv(&mut text).unwrap();
    String::from_utf8(text).unwrap().trim_end().replace('\n', " ")
}

/// The [`rows`] of a file with or without labels, or the message with which it is refused.
fn outcome(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<String, String> {
    let scratch = Scratch::new();
    let loaded = read_any(&scratch.write("file", bytes), options);
    loaded.map(|loaded| rows(&loaded.data)).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, cause: &str) {
    let message = result.expect_err(cause);
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

#[track_caller]
fn assert_mentions(notes: &[String], text: &str) {
    assert!(notes.iter().any(|note| note.contains(text)), "{notes:?} lack {text:?}");
}
