//! Trains a projective low-rank classifier.

pub mod data;
pub mod device;
