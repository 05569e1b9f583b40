//! From paths to a data set. Each file or folder becomes a part with its labels, and the parts
//! are then joined.

mod arrange;
mod bundle;
mod context;
mod file;
mod folder;
mod join;
mod label_file;
mod listing;
pub(crate) mod options;
mod part;
mod picture_labels;
pub(crate) mod read;
mod recording_file;
mod table;
pub(crate) mod timing;
mod variables;
