//! Finds near copies: samples that lie much nearer to each other than to any third.
//! `docs/validation.md` gives the rule.

pub(super) mod copies;
mod forest;
mod metric;
pub(super) mod outline;
mod pictures;
mod rows;
mod sounds;

pub(super) use metric::Metric;
pub(super) use rows::Rows;
