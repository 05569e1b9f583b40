//! Writes the tests' example files into `corpus/`, for the fuzzers to start from.

use std::fs;

#[path = "../../../../plr-train/tests/data/files.rs"]
mod files;

// Links the hooks that the instrumented code calls.
use libfuzzer_sys as _;

fn main() -> std::io::Result<()> {
    for (number, (target, bytes)) in files::examples().into_iter().enumerate() {
        fs::create_dir_all(format!("corpus/{target}"))?;
        fs::write(format!("corpus/{target}/seed-{number}"), bytes)?;
    }
    Ok(())
}
