//! What a data set is: its samples, labels and origins, and how it is split and shown.
//! Nothing here knows a file format.

pub(crate) mod background;
pub(crate) mod dataset;
mod duplicates;
pub(crate) mod expected;
mod from_recordings;
pub(crate) mod labels;
pub mod limits;
pub(crate) mod origin;
pub(crate) mod provenance;
pub(crate) mod resize;
pub(crate) mod samples;
pub(crate) mod schema;
mod split;
mod summary;
mod to_csv;
pub(crate) mod warnings;
pub(crate) mod windows;
