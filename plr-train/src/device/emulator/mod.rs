//! Runs firmware under QEMU.

pub(super) mod harness;
pub(super) mod job;
mod machine;
mod qemu;
