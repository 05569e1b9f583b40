//! Labelled samples, and the readers that make them from files.
//!
//! [`read`] tells each file's format by its content and joins the samples into a [`Dataset`].
//! [`read_like`] reads later files as the training file was read. `docs/data.md` lists the
//! formats and the rules for guessing.

pub(crate) mod apply;
pub(crate) mod files;
mod flags;
pub(crate) mod formats;
pub(crate) mod guess;
pub(crate) mod log;
pub(crate) mod read;
pub(crate) mod rules;
pub(crate) mod set;
pub(crate) mod split;

pub use crate::base::data_error::DataError;
pub use read::{Loaded, read, read_like};
pub use rules::options::{LabelColumn, Labels, ReadOptions};
pub use rules::timing::Length;
pub use set::dataset::Dataset;
pub use set::expected::Expected;
