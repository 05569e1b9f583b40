//! Predicts the instructions of one inference from a model's sizes, without building it.
//!
//! The prediction is linear: it counts how often each loop of plr-infer runs, and `weights.csv`
//! says what one turn costs on each core. `scripts/measure refit` fits it and its two companions to QEMU.

pub(crate) mod novelty;
mod terms;

use plr_infer::format::Fields;
#[doc(hidden)]
pub use terms::terms;

use super::file::Model;
use crate::base::cores::Core;

const WEIGHTS: &str = include_str!("weights.csv");
/// RISC-V's own weights. A loop that has none costs as on the M0, whose instructions are as plain.
const RISC_V_WEIGHTS: &str = include_str!("rv32.csv");
/// The weights of the loops for signals and sound, on every core.
const STREAM_WEIGHTS: &str = include_str!("streams.csv");

/// The cores that head the columns of `weights.csv`. The M7 and the M33 run the M4's code.
#[doc(hidden)]
pub const FITTED: [Core; 4] = [Core::M0, Core::M3, Core::M4, Core::M55];

impl Model {
    /// An estimate of the instructions from a raw sample to argmax. It is typically within 2% of
    /// QEMU's count, and seldom 10% off.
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
    let costs =
        terms(core, fields).into_iter().map(|(term, count)| count as f64 * weight(core, term));
    let novelty = novelty::instructions(core, fields, crate::front_end::section(fields).features());
    (costs.sum::<f64>() + novelty).round() as u64
}

/// The instructions in one turn of a loop.
pub fn weight(core: Core, term: &str) -> f64 {
    let tables = [WEIGHTS, RISC_V_WEIGHTS, STREAM_WEIGHTS];
    let own = tables.into_iter().find_map(|table| find(table, core.spec().costs_like, term));
    own.or_else(|| find(WEIGHTS, Core::M0, term)).expect("a table has a row for every term")
}

/// Whether `streams.csv` has the term.
pub fn is_for_streams(term: &str) -> bool {
    find(STREAM_WEIGHTS, Core::M0, term).is_some()
}

/// The weight in the column of `core` and the row of `term`.
fn find(table: &str, core: Core, term: &str) -> Option<f64> {
    let column = table.lines().next()?.split(',').skip(1).position(|name| name == core.name())?;
    let row = table.lines().find_map(|line| line.strip_prefix(term)?.strip_prefix(','))?;
    row.split(',').nth(column)?.parse().ok()
}
