//! The image of the example firmware for one board and one model.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plr_infer::LoadedModel;

use super::uf2;
use crate::device::boards::{Board, Facts};
use crate::device::elf;
use crate::device::error::Error;
use crate::device::project::{OptLevel, Project};

/// The flash that is kept for the application and plr-infer. The model has the rest.
const CODE_ROOM: usize = 96 * 1024;

impl Board {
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
        // Built for speed, the code would take the room of a large model or of a micro:bit's slots.
        let is_tight = matches!(self, Self::MicrobitV1 | Self::MicrobitV2)
            || model.len() + 2 * CODE_ROOM > self.facts().flash_kb * 1024;
        let level = if is_tight { OptLevel::Size } else { OptLevel::Speed };
        let build = project.build("firmware-example", self.core(), level);
        let build = build.feature(self.name()).model("PLR_MODEL", model).env("PLR_STAMP", stamp);
        let [elf] = build.binaries(["firmware-example"])?;
        let (start, bytes) = elf::flash_contents(&elf)?;
        Ok(Image { board: self, elf, start, bytes })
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
