//! What a data set is: its samples, labels and origins, and how it is split and shown.
//! Nothing here knows a file format.

pub(crate) mod background;
pub(crate) mod dataset;
mod duplicates;
pub(crate) mod expected;
mod from_recordings;
pub(crate) mod labels;
pub(crate) mod layout;
mod likeness;
pub mod limits;
mod near;
pub(crate) mod origin;
mod partition;
pub(crate) mod provenance;
pub(crate) mod resize;
pub(crate) mod samples;
pub(crate) mod schema;
mod split;
mod summary;
pub(crate) mod ties;
pub(crate) mod to_csv;
pub(crate) mod units;
pub(crate) mod view;
pub(crate) mod warnings;
pub(crate) mod windows;
