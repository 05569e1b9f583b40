//! The loops in plain Rust. They run on any processor, and define what tuned ones must compute.

pub(crate) mod bands;
pub(crate) mod column;
pub(crate) mod dense;
pub(crate) mod edges;
pub(crate) mod fft;
pub(crate) mod log;
mod pixels;
pub(super) mod residuals;
pub(super) mod resize;
pub(crate) mod roots;
pub(crate) mod signal;
pub(crate) mod spectrum;
