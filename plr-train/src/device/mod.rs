//! Runs a model on a microcontroller, under QEMU or on a board, and compares its answers with the host's.
//!
//! ```no_run
//! use plr_train::device::{Core, OptLevel, Project, Verifier};
//!
//! let (model, digits) = (std::fs::read("digits.plr")?, plr_train::example::digits());
//! let verifier = Verifier::new(&model, &digits)?.limit(100);
//! let project = Project::find(None)?;
//! let (comparison, cost) = verifier.under_qemu(&project, Core::M0, OptLevel::Speed, |_| ())?;
//! println!("{} samples, {} instructions each", comparison.samples, cost.instructions);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boards;
mod elf;
mod emulator;
pub(crate) mod error;
mod feed;
mod flash;
mod listening;
pub(crate) mod project;
mod record;
mod sample;
mod serial;
mod sources;
mod stream_block;
mod verify;

pub use crate::base::cores::Core;
pub use crate::model::answer::Answer;
pub use boards::Board;
#[doc(hidden)]
pub use emulator::harness::{Entry, Harness};
#[doc(hidden)]
pub use emulator::job::Outcome;
pub use error::Error;
pub use flash::image::Image;
pub use flash::probe::ProbeRs;
pub use listening::Listening;
#[doc(hidden)]
pub use project::Build;
pub use project::{OptLevel, Project};
pub use record::recorder::{Recorded, Recorder};
pub use sample::{Picture, Sample};
pub use serial::link::{Link, Status};
#[doc(hidden)]
pub use stream_block::{StreamBlock, Values};
pub use verify::{Comparison, Cost, Mismatch, Verifier};
