//! Reads the data that a command is given, and prints the notes on it.

use std::path::PathBuf;

use crate::cli::flags::data::DataFlags;
use crate::cli::output::Outputs;
use crate::cli::print::messages::{tell, tell_all};
use crate::data;
use crate::data::rules::options::Labels;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::model::anomalies::all_normal;
use crate::model::file::Model;

/// Reads data as a model or its training set needs it. Of data in two parts, it gives the test part.
pub fn read_like(
    paths: &[PathBuf],
    flags: &DataFlags,
    expected: &Expected,
    labels: Labels,
) -> anyhow::Result<Dataset> {
    read_sparing(&Outputs::default(), paths, flags, expected, labels)
}

/// Reads data to measure `model` on. For a model of normal data, every sample counts as normal.
pub fn read_labelled(
    outputs: &Outputs<'_>,
    paths: &[PathBuf],
    flags: &DataFlags,
    model: &Model,
) -> anyhow::Result<Dataset> {
    let read = |labels| read_sparing(outputs, paths, flags, &model.expected(), labels);
    if model.finds_anomalies() {
        Ok(all_normal(&read(Labels::Ignored)?))
    } else {
        read(Labels::Required)
    }
}

/// Like [`read_like`], and fails if one of `outputs` would replace a file that was read.
pub fn read_sparing(
    outputs: &Outputs<'_>,
    paths: &[PathBuf],
    flags: &DataFlags,
    expected: &Expected,
    labels: Labels,
) -> anyhow::Result<Dataset> {
    let loaded = data::read_like(paths, &flags.options(), expected, labels)?;
    outputs.spare(&loaded.files)?;
    tell_all("note", &loaded.notes);
    if loaded.test.is_some() {
        tell("note: the data has a training part and a test part; using the test part");
    }
    Ok(loaded.test.unwrap_or(loaded.data))
}
