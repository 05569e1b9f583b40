//! Labelled samples, and the readers that make them from files.
//!
//! [`read`] tells each file's format by its content and joins the samples into a [`Dataset`].
//! [`read_like`] reads later files as the training file was read. `docs/data.md` lists the
//! formats and the rules for guessing.

// Imports go one way: `assemble` uses `formats`, and both use `set`.
pub(crate) mod assemble;
pub(crate) mod formats;
pub(crate) mod set;
pub(crate) mod split;

pub use crate::base::data_error::DataError;
pub use assemble::options::{LabelColumn, Labels, ReadOptions};
pub use assemble::read::{Loaded, read, read_like};
pub use assemble::timing::Length;
pub use set::dataset::Dataset;
pub use set::expected::Expected;
