//! What the program's `main` and this workspace's tests need beyond the interface. Any release may
//! change it, and likewise the methods and fields that rustdoc hides.

use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::example::digits;
use crate::model::file::Model;
use crate::train::trainer::Trainer;

pub use crate::base::output::write_atomically;
pub use crate::base::settings::{NoveltyForm, Solver, Targets};
pub use crate::base::signal_features::SignalFeatures;
pub use crate::base::text::printable;
pub use crate::cli::main;
pub use crate::data::read::read_any;
pub use crate::data::set::limits;
pub use crate::data::set::samples::{Samples, Shape};
pub use crate::data::set::schema::Schema;
pub use crate::data::set::warnings::warnings;
pub use crate::data::set::windows::Cut;
pub use crate::device::boards::Board;
pub use crate::device::emulator::harness::{Entry, Harness};
pub use crate::device::emulator::job::Outcome;
pub use crate::device::error::Error as DeviceError;
pub use crate::device::flash::image::Image;
pub use crate::device::project::{Build, OptLevel, Project};
pub use crate::device::sample::{Picture, Sample};
pub use crate::device::serial::link::Link;
pub use crate::device::stream_block::{StreamBlock, Values};
pub use crate::device::verify::Verifier;
pub use crate::model::cost;
pub use crate::model::footprint::Footprint;
pub use crate::train::progress::Progress;

/// The digits, and a small model trained on them, for the examples in these docs.
pub fn trained() -> Result<(Dataset, Model), Error> {
    let digits = digits();
    let settings = Settings { hidden: Some(24), iterations: Some(3), ..Settings::default() };
    let model = Trainer::new(&digits, &settings).run()?.model;
    Ok((digits, model))
}
