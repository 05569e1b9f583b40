//! Refits the classifier D on the device, from samples that firmware labels in the field.
//! `docs/learning.md` gives the mathematics and the bytes.

mod cholesky;
mod classifier;
pub(crate) mod error;
pub(crate) mod learner;
pub(crate) mod record;
mod regression;
mod samples;
mod state;
pub(crate) mod sums;
