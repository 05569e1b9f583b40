//! Compiles `firmware-example/c` around a model, and makes its archive and its header.

use std::fs;

use super::archive::{self, linked::Linked};
use super::error::Error;
use super::input;
use super::processor::Processor;
use super::template::Values;
use crate::device::error::Error as DeviceError;
use crate::device::project::{OptLevel, Project};
use crate::model::file::Model;

/// The sizes that only the compiler knows. The library has those that its model needs.
const SIZES: [&str; 6] = [
    "FRAME_BYTES",
    "STREAM_BYTES",
    "DETECTOR_BYTES",
    "LEARNER_BYTES",
    "LEARNER_CLASSES",
    "STATE_BYTES",
];

pub(super) struct Library {
    pub header: String,
    pub archive: Vec<u8>,
}

impl Library {
    /// `values` describe the model.
    pub fn build(
        project: &Project,
        model: &Model,
        processor: Processor,
        name: &str,
        values: &Values,
    ) -> Result<Self, Error> {
        let info = *model.loaded().info();
        let mut build = (project.build("plr-c", processor.core, OptLevel::Speed))
            .target(processor.target())
            .env("CARGO_ENCODED_RUSTFLAGS", processor.rustflags().join("\x1f"))
            .model("PLR_C_MODEL", model.bytes())
            .env("PLR_C_INPUT", input::kind(model))
            .env("PLR_C_INPUTS", info.inputs())
            .env("PLR_C_CLASSES", info.classes());
        if input::learns(model) {
            build = build.feature("learn");
        }
        let [path] = build.binaries(["library"])?;
        let file = fs::read(&path).map_err(DeviceError::at(&path))?;
        let linked = Linked::parse(&file).map_err(unusable)?;

        let mut values = values.clone();
        for key in SIZES {
            if let Some(size) = linked.word(&format!("PLR_{key}")) {
                values.set(key, size);
            }
        }
        values.set("lacks_instructions", processor.lacks_instructions());
        values.set("has_other_floats", processor.has_other_floats());
        Ok(Self {
            header: values.fill(include_str!("templates/header.h.in")),
            archive: archive::write(&linked, name).map_err(unusable)?,
        })
    }
}

fn unusable(cause: impl ToString) -> Error {
    Error::Unusable(cause.to_string())
}
