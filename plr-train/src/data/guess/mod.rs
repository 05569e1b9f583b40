//! Fills in the rules that no flag gives, from the training files. It goes by plain evidence, such
//! as a name, a unit or a known layout, and otherwise stops and names the flag that settles it.

pub(crate) mod columns;
pub(crate) mod gestures;
pub(crate) mod labels;
mod mixtures;
pub(crate) mod pictures;
pub(crate) mod recordings;
pub(crate) mod rows;
