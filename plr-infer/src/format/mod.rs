//! The model file: its fields, its checks and its CRC. `docs/format.md` describes the bytes.

mod crc;
mod envelope;
mod fields;
pub(crate) mod order;
mod reader;
mod reorder;

pub use crate::embedded::{Aligned, Embedded};
pub use crate::input::{Input, luma, uses, widened};
pub use crate::kernel::Layers;
#[cfg(feature = "learn")]
pub use crate::learn::{MAX_ADAPTABLE_HIDDEN, Record};
pub use crc::crc32;
pub use envelope::{HEADER_BYTES, VERSION, encoded_len, stated_len, write};
pub use fields::Fields;
pub use order::Order;
pub use reorder::reorder;

pub(crate) use envelope::open;
pub(crate) use reader::Reader;

/// The most real classes in a model.
pub const MAX_CLASSES: usize = 1024;
/// The most features. With more, a sum of products of two bytes could overflow an i32.
pub const MAX_FEATURES: usize = 32_768;
/// The most hidden units.
pub const MAX_HIDDEN: usize = 4096;
/// The longest side of the picture that a front end sees.
pub const MAX_PICTURE_SIDE: usize = 256;
/// The longest side of an edge cell, in pixels.
pub const MAX_CELL_SIDE: usize = 64;

/// The tags of the optional records in [`Fields::extras`].
pub mod extra {
    /// How `plr-train` reads later data files.
    pub const SCHEMA: u32 = 1;
    /// The sums from which the device refits the classifier.
    pub const LEARNING: u32 = 2;
}

/// Returns `LoadError::Invalid` for `field` unless `condition` holds.
macro_rules! require {
    ($condition:expr, $field:expr) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::LoadError::Invalid { field: $field });
        }
    };
}

/// The `?` operator, for const functions.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

pub(crate) use {attempt, require};
