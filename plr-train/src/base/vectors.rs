//! Lets plain loops use the vector instructions of the processor that they run on.

/// Runs `work`, which must be inlined, with the widest vector instructions that the processor has.
#[inline(always)]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}
