//! Finds the files behind the caller's paths, and what their places, names and lists say of them.

pub(crate) mod entry;
pub(crate) mod folder;
pub(crate) mod label_file;
pub(crate) mod list;
mod listing;
pub(crate) mod names;
pub(crate) mod variables;
