//! Writes a model as a library for C or for Arduino, or as a firmware project in Rust.

mod archive;
mod assembly;
mod error;
mod exporter;
mod files;
mod input;
mod library;
mod linked;
mod manifest;
mod name;
mod processor;
mod rust;
mod self_test;
mod split;
mod template;
mod transaction;

pub use exporter::{Exporter, Form};
pub use name::name_for;
pub use processor::FloatAbi;
