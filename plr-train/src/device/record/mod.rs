//! `record`: from the lines that a board prints to a recording that `train` reads.

mod draft;
mod lines;
mod pace;
pub(crate) mod recorder;
mod table;
