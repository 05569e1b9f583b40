//! `record`: from the lines that a board prints to a recording that `train` reads.

mod draft;
mod lines;
mod pace;
pub(super) mod recorder;
mod table;
