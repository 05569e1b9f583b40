//! Support for the end-to-end tests.

pub mod device;
pub mod random_model;
pub mod trace;
