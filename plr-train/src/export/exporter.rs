//! The settings of an export, and the files of each form.

use super::error::Error;
use super::files::{Files, Kind};
use super::library::Library;
use super::processor::{FloatAbi, Processor};
use super::{input, name, rust};
use crate::base::cores::Core;
use crate::device::project::Project;
use crate::model::file::Model;

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Form {
    /// A library for Make, CMake, Zephyr, ESP-IDF and PlatformIO, with an example
    C,
    /// An Arduino library, with a sketch
    Arduino,
    /// A firmware project that `cargo run` runs under QEMU
    Rust,
}

/// A file beside the library: its path, its kind and its template.
type Companion = (&'static str, Kind, &'static str);

const FOR_C: &[Companion] = &[
    ("CMakeLists.txt", Kind::Text, include_str!("templates/CMakeLists.txt.in")),
    ("zephyr/module.yml", Kind::Text, include_str!("templates/module.yml.in")),
    ("library.json", Kind::Text, include_str!("templates/library.json.in")),
    ("example.c", Kind::Starter, include_str!("templates/example.c.in")),
];

/// By revision 2.2 of Arduino's library specification.
const FOR_ARDUINO: &[Companion] = &[
    ("library.properties", Kind::Text, include_str!("templates/library.properties.in")),
    ("examples/Classify/Classify.ino", Kind::Starter, include_str!("templates/sketch.ino.in")),
];

/// An export of one model.
#[derive(Clone, Debug)]
pub struct Exporter<'a> {
    pub model: &'a Model,
    /// What starts the names of the files, functions and macros.
    pub name: &'a str,
    pub form: Form,
    /// The one core to serve, or `None` for all.
    pub core: Option<Core>,
    pub floats: Option<FloatAbi>,
    /// Forbids unaligned loads, for samples in memory where those fault. It costs some speed.
    pub strict_align: bool,
}

impl Exporter<'_> {
    /// Makes the files. For C and Arduino it compiles plr-infer, so each core's Rust target must be
    /// installed.
    pub fn build(&self, project: &Project) -> Result<Files, Error> {
        let Self { model, name, form, core, .. } = *self;
        name::check(name)?;
        let processors = self.processors()?;
        let is_archive = form == Form::C && core.is_some();
        let mut values = input::describe(model, name);
        values.flag(if is_archive { "archive" } else { "source" }, true);
        values.flag(if core.is_some() { "one_core" } else { "every_core" }, true);
        let one = core.map(|_| format!("a {}", processors[0].description()));
        values.set("processor", one.as_deref().unwrap_or("any Cortex-M, and RISC-V rv32imc"));

        let (folder, companions) = match form {
            Form::C => ("", FOR_C),
            Form::Arduino => ("src/", FOR_ARDUINO),
            Form::Rust => return Ok(rust::files(project, model, processors[0], values)?),
        };
        let library = Library { model, name, processors, is_archive };
        let mut files = library.files(project, folder, &values)?;
        for (path, kind, template) in companions {
            files.add(path, kind.clone(), values.fill(template));
        }
        Ok(files)
    }

    fn processors(&self) -> Result<Vec<Processor>, Error> {
        match self.core {
            Some(core) => Ok(vec![Processor::new(core, self.floats, self.strict_align)?]),
            None if self.form == Form::Rust => Err(Error::NoCore),
            None if self.floats.is_some() => Err(Error::FloatsWithoutCore),
            None => Processor::for_every_core(input::uses_floats(self.model), self.strict_align),
        }
    }
}
