//! From paths to a data set. Each file or folder becomes a part with its labels, and the parts
//! are then joined.

mod applicable;
mod arrange;
mod bundle;
mod context;
mod file;
mod join;
mod label_file;
pub(crate) mod options;
mod part;
pub(crate) mod read;
mod recording_file;
mod sources;
mod table;
pub(crate) mod timing;
mod variables;
