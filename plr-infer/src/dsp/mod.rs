//! Arithmetic and memory that the front ends share.

pub(crate) mod divide;
mod fft;
pub(crate) mod log;
pub(crate) mod shift;
pub(crate) mod spectrum;
pub(crate) mod workspace;
