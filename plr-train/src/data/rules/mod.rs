//! How files are to be read: as flags say, as `guess` found, or as a model remembers.

pub(crate) mod clocks;
pub(crate) mod kind;
pub(crate) mod label_column;
pub(crate) mod matching;
pub(crate) mod options;
pub(crate) mod released;
pub(crate) mod table;
pub(crate) mod timing;
pub(crate) mod value;
