//! Reads files by the rules. Training files and a model's later files take the same path.

mod arrays;
mod channels;
pub(crate) mod file;
mod from_memory;
pub(crate) mod labels;
pub(crate) mod part;
pub(crate) mod pictures;
pub(crate) mod rates;
pub(crate) mod rest;
pub(crate) mod rows;
pub(crate) mod scale;
mod sift;
pub(crate) mod signals;
pub(crate) mod sounds;
mod stretches;
mod table;
pub(crate) mod take;
pub(crate) mod timeline;
mod windows;
mod words;
