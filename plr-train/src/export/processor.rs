//! What a library is compiled for.

use super::error::Error;
use crate::base::cores::Core;

/// How the firmware treats floats, as GCC's `-mfloat-abi` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
#[non_exhaustive]
pub enum FloatAbi {
    /// For soft and for softfp firmware: the library does not use the FPU
    Soft,
    /// For firmware that passes floats in the FPU's registers
    Hard,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Processor {
    pub core: Core,
    pub floats: FloatAbi,
    /// Whether unaligned loads are forbidden, on a core that would otherwise make them.
    pub strict_align: bool,
}

impl Processor {
    /// Floats are hard where the core has them, unless `floats` says otherwise.
    pub fn new(core: Core, floats: Option<FloatAbi>, strict_align: bool) -> Result<Self, Error> {
        let floats = match (floats, core.target().ends_with("hf")) {
            (Some(FloatAbi::Hard), false) => return Err(Error::NoHardFloats(core)),
            (Some(FloatAbi::Soft), _) | (None, false) => FloatAbi::Soft,
            (_, true) => FloatAbi::Hard,
        };
        let strict_align = strict_align && !matches!(core, Core::M0 | Core::Rv32);
        Ok(Self { core, floats, strict_align })
    }

    /// The Rust target.
    pub fn target(self) -> &'static str {
        match self.floats {
            FloatAbi::Soft => self.core.target().trim_end_matches("hf"),
            FloatAbi::Hard => self.core.target(),
        }
    }

    /// The compiler's flags.
    pub fn rustflags(self) -> &'static [&'static str] {
        if self.strict_align { &["-Ctarget-feature=+strict-align"] } else { &[] }
    }

    pub fn description(self) -> String {
        let floats = match (self.core, self.floats) {
            (Core::Rv32, _) => "-mabi=ilp32",
            (Core::M0 | Core::M3, _) => "-mfloat-abi=soft",
            (_, FloatAbi::Soft) => "-mfloat-abi=soft or softfp",
            (_, FloatAbi::Hard) => "-mfloat-abi=hard",
        };
        format!("{}, with {floats}", self.core.full_name())
    }

    /// A condition for the C preprocessor, under which the firmware's core lacks instructions that
    /// the library uses. A linker would not object to that.
    pub fn lacks_instructions(self) -> &'static str {
        match (self.core, self.floats) {
            (Core::M0, _) => "defined(__riscv)",
            (Core::M3, _) => "defined(__riscv) || __ARM_ARCH_ISA_THUMB < 2",
            (Core::M55, FloatAbi::Hard) => "!defined(__ARM_FEATURE_MVE)",
            (Core::M4 | Core::M7, _) => "!defined(__ARM_FEATURE_DSP)",
            (Core::M33 | Core::M55, _) => "!defined(__ARM_FEATURE_DSP) || __ARM_ARCH < 8",
            (Core::Rv32, _) => "!defined(__riscv_mul) || !defined(__riscv_compressed)",
        }
    }

    /// A condition under which the firmware passes floats in another way than the library.
    pub fn has_other_floats(self) -> &'static str {
        match (self.core, self.floats) {
            (Core::Rv32, _) => "!defined(__riscv_float_abi_soft)",
            (_, FloatAbi::Soft) => "defined(__ARM_PCS_VFP)",
            (_, FloatAbi::Hard) => "!defined(__ARM_PCS_VFP)",
        }
    }
}
