//! From a data set and settings to a model file.

mod background;
mod calibration;
mod feature_cache;
mod fit;
mod float;
pub(crate) mod holdout;
mod junk;
mod mining;
mod normal;
mod novelty;
mod packaging;
pub(crate) mod progress;
mod quantize;
mod rare_classes;
mod recipe;
mod search;
mod task;
#[cfg(test)]
mod tests;
pub(crate) mod threshold;
pub(crate) mod trained;
pub(crate) mod trainer;
mod warnings;
