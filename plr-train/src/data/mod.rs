//! Labelled samples, and the readers that make them from files.

mod dataset;

pub use dataset::{Dataset, Samples, Shape};
