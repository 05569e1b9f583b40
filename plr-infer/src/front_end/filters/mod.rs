//! Learned filters along time. A layer is a dense projection of the last few frames of bytes, and
//! its columns are the next layer's frames. The last layer's are pooled over the window.
//!
//! There is no padding, and a step is a multiple of the strides. So a column is the same in every
//! window that holds it, and a stream computes it once.

pub(crate) mod fields;
pub(crate) mod layout;
mod pool;
pub(crate) mod run;
