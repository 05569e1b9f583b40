//! Arithmetic and memory that the front ends share.

pub(crate) mod divide;
pub(crate) mod shift;
pub(crate) mod spectrum;
pub(crate) mod workspace;

pub(crate) use crate::arch::portable::log;
