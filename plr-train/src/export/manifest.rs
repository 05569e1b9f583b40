//! The checksums of what exports have written into a folder, which tell the user's edits.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

pub(super) const NAME: &str = ".plr-export";

#[derive(Default)]
pub(super) struct Manifest(BTreeMap<String, u32>);

impl Manifest {
    pub fn parse(text: &[u8]) -> Self {
        let entry = |line: &str| {
            let (sum, path) = line.split_once(' ')?;
            Some((path.to_owned(), u32::from_str_radix(sum, 16).ok()?))
        };
        Self(String::from_utf8_lossy(text).lines().filter_map(entry).collect())
    }

    /// Whether these are the bytes that were last written to `path`, if any were.
    pub fn records(&self, path: &Path, bytes: &[u8]) -> Option<bool> {
        self.0.get(&key(path)).map(|&sum| sum == checksum(bytes))
    }

    pub fn record(&mut self, path: &Path, bytes: &[u8]) {
        self.0.insert(key(path), checksum(bytes));
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(path, sum)| writeln!(f, "{sum:08x} {path}"))
    }
}

fn key(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

/// It leaves out the carriage returns that git adds on Windows, which are no edit.
fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    bytes.split(|&byte| byte == b'\r').for_each(|part| crc.update(part));
    crc.sum()
}
