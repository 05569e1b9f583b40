//! Refits the classifier D on the device, from samples that firmware labels in the field.
//! `docs/learning.md` gives the mathematics and the bytes.

mod cholesky;
mod classifier;
mod envelope;
pub(crate) mod error;
pub(crate) mod learner;
pub(crate) mod normal;
pub(crate) mod record;
mod regression;
mod samples;
mod shown;
mod state;
pub(crate) mod sums;
