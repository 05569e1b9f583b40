//! The firmware that classifies the host's samples under QEMU, and measures what that takes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use plr_infer::link::wire::{FORMATS, code};
use plr_infer::{LoadedModel, PixelFormat};

use super::job::{self, Outcome, Settings};
use super::qemu;
use crate::base::cores::{Architecture, Core};
use crate::device::elf::Footprint;
use crate::device::error::Error;
use crate::device::project::{OptLevel, Project};
use crate::device::sample::Sample;

/// The flash that is kept for the harness and plr-infer. The model has the rest.
const CODE_ROOM: usize = 64 * 1024;
/// The same for the firmware that loads its model, which has every front end.
const LOADER_ROOM: usize = 120 * 1024;
/// The RAM that the harness needs for itself, and inference for its own stack.
const STACK_ROOM: usize = 3 * 1024;

/// The call through which an embedded model is given its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entry {
    /// `classify`, for [`Sample::Bytes`].
    Bytes,
    /// `classify_row`, for [`Sample::Values`].
    Values,
    /// `classify_frame` and `start_frame`, for [`Sample::Frame`].
    Frames,
    /// `stream` and its `push`, for the pieces of a stream.
    Stream,
}

/// The firmware for one core, built and ready to run.
///
/// Every classification is one call of the symbol `plr_classify`, or for a frame that goes row by
/// row, calls of `plr_start_frame`, `plr_push_row` and `plr_finish_frame`. For a stream, each push is
/// a call of `plr_classify`.
#[derive(Clone, Debug)]
pub struct Harness {
    core: Core,
    /// `None` if the model is loaded at run time.
    entry: Option<Entry>,
    elf: PathBuf,
    footprint: Footprint,
    model: Vec<u8>,
    model_offset: usize,
    input_offset: usize,
    patience: Duration,
}

impl Harness {
    /// Builds the firmware around `model` with `include_model!`, as a user's would be.
    pub fn embedding(
        project: &Project,
        core: Core,
        level: OptLevel,
        model: &[u8],
        entry: Entry,
    ) -> Result<Self, Error> {
        Self::build(project, core, level, model, Some(entry), None)
    }

    /// The same for frames, with the [`code_bytes`](Self::code_bytes) of a firmware that names only
    /// `format`.
    pub fn embedding_for_frames(
        project: &Project,
        core: Core,
        level: OptLevel,
        model: &[u8],
        format: PixelFormat,
    ) -> Result<Self, Error> {
        Self::build(project, core, level, model, Some(Entry::Frames), Some(format))
    }

    /// Builds the firmware that loads `model` at run time. It takes every kind of sample, and
    /// [`with_model`](Self::with_model) gives it another model without another build.
    pub fn loading(
        project: &Project,
        core: Core,
        level: OptLevel,
        model: &[u8],
    ) -> Result<Self, Error> {
        Self::build(project, core, level, model, None, None)
    }

    fn build(
        project: &Project,
        core: Core,
        level: OptLevel,
        model: &[u8],
        entry: Option<Entry>,
        format: Option<PixelFormat>,
    ) -> Result<Self, Error> {
        let info = *LoadedModel::load(model)?.info();
        require_flash(core, entry, model.len())?;
        let memory = core.memory_map(if entry.is_some() { usize::MAX } else { loader_room(core) });
        let name = entry.map_or("loaded", |entry| match entry {
            Entry::Bytes => "bytes",
            Entry::Values => "values",
            Entry::Frames => "frames",
            Entry::Stream => "stream",
        });
        let mut build = project.build("plr-verify", core, level);
        build = build.env("PLR_VERIFY_ENTRY", name).env("PLR_VERIFY_MEMORY", memory);
        if entry.is_some() {
            build = build.model("PLR_VERIFY_MODEL", model).env("PLR_VERIFY_INPUTS", info.inputs());
            build = build.env("PLR_VERIFY_CLASSES", info.classes());
        }
        let format = format.map_or("any".into(), |format| code(&FORMATS, &format).to_string());
        build = build.env("PLR_VERIFY_FORMAT", format);
        let [elf, footprint] = build.binaries(["harness", "footprint"])?;
        Ok(Self {
            core,
            entry,
            elf,
            footprint: Footprint::of(&footprint)?,
            model: model.to_vec(),
            model_offset: 0,
            input_offset: 0,
            patience: Duration::from_secs(60),
        })
    }

    /// The same firmware with another model, which it loads exactly as given: in the weight order
    /// that it has, and `offset` bytes past a multiple of four.
    ///
    /// # Panics
    /// If the firmware embeds its model.
    #[must_use]
    pub fn with_model(&self, model: &[u8], offset: usize) -> Self {
        assert!(self.entry.is_none(), "an embedded model cannot be replaced");
        Self { model: model.to_vec(), model_offset: offset % 4, ..self.clone() }
    }

