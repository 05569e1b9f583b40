//! Text tables, in whatever dialect they were saved.

pub(crate) mod body;
pub(crate) mod cells;
pub(crate) mod clock;
pub(crate) mod names;
pub(crate) mod number;
pub(crate) mod rows;
pub(crate) mod sheet;
pub(crate) mod text;
pub(crate) mod text_rows;
