//! Checks the files that a command is to write.

use std::path::{Path, PathBuf};

/// Fails before any work if `output` cannot be written, or is one of the `inputs`.
pub fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let is_input = inputs.into_iter().any(|input| place(input) == place(output));
    anyhow::ensure!(
        !is_input,
        "writing {} would replace another file of this command; choose another name",
        output.display()
    );
    Ok(plr_train::check_writable(output)?)
}
