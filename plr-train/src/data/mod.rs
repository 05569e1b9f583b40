//! Labelled samples, and the readers that make them from files.
//!
//! [`read`] tells each file's format by its content and joins the samples into a [`Dataset`].
//! [`read_like`] reads later files as the training file was read. `docs/data.md` lists the
//! formats and the rules for guessing.

mod arrange;
mod array;
mod bundle;
mod dataset;
mod duplicates;
mod error;
mod folder;
mod gallery;
mod idx;
mod input;
mod join;
mod label_file;
mod labels;
mod libsvm;
pub mod limits;
mod matlab;
mod npy;
mod options;
mod origin;
mod part;
mod picture;
mod read;
mod resize;
mod scale;
mod schema;
mod split;
mod summary;
mod table;
mod warnings;

pub use dataset::{Dataset, Samples, Shape};
pub use error::{DataError, printable};
pub use options::{Expected, LabelColumn, LabelPattern, Labels, ReadOptions};
pub use read::{Loaded, read, read_any, read_like};
pub use schema::Schema;
pub use warnings::warnings;
