//! The groups of flags that commands include. A flag that one command has alone stands in that
//! command's file, except for the settings of training.

mod classifier;
pub mod data;
mod front_end;
pub mod model;
pub mod report;
mod solver;
pub mod training;
pub mod values;
