//! What every layer needs: errors, settings, the cores, and writing files and text.

pub(crate) mod cores;
pub(crate) mod data_error;
pub(crate) mod error;
pub(crate) mod html;
pub(crate) mod output;
pub(crate) mod settings;
pub(crate) mod signal_features;
pub(crate) mod statistics;
pub(crate) mod text;
pub(crate) mod thinning;
pub(crate) mod vectors;
