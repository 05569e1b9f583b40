//! Runs a model on a Cortex-M, under QEMU or on a board, and compares its answers with the host's.
//!
//! ```no_run
//! use plr_train::device::{Answer, Core, Entry, Harness, OptLevel, Project, Sample};
//!
//! let model = std::fs::read("digits.plr")?;
//! let project = Project::find(None)?;
//! let harness = Harness::embedding(&project, Core::M0, OptLevel::Speed, &model, Entry::Bytes)?;
//!
//! let samples = [Sample::from(&[128_u8; 64][..])];
//! let outcome = &harness.run(&samples)?[0];
//! let on_host = Answer::on_host(&plr_infer::LoadedModel::load(&model)?, &samples[0])?;
//! assert_eq!(outcome.answer, Some(on_host));
//! println!("{} instructions, {} bytes of code", outcome.instructions, harness.code_bytes());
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
pub use harness::{Entry, Harness};
pub use job::Outcome;
pub use link::{Link, Status};
pub use project::{Build, OptLevel, Project};
pub use sample::{Picture, Sample};
pub use verify::{Comparison, Cost, Mismatch, Verifier};
