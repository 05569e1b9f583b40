//! What a library is compiled for.

use super::error::Error;
use crate::base::cores::{Architecture, Core};

/// Whether code may use the FPU. No call passes a float by value, so either kind suits every ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum FloatAbi {
    /// The code leaves the FPU and Helium alone
    Soft,
    /// The code uses them, so the firmware must have them switched on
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

    /// The fewest builds among which every core finds its tuned kernels, the most demanding first.
    /// The M7 and the M33 run the M4's. Only a model that computes with floats gains from an FPU.
    pub fn for_every_core(uses_floats: bool, strict_align: bool) -> Result<Vec<Self>, Error> {
        let with_fpu = uses_floats.then_some((Core::M4, FloatAbi::Hard));
        let without = [Core::M4, Core::M3, Core::M0, Core::Rv32].map(|core| (core, FloatAbi::Soft));
        let all = [(Core::M55, FloatAbi::Hard)].into_iter().chain(with_fpu).chain(without);
        all.map(|(core, floats)| Self::new(core, Some(floats), strict_align)).collect()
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

    pub fn is_arm(self) -> bool {
        self.core.spec().architecture == Architecture::Arm
    }

    pub fn description(self) -> String {
        let fpu = if self.floats == FloatAbi::Hard { " with its FPU on" } else { "" };
        format!("{}{fpu}", self.core.spec().full_name)
    }

    /// A condition for the C preprocessor, under which the firmware is built for the FPU and the
    /// vector instructions that this code uses, if it uses any.
    pub fn has_fpu(self) -> Option<String> {
        (self.floats == FloatAbi::Hard).then(|| match self.core.spec().vector_macro {
            Some(name) => format!("defined(__ARM_FP) && defined({name})"),
            None => "defined(__ARM_FP)".to_owned(),
        })
    }
}
