//! Novelty: how unlike the training data a sample is, from 0 to 255.
//!
//! What is familiar lies near a few low-rank subspaces. A *mode* is a centre in the space of the
//! features, a scale for each feature, and up to eight directions in which samples may vary more.
//! A classifier has a mode for each class, and also counts a small margin as strange.
//! `docs/format.md` has the bytes and the arithmetic.

pub(crate) mod distance;
pub(crate) mod head;
pub(crate) mod layout;
pub(crate) mod score;
