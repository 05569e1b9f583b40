//! What a data set is: its samples, labels and origins, and how it is shown.
//! Nothing here knows a file format.

pub(crate) mod background;
pub(crate) mod dataset;
pub(crate) mod duplicates;
pub(crate) mod expected;
pub(crate) mod labels;
pub(crate) mod layout;
pub mod limits;
pub(crate) mod origin;
pub(crate) mod provenance;
pub(crate) mod resize;
pub(crate) mod samples;
pub(crate) mod schema;
mod summary;
pub(crate) mod ties;
pub(crate) mod to_csv;
pub(crate) mod view;
pub(crate) mod warnings;
pub(crate) mod windows;
