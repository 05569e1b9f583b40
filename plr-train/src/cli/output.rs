//! Checks the files that a command is to write.

use std::path::{Path, PathBuf};

use crate::base::output::{FileKind, check_writable};
use crate::base::text::printable;

/// Fails before any work if `output` cannot be written, or is one of the `inputs`.
pub fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let target = place(output);
    anyhow::ensure!(
        !inputs.into_iter().any(|input| place(input) == target),
        "writing {} would replace another file of this command; choose another name",
        printable(&output.to_string_lossy())
    );
    Ok(check_writable(output)?)
}

/// The files that a command is to write, none of which may replace another, or one that it reads.
#[derive(Default)]
pub struct Outputs<'a>(Vec<&'a PathBuf>);

impl<'a> Outputs<'a> {
    /// Checks `outputs` against each other, against what they would replace, and against
    /// the `inputs` that the command line names.
    pub fn new<'i>(
        outputs: impl IntoIterator<Item = (FileKind, &'a PathBuf)>,
        inputs: impl IntoIterator<Item = &'i PathBuf>,
    ) -> anyhow::Result<Self> {
        let (kinds, outputs): (Vec<_>, Vec<_>) = outputs.into_iter().unzip();
        let inputs: Vec<&PathBuf> = inputs.into_iter().collect();
        for (number, output) in outputs.iter().enumerate() {
            check_output(output, inputs.iter().chain(&outputs[..number]).copied())?;
            kinds[number].check(output)?;
        }
        Ok(Self(outputs))
    }

    /// Checks them against the files that a reader found for itself, in folders or beside others.
    pub fn spare(&self, files: &[PathBuf]) -> anyhow::Result<()> {
        let mut existing = self.0.iter().filter(|output| output.exists());
        existing.try_for_each(|output| check_output(output, files))
    }
}
