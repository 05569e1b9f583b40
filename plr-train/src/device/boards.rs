//! The boards that the example firmware supports.

use std::fmt;

use crate::base::cores::Core;

/// A development board.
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

pub(super) struct Facts {
    pub name: &'static str,
    chip: &'static str,
    core: Core,
    pub flash_kb: usize,
    /// `MEMORY_WORDS` in the board's file.
    pub workspace_kb: usize,
}

impl Board {
    /// Every board.
    pub const ALL: &[Self] = &[Self::MicrobitV1, Self::MicrobitV2, Self::NucleoF411re, Self::Pico];

    pub(super) const fn facts(self) -> Facts {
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
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
