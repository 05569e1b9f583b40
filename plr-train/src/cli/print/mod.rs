//! What several commands print.

pub mod evaluation;
pub mod events;
pub mod json;
pub mod messages;
pub mod novelty;
pub mod progress;
