//! Writes the tests' example files and models into `corpus/`, for the fuzzers to start from.

use std::fs;

// Links the hooks that the instrumented code calls.
use libfuzzer_sys as _;
use plr_infer::format::Fields;

#[path = "../../../../plr-train/tests/data/files.rs"]
mod files;
#[allow(dead_code, reason = "the reference scores are not needed here")]
#[path = "../../../src/random_model.rs"]
mod random_model;

use random_model::{RandomModel, edges, pixels, sensor};

fn models() -> Vec<(&'static str, Vec<u8>)> {
    let inputs = [pixels(4, 4, 1), pixels(4, 4, 3), edges(8, 8, 2, 4), sensor(16)];
    let model = |mut fields: Fields<'static>, bits| {
        (fields.hidden, fields.classes, fields.bits) = (4, 3, bits);
        ("model", RandomModel::new(fields, 1).file())
    };
    inputs.into_iter().flat_map(|input| [8, 4, 2].map(|bits| model(input, bits))).collect()
}

fn main() -> std::io::Result<()> {
    for (number, (target, bytes)) in files::examples().into_iter().chain(models()).enumerate() {
        fs::create_dir_all(format!("corpus/{target}"))?;
        fs::write(format!("corpus/{target}/seed-{number}"), bytes)?;
    }
    Ok(())
}
