//! The cores that a model can run on.

use std::fmt;

use plr_infer::format::Order;

/// A kind of processor core.
///
/// ```
/// use plr_train::device::Core;
///
/// assert_eq!(Core::ALL[5].to_string(), "m55");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
#[non_exhaustive]
pub enum Core {
    /// Cortex-M0 and M0+
    M0,
    /// Cortex-M3
    M3,
    /// Cortex-M4
    M4,
    /// Cortex-M7
    M7,
    /// Cortex-M33, with the DSP extension
    M33,
    /// Cortex-M55, with Helium
    M55,
    /// RISC-V with the extensions M and C, as in the ESP32-C3
    Rv32,
}

impl Core {
    /// Every core: the Cortex-M ones from the smallest up, and then RISC-V.
    pub const ALL: &[Self] =
        &[Self::M0, Self::M3, Self::M4, Self::M7, Self::M33, Self::M55, Self::Rv32];

    /// The name that the command line uses.
    #[doc(hidden)]
    pub const fn name(self) -> &'static str {
        match self {
            Self::M0 => "m0",
            Self::M3 => "m3",
            Self::M4 => "m4",
            Self::M7 => "m7",
            Self::M33 => "m33",
            Self::M55 => "m55",
            Self::Rv32 => "rv32",
        }
    }

    /// The name that its makers use.
    pub(crate) fn full_name(self) -> String {
        match self {
            Self::Rv32 => "RISC-V rv32imc".to_owned(),
            _ => format!("Cortex-{}", self.name().to_uppercase()),
        }
    }

    /// The Rust target.
    #[doc(hidden)]
    pub const fn target(self) -> &'static str {
        match self {
            Self::M0 => "thumbv6m-none-eabi",
            Self::M3 => "thumbv7m-none-eabi",
            Self::M4 | Self::M7 => "thumbv7em-none-eabihf",
            Self::M33 | Self::M55 => "thumbv8m.main-none-eabihf",
            Self::Rv32 => "riscv32imc-unknown-none-elf",
        }
    }

    /// The feature of plr-infer that selects this core's kernel, where the target does not.
    #[doc(hidden)]
    pub const fn feature(self) -> Option<&'static str> {
        match self {
            Self::M33 => Some("dsp"),
            Self::M55 => Some("mve"),
            _ => None,
        }
    }

    /// The order of weights that this core's tuned kernel reads.
    pub const fn order(self) -> Order {
        match self {
            Self::M0 | Self::M3 | Self::Rv32 => Order::Pairs,
            Self::M4 | Self::M7 | Self::M33 => Order::Dsp,
            Self::M55 => Order::Helium,
        }
    }
}

impl fmt::Display for Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
