//! Talks to a running board through its serial port.

pub(super) mod line;
pub(crate) mod link;
