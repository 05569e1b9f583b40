//! A model file on the host: its answers, its description, its cost, and adapting it.

pub(crate) mod adapt;
pub(crate) mod adaptation;
pub(crate) mod anomalies;
pub(crate) mod answer;
mod balance;
pub mod cost;
pub(crate) mod detection;
pub(crate) mod encoding;
pub(crate) mod evaluation;
pub(crate) mod events;
pub(crate) mod file;
mod fitness;
pub(crate) mod footprint;
mod mistakes;
pub(crate) mod spans;
pub(crate) mod strangers;
pub(crate) mod summary;
