//! Runs firmware under QEMU.

pub(crate) mod harness;
pub(crate) mod job;
mod machine;
mod qemu;
