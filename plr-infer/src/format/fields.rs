//! The one list of fields, from which both postcard's struct and the const reader are made.

use serde::{Deserialize, Serialize};

use crate::error::{LoadError, require};
use crate::format::reader::Reader;

macro_rules! fields {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $read:ident,)*) => {
        /// A model file's fields, in their order on the wire, unchecked.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct Fields<'a> {
            $($(#[$doc])* pub $name: $type,)*
        }

        // Reordering finds W and D from the file's end, and the tuned kernels' margin after D is
        // the CRC.
        const _: () = {
            let [.., last] = [$(stringify!($name)),*];
            assert!(matches!(last.as_bytes(), b"tables"), "`tables` must be the last field");
        };

        impl<'a> Fields<'a> {
            pub(super) const fn read(body: &'a [u8]) -> Result<Self, LoadError> {
                let mut reader = Reader::new(body);
                $(let Some($name) = reader.$read() else {
                    return Err(LoadError::Invalid { field: stringify!($name) });
                };)*
                require!(reader.is_empty(), "tables");
                Ok(Self { $($name),* })
            }
        }
    };
}

fields! {
    /// The model's identity, which reordering keeps. The writer sets it.
    id: [u8; 4] = word,
    /// The code of the order of W and D.
    order: u32 = number,
    /// 1 for grey pictures, 3 for colour pictures, 0 for sensor rows.
    channels: u32 = number,
    /// The width of a raw picture, or the length of a sensor row.
    source_width: u32 = number,
    /// The height of a raw picture.
    source_height: u32 = number,
    /// The width to which pictures and frames are resized.
    width: u32 = number,
    /// The height to which pictures and frames are resized.
    height: u32 = number,
    /// The width of the grid of mean values, or 0 for none.
    mean_width: u32 = number,
    /// The height of the grid of mean values.
    mean_height: u32 = number,
    /// The width of the grid of edge cells, or 0 for none.
    edge_width: u32 = number,
    /// The height of the grid of edge cells.
    edge_height: u32 = number,
    /// Edge directions in a cell: 4 or 8.
    directions: u32 = number,
    /// What scales edge strengths to bytes.
    edge_gain: u32 = number,
    /// 1 if contrast is normalized.
    normalize: u32 = number,
    /// The number of hidden units, r.
    hidden: u32 = number,
    /// The number of real classes, m.
    classes: u32 = number,
    /// 1 if D has a last column that scores junk.
    junk: u32 = number,
    /// The bits in a weight of W: 8, 4 or 2.
    bits: u32 = number,
    /// The right shift of a unit's sum before it is scaled.
    sum_shift: u32 = number,
    /// The right shift of a unit's sum after it is scaled.
    scale_shift: u32 = number,
    /// The confidence below which the verdict is `unsure`.
    unsure_below: u32 = number,
    /// The right shift that turns a margin into sixteenths of a step of `confidence`.
    margin_shift: u32 = number,
    /// Percentages at evenly spaced margins, from a margin of 0.
    confidence: &'a [u8] = bytes,
    /// The names of the classes in UTF-8, with a zero byte between them.
    labels: &'a [u8] = bytes,
    /// Each sensor column's centre and scale, as two f32.
    columns: &'a [u8] = bytes,
    /// How far each sensor column may stray, in units of 128 scaled steps. May be empty.
    fences: &'a [u8] = bytes,
    /// The 256 values of the activation, or none for ReLU.
    activation: &'a [u8] = bytes,
    /// Optional records, each a tag and its bytes. Readers skip the tags that they do not know.
    extras: &'a [u8] = bytes,
    /// Up to three zeros that align `tables`. The writer sets it.
    pad: &'a [u8] = bytes,
    /// The units' words, the intercepts, W and D.
    tables: &'a [u8] = bytes,
}

/// The tags of the optional records in [`Fields::extras`].
pub mod extra {
    /// How `plr-train` reads later data files.
    pub const SCHEMA: u32 = 1;
    /// The sums from which the device refits the classifier.
    pub const LEARNING: u32 = 2;
}
