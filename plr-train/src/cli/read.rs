//! Reads the data that a command is given, and prints the notes on it.

use std::path::PathBuf;

use plr_train::data::{self, Dataset, Expected, Labels};

use crate::cli::flags::data::DataFlags;
use crate::cli::print::messages::{tell, tell_all};

/// Reads data as a model or its training set needs it. Of data in two parts, it gives the test part.
pub fn read_like(
    paths: &[PathBuf],
    flags: &DataFlags,
    expected: &Expected,
    labels: Labels,
) -> anyhow::Result<Dataset> {
    let loaded = data::read_like(paths, &flags.options(), expected, labels)?;
    tell_all("note", &loaded.notes);
    if loaded.test.is_some() {
        tell("note: the data has a training part and a test part; using the test part");
    }
    Ok(loaded.test.unwrap_or(loaded.data))
}
