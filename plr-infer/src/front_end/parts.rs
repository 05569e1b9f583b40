//! The parts of the front ends' code. Functions take a set of them as a const parameter, so that a
//! firmware links only the parts that its model needs.

/// A set with a bit for each part. It is an integer, since a const parameter cannot be a struct.
pub type Parts = u64;

/// No code at all, as for a picture that is its own features.
pub const NONE: Parts = 0;
/// Everything, for models that arrive at run time.
pub const ALL: Parts = Parts::MAX;

/// Resizing to the model's picture size.
pub const RESIZE: Parts = 1 << 0;
/// Colour pixels.
pub const COLOUR: Parts = 1 << 1;
/// A picture's mean values.
pub const MEANS: Parts = 1 << 2;
/// A picture's edges.
pub const EDGES: Parts = 1 << 3;
/// The normalization of a picture's contrast.
pub const NORMALIZE: Parts = 1 << 4;
/// The scaling of a sensor row.
pub const ROW: Parts = 1 << 5;
/// A grid of mean values that is coarser than the picture.
pub const MEAN_GRID: Parts = 1 << 6;
/// The short way of resizing a whole picture by a whole number.
pub const BLOCKS: Parts = 1 << 7;

/// `parts` if they are `needed`, and else none.
pub(crate) const fn when(needed: bool, parts: Parts) -> Parts {
    if needed { parts } else { NONE }
}

/// Runs a `step` that is inlined for an embedded model, whose sizes then become constants in it.
/// Models that arrive at run time share one copy.
#[inline(always)]
pub(crate) fn inline_if_embedded<const PARTS: Parts, T>(step: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn shared<T>(step: impl FnOnce() -> T) -> T {
        step()
    }
    if PARTS == ALL { shared(step) } else { step() }
}
