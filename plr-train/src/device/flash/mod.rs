//! Puts the example firmware on a board.

pub(super) mod image;
pub(super) mod probe;
mod uf2;
