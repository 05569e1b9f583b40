//! Talks to a running board through its serial port.

mod line;
pub(super) mod link;
