//! Predicts the instructions of one inference from a model's sizes, without building it.
//!
//! The prediction is linear: it counts how often each loop of plr-infer runs, and `weights.csv`
//! says what one turn costs on each core. `scripts/benchmark --refit` fits that file to QEMU.

mod terms;

use plr_infer::format::Fields;
#[doc(hidden)]
pub use terms::terms;

use super::file::Model;
use crate::base::cores::Core;

const WEIGHTS: &str = include_str!("weights.csv");
/// RISC-V's own weights. Sound's loops have none, and cost as on the M0, whose instructions are as plain.
const RISC_V_WEIGHTS: &str = include_str!("rv32.csv");

/// The cores that head the columns of `weights.csv`. The M7 and the M33 run the M4's code.
#[doc(hidden)]
pub const FITTED: [Core; 4] = [Core::M0, Core::M3, Core::M4, Core::M55];

impl Model {
    /// An estimate of the instructions from a raw sample to argmax. It is typically within 2% of
    /// QEMU's count, and seldom 10% off. For signals and sound on RISC-V it is rougher.
    ///
    /// ```
    /// use plr_train::device::Core;
    /// # let (_, model) = plr_train::unstable::trained()?;
    /// assert!(model.instructions(Core::M4) < model.instructions(Core::M0));
    /// # Ok::<(), plr_train::Error>(())
    /// ```
    pub fn instructions(&self, core: Core) -> u64 {
        instructions(core, &self.fields())
    }
}

/// The instructions from a raw sample to argmax, for a model embedded with `include_model!` and
/// built at opt-level 3. Sensor rows count as `f32` values.
///
/// Only the sizes in `fields` are read, and whether `activation` and `fences` are empty.
#[doc(hidden)]
pub fn instructions(core: Core, fields: &Fields<'_>) -> u64 {
    let column = match core {
        Core::M0 | Core::Rv32 => 0,
        Core::M3 => 1,
        Core::M4 | Core::M7 | Core::M33 => 2,
        Core::M55 => 3,
    };
    let find = |table: &str, term: &str| {
        let row = table.lines().find_map(|line| line.strip_prefix(term)?.strip_prefix(','))?;
        row.split(',').nth(column)?.parse::<f64>().ok()
    };
    let own = if core == Core::Rv32 { RISC_V_WEIGHTS } else { "" };
    let weight = |term| find(own, term).or_else(|| find(WEIGHTS, term));
    let costs = terms(core, fields).into_iter().map(|(term, count)| {
        count as f64 * weight(term).expect("weights.csv has a row for every term")
    });
    costs.sum::<f64>().round() as u64
}
