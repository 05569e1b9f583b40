//! Arithmetic and memory that the front ends share.

pub(crate) mod divide;
#[allow(dead_code)]
mod fft;
#[allow(dead_code)]
pub(crate) mod log;
pub(crate) mod shift;
#[allow(dead_code)]
pub(crate) mod spectrum;
pub(crate) mod workspace;
