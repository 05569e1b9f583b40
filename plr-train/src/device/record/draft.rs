//! The file of a recording. It is brought up to date as lines arrive, so that even a killed
//! program leaves what it has heard.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::pace::Pace;
use super::table::Table;
use crate::base::output::write_atomically;
use crate::base::text::quoted;
use crate::data::set::limits;
use crate::device::error::Error;

const CLOCK: &str = "time_ms";

pub(super) struct Draft {
    folder: PathBuf,
    label: String,
    /// The file, once there is something in it.
    path: Option<PathBuf>,
}

impl Draft {
    /// Checks that a recording can be saved in the subfolder `label` of `folder`.
    pub fn new(folder: &Path, label: &str) -> Result<Self, Error> {
        let is_odd = |c: char| c.is_control() || "/\\:*?\"<>|".contains(c);
        let is_plain = !label.is_empty()
            && label.len() < limits::LABEL_BYTES - 16
            && label.trim_matches([' ', '.']) == label
            && !label.contains(is_odd);
        if !is_plain {
            return Err(Error::Recording(format!(
                "the label {} cannot be the name of a folder; use letters, digits, - and _",
                quoted(label)
            )));
        }
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        tempfile::tempfile_in(folder).map_err(Error::at(folder))?;
        Ok(Self { folder: folder.join(label), label: label.to_owned(), path: None })
    }

    pub fn save(&mut self, table: &Table, pace: &Pace) -> Result<PathBuf, Error> {
        let path = self.path.take().map_or_else(|| self.claim(), Ok)?;
        let written = write_atomically(&path, csv(table, pace).as_bytes());
        written.map_err(|error| Error::Recording(error.to_string()))?;
        Ok(self.path.insert(path).clone())
    }

    /// Creates the first of `wave.1.csv`, `wave.2.csv` and so on that does not exist.
    fn claim(&self) -> Result<PathBuf, Error> {
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        let mut number = 1;
        loop {
            let path = self.folder.join(format!("{}.{number}.csv", self.label));
            match File::create_new(&path) {
                Ok(_) => return Ok(path),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(cause) => return Err(Error::at(path)(cause)),
            }
        }
    }
}

/// Every column that the board printed, after a clock of ours. The board's own gives way to that.
fn csv(table: &Table, pace: &Pace) -> String {
    let skipped = usize::from(pace.first_column == Some("board_time"));
    let width = table.rows.first().map_or(0, |row| row.values.len());
    let mut seen = HashSet::from([CLOCK.to_owned()]);
    let name = |column: usize| {
        let own = pace.first_column.filter(|_| column == 0).map(String::from);
        let name = table.names.get(column).cloned().or(own);
        let name = name.filter(|name| seen.insert(name.to_lowercase()));
        name.unwrap_or_else(|| {
            format!("channel{}", column + 1 - usize::from(pace.first_column.is_some()))
        })
    };
    let clock = pace.rate.map(|_| CLOCK.to_owned());
    let mut text =
        clock.into_iter().chain((skipped..width).map(name)).collect::<Vec<_>>().join(",");
    for (at, row) in table.rows.iter().enumerate() {
        let time = pace.times.get(at).map(|seconds| (seconds * 1e6).round() / 1e3);
        for (column, value) in time.iter().chain(&row.values[skipped..]).enumerate() {
            write!(text, "{}{value}", if column == 0 { '\n' } else { ',' })
                .expect("a string grows");
        }
    }
    text + "\n"
}
