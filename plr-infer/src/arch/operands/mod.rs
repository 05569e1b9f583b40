//! What the inner loops work on.
//!
//! Assembly checks no bounds, so only code in `arch` can make or change these types, and each
//! states what it guarantees about its sizes.

pub(crate) mod across;
pub(crate) mod backlog;
pub(crate) mod classifier;
pub(crate) mod dense;
pub(crate) mod edges;
pub(crate) mod order;
pub(crate) mod packing;
pub(crate) mod residuals;
pub(crate) mod scaler;
