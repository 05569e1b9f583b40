//! What a library is compiled for.

use super::error::Error;
use crate::base::cores::{Architecture, Core};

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
        let strict_align = strict_align && core.spec().loads_unaligned;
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
        let spec = self.core.spec();
        let floats = match (spec.architecture, self.floats) {
            (Architecture::RiscV, _) => "-mabi=ilp32",
            (Architecture::Arm, FloatAbi::Hard) => "-mfloat-abi=hard",
            _ if self.core.target().ends_with("hf") => "-mfloat-abi=soft or softfp",
            _ => "-mfloat-abi=soft",
        };
        format!("{}, with {floats}", spec.full_name)
    }

    /// A condition for the C preprocessor, under which the firmware's core lacks instructions that
    /// the library uses. A linker would not object to that.
    pub fn lacks_instructions(self) -> String {
        match (self.core.spec().vector_macro, self.floats) {
            (Some(name), FloatAbi::Hard) => format!("!defined({name})"),
            _ => self.core.spec().lacks_instructions.to_owned(),
        }
    }

    /// A condition under which the firmware passes floats in another way than the library.
    pub fn has_other_floats(self) -> &'static str {
        match (self.core.spec().architecture, self.floats) {
            (Architecture::RiscV, _) => "!defined(__riscv_float_abi_soft)",
            (Architecture::Arm, FloatAbi::Soft) => "defined(__ARM_PCS_VFP)",
            (Architecture::Arm, FloatAbi::Hard) => "!defined(__ARM_PCS_VFP)",
        }
    }
}
