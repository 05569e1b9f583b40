//! The front end for readings over time, such as an accelerometer's. Each value becomes a level of
//! 16 bits. A window's features are its summaries, pairs, spectrum, shape and filters, in that
//! order, and any of these may be missing.
//!
//! Features are first found in sixteenths of a byte's step, so that stretching them loses nothing.

pub(crate) mod channel;
pub(crate) mod fields;
pub(crate) mod layout;
mod pairs;
mod rotation;
pub(crate) mod run;
mod shape;
mod spectrum;
mod summaries;
