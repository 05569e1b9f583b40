//! `--test-unknown`, of `train` and `eval`.

use std::path::PathBuf;

use crate::cli::flags::data::DataFlags;
use crate::cli::output::Outputs;
use crate::cli::read::read_sparing;
use crate::data::set::dataset::Dataset;
use crate::data::{Expected, Labels};

#[derive(clap::Args)]
pub struct StrangersFlag {
    /// Inputs of no trained class, or faults, to measure novelty on. They need no labels, and are never
    /// trained on. May be repeated
    #[arg(long, value_name = "DATA")]
    pub test_unknown: Vec<PathBuf>,
}

impl StrangersFlag {
    /// The samples, if any were named.
    pub fn read(
        &self,
        outputs: &Outputs<'_>,
        reading: &DataFlags,
        expected: &Expected,
    ) -> anyhow::Result<Option<Dataset>> {
        let (paths, flags) = (&self.test_unknown, reading.without_labels());
        let read = || read_sparing(outputs, paths, &flags, expected, Labels::Ignored);
        (!paths.is_empty()).then(read).transpose()
    }
}
