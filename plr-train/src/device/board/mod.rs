//! The boards that the example firmware supports, and the images that are flashed to them.

mod probe;
mod uf2;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plr_infer::LoadedModel;

use super::{Core, Error, OptLevel, Project, elf};

pub use probe::ProbeRs;

/// The flash that is kept for the application and plr-infer. The model has the rest.
const CODE_ROOM: usize = 96 * 1024;

/// A development board.
///
/// ```
/// assert_eq!(plr_train::device::Board::Pico.chip(), "RP2040");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
#[non_exhaustive]
pub enum Board {
    /// BBC micro:bit v1
    MicrobitV1,
    /// BBC micro:bit v2
    MicrobitV2,
    /// ST Nucleo-F411RE
    #[value(name = "nucleo-f411re")]
    NucleoF411re,
    /// Raspberry Pi Pico
    Pico,
}

struct Facts {
    name: &'static str,
    chip: &'static str,
    core: Core,
    flash_kb: usize,
    /// `MEMORY_WORDS` in the board's file.
    workspace_kb: usize,
}

impl Board {
    /// Every board.
    pub const ALL: &[Self] = &[Self::MicrobitV1, Self::MicrobitV2, Self::NucleoF411re, Self::Pico];

    const fn facts(self) -> Facts {
        let (name, chip, core, flash_kb, workspace_kb) = match self {
            Self::MicrobitV1 => ("microbit-v1", "nRF51822_xxAA", Core::M0, 256, 8),
            Self::MicrobitV2 => ("microbit-v2", "nRF52833_xxAA", Core::M4, 512, 96),
            Self::NucleoF411re => ("nucleo-f411re", "STM32F411RE", Core::M4, 512, 96),
            Self::Pico => ("pico", "RP2040", Core::M0, 2048, 192),
        };
        Facts { name, chip, core, flash_kb, workspace_kb }
    }

    /// The name that the command line and the firmware's cargo feature use.
    pub const fn name(self) -> &'static str {
        self.facts().name
    }

    /// The name that probe-rs gives the board's chip.
    pub const fn chip(self) -> &'static str {
        self.facts().chip
    }

    /// The chip's core.
    pub const fn core(self) -> Core {
        self.facts().core
    }

    /// Refuses a model that the board's firmware cannot hold or run.
    pub fn check(self, model: &[u8]) -> Result<(), Error> {
        let Facts { name, flash_kb, workspace_kb, .. } = self.facts();
        let workspace = 4 * LoadedModel::load(model)?.workspace_words();
        Error::unless_it_fits(name, "flash", model.len(), flash_kb * 1024 - CODE_ROOM)?;
        Error::unless_it_fits(name, "RAM", workspace, workspace_kb * 1024)
    }

    /// Builds the example firmware around `model`. The image has a new stamp, so a board that is
    /// flashed with it forgets the models that were pushed to it.
    pub fn build(self, project: &Project, model: &[u8]) -> Result<Image, Error> {
        self.check(model)?;
        let stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u32;
        let build = project.build("firmware-example", self.core(), OptLevel::Speed);
        let build = build.feature(self.name()).model("PLR_MODEL", model).env("PLR_STAMP", stamp);
        let [elf] = build.binaries(["firmware-example"])?;
        let (start, bytes) = elf::flash_contents(&elf)?;
        Ok(Image { board: self, elf, start, bytes })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A board's firmware, from [`Board::build`].
#[derive(Clone, Debug)]
pub struct Image {
    board: Board,
    elf: PathBuf,
    start: u32,
    bytes: Vec<u8>,
}

impl Image {
    /// The ELF file, which probe-rs takes.
    pub fn elf(&self) -> &Path {
        &self.elf
    }

    /// What goes into flash, from its start.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file to copy to the board's USB drive, if its boot ROM offers one.
    pub fn uf2(&self) -> Option<Vec<u8>> {
        (self.board == Board::Pico).then(|| uf2::encode(uf2::RP2040, self.start, &self.bytes))
    }
}
