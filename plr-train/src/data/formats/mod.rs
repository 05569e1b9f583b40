//! From the bytes of one file to arrays, pixels and cells.
//! Nothing here knows the caller's options, or any other file.

pub(crate) mod array;
pub(crate) mod array_file;
pub(crate) mod capture;
pub(crate) mod detect;
pub(crate) mod file;
mod idx;
pub(crate) mod json;
pub(crate) mod label_list;
pub(crate) mod libsvm;
mod matlab;
mod npy;
pub(crate) mod picture;
pub(crate) mod sound;
pub(crate) mod spreadsheet;
mod stream;
pub(crate) mod table;
pub(crate) mod values;
