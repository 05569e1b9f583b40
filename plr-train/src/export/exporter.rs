//! The settings of an export.

use super::error::Error;
use super::files::Files;
use super::library::Library;
use super::processor::{FloatAbi, Processor};
use super::{arduino, c, input, name, rust};
use crate::base::cores::Core;
use crate::device::project::Project;
use crate::model::file::Model;

/// What an export writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
#[non_exhaustive]
pub enum Form {
    /// A header, an archive, a CMake and Zephyr module, and an example
    #[default]
    C,
    /// A precompiled Arduino library, with a sketch
    Arduino,
    /// A firmware project that `cargo run` runs under QEMU
    Rust,
}

/// An export of one model for one core.
#[derive(Clone, Debug)]
#[must_use]
pub struct Exporter<'a> {
    model: &'a Model,
    core: Core,
    form: Form,
    name: String,
    floats: Option<FloatAbi>,
    strict_align: bool,
}

impl<'a> Exporter<'a> {
    /// A C library named `model`, with hard floats if the core has them.
    pub fn new(model: &'a Model, core: Core) -> Self {
        Self { model, core, form: Form::C, name: "model".into(), floats: None, strict_align: false }
    }

    /// Sets what is written.
    pub fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Sets what starts the names of the files, functions and macros.
    pub fn name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Sets how the firmware treats floats.
    pub fn float_abi(self, floats: FloatAbi) -> Self {
        Self { floats: Some(floats), ..self }
    }

    /// Forbids unaligned loads, for samples in memory where those fault. It costs some speed.
    pub fn strict_align(self, strict_align: bool) -> Self {
        Self { strict_align, ..self }
    }

    /// Makes the files. For C and Arduino it compiles plr-infer, so the core's Rust target must be
    /// installed.
    pub fn build(&self, project: &Project) -> Result<Files, Error> {
        let Self { model, core, ref name, .. } = *self;
        name::check(name)?;
        let processor = Processor::new(core, self.floats, self.strict_align)?;
        let mut values = input::describe(model, name);
        values.set("processor", processor.description());
        let library = || Library::build(project, model, processor, name, &values);
        Ok(match self.form {
            Form::C => c::files(library()?, name, &values),
            Form::Arduino => arduino::files(library()?, core, name, &values),
            Form::Rust => rust::files(project, model, processor, values)?,
        })
    }
}
