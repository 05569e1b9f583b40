//! Runs a model on a Cortex-M, under QEMU or on a board, and compares its answers with the host's.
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

mod board;
mod cores;
mod elf;
mod error;
mod harness;
mod job;
mod line;
mod link;
mod project;
mod qemu;
mod sample;
mod verify;

pub use crate::Answer;
pub use board::{Board, Image, ProbeRs};
pub use cores::Core;
pub use error::Error;
#[doc(hidden)]
pub use harness::{Entry, Harness};
#[doc(hidden)]
pub use job::Outcome;
pub use link::{Link, Status};
#[doc(hidden)]
pub use project::Build;
pub use project::{OptLevel, Project};
pub use sample::{Picture, Sample};
pub use verify::{Comparison, Cost, Mismatch, Verifier};
