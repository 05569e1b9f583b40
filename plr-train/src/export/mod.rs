//! Writes a model as a library for C or for Arduino, or as a firmware project in Rust.

mod archive;
mod arduino;
mod c;
mod error;
mod exporter;
mod files;
mod input;
mod library;
mod manifest;
mod name;
mod processor;
mod rust;
mod template;
mod transaction;

pub use exporter::{Exporter, Form};
pub use name::name_for;
pub use processor::FloatAbi;
