//! The processors that a model can run on.

// The rest serves the commands that run a model under QEMU or on a board.
pub(crate) mod boards;
mod elf;
pub(crate) mod emulator;
pub(crate) mod error;
mod feed;
pub(crate) mod flash;
pub(crate) mod listening;
pub(crate) mod project;
pub(crate) mod record;
pub(crate) mod sample;
pub(crate) mod serial;
mod sources;
pub(crate) mod stream_block;
pub(crate) mod verify;

pub use crate::base::cores::Core;
