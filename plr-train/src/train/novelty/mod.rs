//! Fits what plr-infer needs to find novelty: modes, their directions, and an honest threshold.

mod classifier;
mod clusters;
mod directions;
pub(super) mod mixture;
pub(super) mod tables;
pub(super) mod threshold;
pub(super) mod validation;
