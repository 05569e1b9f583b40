//! From features to scores: the projection, the activation and the classifier.

mod layers;
mod portable;
#[cfg(kernel)]
mod tuned;

pub use layers::Layers;

use crate::format::Order;

/// Fills `scores`, one for each output, from `features`. Every kernel gives the same result.
pub(crate) type Kernel = fn(layers: &Layers<'_>, features: &[u8], scores: &mut [i32]);

/// The sum of all `bytes`.
#[inline(always)]
pub(crate) fn total(bytes: &[u8]) -> u32 {
    #[cfg(kernel)]
    return tuned::total(bytes);
    #[cfg(not(kernel))]
    bytes.iter().map(|&byte| u32::from(byte)).sum()
}

/// Whether this core has a tuned kernel that can read `layers`, whose tables lie at a multiple of
/// four if `aligned`.
pub(crate) const fn is_tuned(layers: &Layers<'_>, aligned: bool) -> bool {
    cfg!(kernel) && aligned && layers.order as u8 == Order::NATIVE as u8
}

/// This core's kernel for the `layers` of a whole model file.
pub(crate) const fn select(layers: &Layers<'_>, aligned: bool) -> Kernel {
    match (is_tuned(layers, aligned), layers.bits) {
        #[cfg(kernel)]
        (true, 8) => tuned::scores::<8>,
        #[cfg(kernel)]
        (true, 4) => tuned::scores::<4>,
        #[cfg(kernel)]
        (true, _) => tuned::scores::<2>,
        _ => portable::scores,
    }
}
