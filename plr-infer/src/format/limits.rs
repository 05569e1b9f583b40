//! The largest sizes that a model file may state.

/// The most real classes in a model.
pub const MAX_CLASSES: usize = 1024;
/// The most features. With more, a sum of products of two bytes could overflow an i32.
pub const MAX_FEATURES: usize = 32_768;
/// The most hidden units.
pub const MAX_HIDDEN: usize = 4096;
/// The longest side of the picture that a front end sees.
pub const MAX_PICTURE_SIDE: usize = 256;
/// The longest side of an edge cell, in pixels.
pub const MAX_CELL_SIDE: usize = 64;
