//! Puts the example firmware on a board.

pub(crate) mod image;
pub(crate) mod probe;
mod uf2;
