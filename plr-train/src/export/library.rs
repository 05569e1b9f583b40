//! Compiles `firmware-example/c` around a model, and makes its header and its code.

use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;

use super::error::Error;
use super::files::{Files, Kind};
use super::linked::Linked;
use super::processor::Processor;
use super::template::Values;
use super::{archive, assembly, input, self_test};
use crate::device::error::Error as DeviceError;
use crate::device::project::{OptLevel, Project};
use crate::model::file::Model;

/// The sizes that only the compiler knows. The library has those that its model needs.
const SIZES: [&str; 9] = [
    "FRAME_BYTES",
    "ROW_BYTES",
    "STREAM_BYTES",
    "DETECTOR_BYTES",
    "LEARNER_BYTES",
    "LEARNER_CLASSES",
    "LEARNER_NORMALS",
    "LEARNER_MIN_SAMPLES",
    "STATE_BYTES",
];

/// A model's library, before it is compiled.
pub(super) struct Library<'a> {
    pub model: &'a Model,
    pub name: &'a str,
    /// An archive is for just one.
    pub processors: Vec<Processor>,
    pub is_archive: bool,
}

impl Library<'_> {
    /// The header and the code, in `folder`. `values` describe the model.
    pub fn files(&self, project: &Project, folder: &str, values: &Values) -> Result<Files, Error> {
        let name = self.name;
        let compiled = self.compile(project)?;
        let builds = compiled.iter().map(|file| Linked::parse(file).map_err(unusable));
        let builds = builds.collect::<Result<Vec<_>, _>>()?;

        let mut values = values.clone();
        for key in SIZES {
            let sizes = builds.iter().filter_map(|linked| linked.word(&format!("PLR_{key}")));
            sizes.max().into_iter().for_each(|size| values.set(key, size));
        }
        self.describe_processors(&mut values);
        self_test::describe(self.model, &mut values);
        values.set("self_test", values.fill(include_str!("templates/self_test.h.in")).trim_end());

        let mut files = Files::default();
        let header = values.fill(include_str!("templates/header.h.in"));
        files.add(format!("{folder}{name}.h"), Kind::Text, header);
        let archive = (format!("lib{name}.a"), Kind::Archive(archive::member_name(name, 0)));
        let source = (format!("{name}.S"), Kind::Text);
        let ((file, kind), code) = if self.is_archive {
            (archive.clone(), archive::write(&builds[0], name).map_err(unusable)?)
        } else {
            let choice = format!("{}_BUILD", name.to_ascii_uppercase());
            values.set("sections", assembly::write(&builds, name, &choice).map_err(unusable)?);
            (source.clone(), values.fill(include_str!("templates/library.S.in")).into())
        };
        files.add(format!("{folder}{file}"), kind, code);
        [archive, source].into_iter().for_each(|(file, kind)| files.supersede(file, kind));
        Ok(files)
    }

    /// One relocatable ELF file for each processor.
    fn compile(&self, project: &Project) -> Result<Vec<Vec<u8>>, Error> {
        project.require_targets(self.processors.iter().map(|processor| processor.target()))?;
        let read = |processor| {
            let path = self.compile_for(project, processor)?;
            Ok(fs::read(&path).map_err(DeviceError::at(&path))?)
        };
        self.processors.par_iter().copied().map(read).collect()
    }

    fn compile_for(&self, project: &Project, processor: Processor) -> Result<PathBuf, DeviceError> {
        let info = *self.model.loaded().info();
        let mut build = (project.build("plr-c", processor.core, OptLevel::Speed))
            .target(processor.target())
            .env("CARGO_ENCODED_RUSTFLAGS", processor.rustflags().join("\x1f"))
            .model("PLR_C_MODEL", self.model.bytes())
            .env("PLR_C_INPUT", input::kind(self.model))
            .env("PLR_C_INPUTS", info.inputs())
            .env("PLR_C_CLASSES", info.classes());
        if let Some(what) = input::learns(self.model) {
            build = build.feature("learn").env("PLR_C_LEARNS", what);
        }
        let [path] = build.binaries(["library"])?;
        Ok(path)
    }

    /// The preprocessor's conditions. A linker would not object to instructions that a core lacks.
    fn describe_processors(&self, values: &mut Values) {
        let upper = self.name.to_ascii_uppercase();
        let choices = self.processors.iter().zip(1..).map(|(processor, number)| {
            let family = if processor.is_arm() { "CORTEX_M" } else { "RISC_V" };
            let has = processor.core.spec().has_instructions;
            let fpu = processor.has_fpu().map_or_else(String::new, |fpu| format!(" && {fpu}"));
            let about = processor.description();
            format!(
                "#elif defined({upper}_{family}) && {has}{fpu}\n\
                 #define {upper}_BUILD {number} /* as for a {about} */"
            )
        });
        values.set("choices", Vec::from_iter(choices).join("\n"));
        if let Some(least) = self.processors.iter().rposition(|processor| processor.is_arm()) {
            values.flag("arm", true);
            values.set("least", least + 1);
            values.set("least_cpu", self.processors[least].core.spec().full_name.to_lowercase());
        }
        if let [only] = self.processors[..] {
            values.set("has_instructions", only.core.spec().has_instructions);
            values.flag("risc_v", !only.is_arm());
            values.flag("fpu", only.has_fpu().is_some());
            values.set("has_fpu", only.has_fpu().unwrap_or_default());
        }
    }
}

fn unusable(cause: impl ToString) -> Error {
    Error::Unusable(cause.to_string())
}
