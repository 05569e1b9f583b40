//! Which samples belong together, and splits that keep them on one side.
//! `docs/validation.md` gives the rules.

mod deal;
mod evidence;
pub(crate) mod leaks;
mod likeness;
mod names;
mod near;
mod overlaps;
mod partition;
mod sources;
pub(crate) mod units;
