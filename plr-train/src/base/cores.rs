//! The cores that a model can run on. All that the trainer knows of one is its row of `spec`.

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
        self.spec().name
    }

    /// The Rust target.
    #[doc(hidden)]
    pub const fn target(self) -> &'static str {
        self.spec().target
    }

    /// The feature of plr-infer that selects this core's kernel, where the target does not.
    #[doc(hidden)]
    pub const fn feature(self) -> Option<&'static str> {
        self.spec().feature
    }

    /// The order of weights that this core's tuned kernel reads.
    pub const fn order(self) -> Order {
        self.spec().order
    }

    pub(crate) const fn spec(self) -> Spec {
        match self {
            Self::M0 => Spec {
                name: "m0",
                full_name: "Cortex-M0",
                architecture: Architecture::Arm,
                target: "thumbv6m-none-eabi",
                feature: None,
                order: Order::Pairs,
                costs_like: Self::M0,
                loads_unaligned: false,
                has_instructions: "defined(__arm__)",
                vector_macro: None,
                machine: Machine::new("microbit", (0, 256), (0x2000_0000, 16), 16),
            },
            Self::M3 => Spec {
                name: "m3",
                full_name: "Cortex-M3",
                architecture: Architecture::Arm,
                target: "thumbv7m-none-eabi",
                feature: None,
                order: Order::Pairs,
                costs_like: Self::M3,
                loads_unaligned: true,
                has_instructions: "defined(__thumb2__)",
                vector_macro: None,
                machine: Machine::new("mps2-an385", (0, 4096), (0x2000_0000, 4096), 25),
            },
            Self::M4 => Spec {
                name: "m4",
                full_name: "Cortex-M4",
                architecture: Architecture::Arm,
                target: "thumbv7em-none-eabihf",
                feature: None,
                order: Order::Dsp,
                costs_like: Self::M4,
                loads_unaligned: true,
                has_instructions: "defined(__ARM_FEATURE_DSP)",
                vector_macro: None,
                machine: Machine::new("mps2-an386", (0, 4096), (0x2000_0000, 4096), 25),
            },
            Self::M7 => Spec {
                name: "m7",
                full_name: "Cortex-M7",
                machine: Machine::new("mps2-an500", (0, 4096), (0x2000_0000, 4096), 25),
                ..Self::M4.spec()
            },
            Self::M33 => Spec {
                name: "m33",
                full_name: "Cortex-M33",
                target: "thumbv8m.main-none-eabihf",
                feature: Some("dsp"),
                has_instructions: "defined(__ARM_FEATURE_DSP) && __ARM_ARCH >= 8",
                machine: Machine::new("mps2-an505", (0x1000_0000, 4096), (0x3800_0000, 4096), 20),
                ..Self::M4.spec()
            },
            Self::M55 => Spec {
                name: "m55",
                full_name: "Cortex-M55",
                feature: Some("mve"),
                order: Order::Helium,
                costs_like: Self::M55,
                vector_macro: Some("__ARM_FEATURE_MVE"),
                machine: Machine::new("mps3-an547", (0, 512), (0x2000_0000, 512), 32),
                ..Self::M33.spec()
            },
            Self::Rv32 => Spec {
                name: "rv32",
                full_name: "RISC-V rv32imc",
                architecture: Architecture::RiscV,
                target: "riscv32imc-unknown-none-elf",
                feature: None,
                order: Order::Pairs,
                costs_like: Self::Rv32,
                loads_unaligned: false,
                has_instructions: "defined(__riscv_div) && (defined(__riscv_compressed) || defined(__riscv_zca))",
                vector_macro: None,
                // All its memory is RAM, and its cycle counter reads nanoseconds.
                machine: Machine::new("virt", (0x8000_0000, 4096), (0x8040_0000, 4096), 1000),
            },
        }
    }
}

/// What is known of a core.
pub(crate) struct Spec {
    name: &'static str,
    /// The name that its makers use.
    pub full_name: &'static str,
    pub architecture: Architecture,
    target: &'static str,
    feature: Option<&'static str>,
    order: Order,
    /// The core whose code it runs, and so whose column of the cost model it reads.
    pub costs_like: Core,
    /// Whether compiled code loads words from any address, unless it is told not to.
    pub loads_unaligned: bool,
    /// A condition for the C preprocessor, under which a firmware's core can run this one's
    /// scalar code.
    pub has_instructions: &'static str,
    /// The C macro that announces its vector instructions. Only code with hard floats uses them.
    pub vector_macro: Option<&'static str>,
    pub machine: Machine,
}

/// An instruction set. plr-infer's loops are assembly on Arm, and plain Rust on RISC-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    Arm,
    RiscV,
}

/// The QEMU machine that stands in for a core.
pub(crate) struct Machine {
    pub name: &'static str,
    pub flash: Region,
    pub ram: Region,
    pub tick_mhz: usize,
}

/// A range of memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region {
    pub start: usize,
    pub bytes: usize,
}

impl Machine {
    /// Each memory is given as its start and its kB.
    const fn new(
        name: &'static str,
        flash: (usize, usize),
        ram: (usize, usize),
        tick_mhz: usize,
    ) -> Self {
        let flash = Region { start: flash.0, bytes: flash.1 * 1024 };
        Self { name, flash, ram: Region { start: ram.0, bytes: ram.1 * 1024 }, tick_mhz }
    }
}

impl fmt::Display for Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
