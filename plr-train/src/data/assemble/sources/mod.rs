//! Finds the files behind the caller's paths, and what their places and names say about them.
//! Nothing here depends on the kind of samples in a file.

pub(super) mod entry;
pub(super) mod folder;
pub(super) mod labelling;
mod list;
mod listing;
mod names;
mod places;
