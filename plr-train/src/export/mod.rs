//! Writes a model as a library for C or for Arduino, or as a firmware project in Rust.
//!
//! ```no_run
//! use plr_train::device::{Core, Project};
//! use plr_train::export::Exporter;
//!
//! let model = plr_train::Model::open("parts.plr")?;
//! let files = Exporter::new(&model, Core::M4).name("parts").build(&Project::find(None)?)?;
//! files.write("parts".as_ref())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod arduino;
mod c;
mod error;
mod exporter;
mod files;
mod input;
mod library;
mod name;
mod processor;
mod rust;
mod template;

pub use error::Error;
pub use exporter::{Exporter, Form};
pub use files::Files;
pub use name::name_for;
pub use processor::FloatAbi;
