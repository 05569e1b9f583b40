//! Learned filters along time, for any front end that makes frames of bytes.
//!
//! They are trained through their rounding, below a classifier that is then thrown away. The
//! solver fits W, b and D afresh on what the device's integer filters give.

pub(super) mod design;
pub(super) mod integer;
mod layer;
mod network;
mod section;
#[cfg(test)]
mod tests;
pub(super) mod training;
