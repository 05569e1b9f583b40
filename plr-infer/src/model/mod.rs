//! A whole model: checking its file, running it, and what it answers.

pub(crate) mod calibration;
pub(crate) mod detector;
pub(crate) mod embedded;
pub(crate) mod frame_rows;
pub(crate) mod info;
pub(crate) mod loaded;
pub(crate) mod prediction;
pub(crate) mod reorder;
pub(crate) mod scorer;
pub(crate) mod stream;
