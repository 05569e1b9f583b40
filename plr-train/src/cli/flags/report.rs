//! `--report`, of `train` and `eval`.

use std::path::{Path, PathBuf};

use crate::base::error::Error;
use crate::base::output::FileKind;
use crate::report::Report;

#[derive(clap::Args)]
pub struct ReportFlag {
    /// Writes one self-contained page: accuracy, confusion, the worst mistakes and the footprint
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl ReportFlag {
    pub fn output(&self) -> Option<(FileKind, &PathBuf)> {
        Some(FileKind::Report).zip(self.report.as_ref())
    }

    /// Writes the page about the file `model`, if one was asked for.
    pub fn write<'a>(
        &self,
        model: &Path,
        report: impl FnOnce() -> Result<Report<'a>, Error>,
    ) -> Result<(), Error> {
        let Some(path) = &self.report else {
            return Ok(());
        };
        report()?.titled(&model.file_name().unwrap_or_default().to_string_lossy()).save(path)
    }
}