    /// Puts bytes and frames `offset` bytes past a multiple of four.
    #[must_use]
    pub fn with_input_offset(&self, offset: usize) -> Self {
        Self { input_offset: offset % 4, ..self.clone() }
    }

    /// Sets how long one answer may take before the firmware counts as hung: at first, a minute.
    #[must_use]
    pub fn with_patience(&self, patience: Duration) -> Self {
        Self { patience, ..self.clone() }
    }

    /// The firmware's ELF file.
    pub fn elf(&self) -> &Path {
        &self.elf
    }

    /// The code and constants that classifying adds to a firmware, without the model. It includes
    /// the compiler's helpers, such as `memcpy`, that a firmware may have already.
    pub fn code_bytes(&self) -> usize {
        self.footprint.code_bytes
    }

    /// Classifies `samples` under QEMU.
    pub fn run(&self, samples: &[Sample<'_>]) -> Result<Vec<Outcome>, Error> {
        let dir = tempfile::tempdir().map_err(Error::at(std::env::temp_dir()))?;
        let mut command = self.command(&self.settings(samples)?, samples, dir.path())?;
        command.args(["-icount", "shift=8,sleep=off"]);
        let mut outcomes = job::decode(&qemu::answers(command, dir.path(), self.patience)?);
        if outcomes.len() != samples.len() {
            let (found, expected) = (outcomes.len(), samples.len());
            return Err(Error::Crashed(format!("it gave {found} answers for {expected} samples")));
        }
        outcomes.iter_mut().for_each(|outcome| outcome.ram_bytes += self.footprint.static_bytes);
        Ok(outcomes)
    }

    /// Writes what a run needs into `dir`, and returns the QEMU command, for those who trace it.
    /// The harness's own counting is off, so that no timer interrupt enters the trace.
    pub fn prepare(&self, samples: &[Sample<'_>], dir: &Path) -> Result<Command, Error> {
        self.command(&Settings { tick_mhz: 0, ..self.settings(samples)? }, samples, dir)
    }

    fn command(
        &self,
        settings: &Settings,
        samples: &[Sample<'_>],
        dir: &Path,
    ) -> Result<Command, Error> {
        let write = |name, bytes: &[u8]| fs::write(dir.join(name), bytes).map_err(Error::at(dir));
        write("job", &settings.encode(samples))?;
        // QEMU gets plain names only, since it splits its options at commas.
        fs::copy(&self.elf, dir.join("harness.elf")).map_err(Error::at(&self.elf))?;
        let mut command = self.core.qemu(Path::new("harness.elf"));
        if self.entry.is_none() {
            write("model", &self.model)?;
            let loader = format!("loader,file=model,force-raw=on,addr={}", settings.model_address);
            command.args(["-device", &loader]);
        }
        command.current_dir(dir);
        Ok(command)
    }

    fn settings(&self, samples: &[Sample<'_>]) -> Result<Settings, Error> {
        let machine = self.core.spec().machine;
        require_flash(self.core, self.entry, self.model.len())?;
        let model = LoadedModel::load(&self.model)?;
        let on_stack = matches!(self.entry, Some(Entry::Bytes | Entry::Values));
        let has_floats =
            samples.iter().any(|sample| matches!(sample, Sample::Values(_) | Sample::Stream(_)));
        let settings = Settings {
            tick_mhz: machine.tick_mhz,
            model_address: machine.flash.start + loader_room(self.core) + self.model_offset,
            model_bytes: if self.entry.is_none() { self.model.len() } else { 0 },
            input_offset: if has_floats { 0 } else { self.input_offset },
            workspace_words: if on_stack { 0 } else { model.workspace_words() },
            painted_bytes: 4096 + if on_stack { 16 * model.workspace_words() } else { 0 },
            largest_whole_frame: self.core.largest_whole_picture(),
        };
        let words = match on_stack {
            true => model.info().input().sample_words() + 2 * model.info().classes(),
            false => model.workspace_words(),
        };
        let needed = settings.input_bytes(samples) + 4 * words;
        Error::unless_it_fits(self.core.name(), "RAM", needed, machine.ram.bytes - STACK_ROOM)?;
        Ok(settings)
    }
}

/// RISC-V runs the portable loops, which the compiler unrolls.
fn loader_room(core: Core) -> usize {
    match core.spec().architecture {
        Architecture::Arm => LOADER_ROOM,
        Architecture::RiscV => 4 * LOADER_ROOM,
    }
}

fn require_flash(core: Core, entry: Option<Entry>, needed: usize) -> Result<(), Error> {
    let code = if entry.is_some() { CODE_ROOM } else { loader_room(core) };
    // A model that is loaded at run time may lie up to three bytes further on.
    Error::unless_it_fits(core.name(), "flash", needed, core.spec().machine.flash.bytes - code - 4)
}
