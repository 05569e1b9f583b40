//! From features to scores: the projection, the activation and the classifier.

mod layers;
mod portable;

pub use layers::Layers;

use crate::format::Order;

/// Fills `scores`, one for each output, from `features`. Every kernel gives the same result.
pub(crate) type Kernel = fn(layers: &Layers<'_>, features: &[u8], scores: &mut [i32]);

/// The order that this core's kernel for `layers` reads.
pub(crate) const fn native_order(_layers: &Layers<'_>) -> Order {
    Order::Rows
}

/// This core's kernel for `layers`, whose tables lie at a multiple of four if `aligned`.
pub(crate) const fn select(_layers: &Layers<'_>, _aligned: bool) -> Kernel {
    portable::scores
}
