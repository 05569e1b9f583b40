//! The one list of fields, from which both postcard's struct and the const reader are made.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use crate::error::LoadError;
use crate::format::picture::SHORT_BYTES;
use crate::format::reader::Reader;
use crate::format::timing::{Timing, tag};

/// A field that is marked `if pictures` is left out if the model has a section and takes no pictures.
/// `tables` comes last: reordering finds W and D from the file's end, and the tuned kernels' margin
/// after D is the CRC.
macro_rules! fields {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $read:ident $(if $when:ident)?,)*) => {
        /// A model file's fields, in their order on the wire, unchecked. Serde sees version 1.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct Fields<'a> {
            $($(#[$doc])* pub $name: $type,)*
            /// The front end's tag and its bytes, which end at a multiple of four. May be empty.
            #[serde(skip)]
            pub section: &'a [u8],
            /// How novelty is found, in whole words. May be empty.
            #[serde(skip)]
            pub novelty: &'a [u8],
            /// The units' words, the intercepts, W and D.
            pub tables: &'a [u8],
        }

        impl<'a> Fields<'a> {
            pub(super) const fn read(body: &'a [u8], version: u8) -> Result<Self, LoadError> {
                let mut reader = Reader::new(body);
                let mut fields =
                    Self { $($name: absent::$read(),)* section: &[], novelty: &[], tables: &[] };
                let (mut has_section, mut novelty_words) = (version == 2, 0);
                $(if true $(&& fields.$when(has_section))? {
                    let Some(value) = reader.$read() else {
                        return Err(LoadError::Invalid { field: stringify!($name) });
                    };
                    fields.$name = value;
                }
                if const { is_before_contents(stringify!($name)) } && version >= 3 {
                    let Some(contents) = reader.number() else {
                        return Err(LoadError::Invalid { field: "contents" });
                    };
                    (has_section, novelty_words) = (contents & 1 == 1, contents as usize >> 1);
                })*
                if has_section {
                    let Some(section @ [_, ..]) = reader.bytes() else {
                        return Err(LoadError::Invalid { field: "section" });
                    };
                    fields.section = section;
                }
                let Some(novelty) = reader.take(novelty_words.saturating_mul(4)) else {
                    return Err(LoadError::Invalid { field: "novelty" });
                };
                fields.novelty = novelty;
                let tables = if version == 1 { reader.bytes() } else { Some(reader.rest()) };
                let (Some(tables), true) = (tables, reader.is_empty()) else {
                    return Err(LoadError::Invalid { field: "tables" });
                };
                fields.tables = tables;
                Ok(fields)
            }

            pub(super) fn write<F: Flavor>(&self, output: F) -> postcard::Result<F::Output> {
                let (version, has_section) = (self.version(), !self.section.is_empty());
                let mut out = postcard::Serializer { output };
                $(if true $(&& self.$when(has_section))? {
                    self.$name.serialize(&mut out)?;
                }
                if const { is_before_contents(stringify!($name)) } && version >= 3 {
                    (self.novelty.len() / 4 * 2 + usize::from(has_section)).serialize(&mut out)?;
                })*
                if has_section {
                    self.section.serialize(&mut out)?;
                }
                if version == 1 {
                    self.tables.len().serialize(&mut out)?;
                }
                out.output.try_extend(self.novelty)?;
                out.output.try_extend(self.tables)?;
                out.output.finalize()
            }
        }
    };
}

/// Version 3 has the number `contents` after this field: twice the words of `novelty`, plus 1 if
/// there is a section.
const fn is_before_contents(name: &str) -> bool {
    matches!(name.as_bytes(), b"order")
}

/// Whether a section has what version 2 lacks: a picture's counts, or a signal's rotation.
const fn is_newer_section(section: &[u8]) -> bool {
    let [tag::SIGNAL, body @ ..] = section else {
        return matches!(section, [tag::PICTURE, ..]) && section.len() > SHORT_BYTES;
    };
    let mut reader = Reader::new(body);
    // The channels and the lags come before the number that holds the rotation's bit.
    Timing::read(&mut reader).is_ok()
        && matches!((reader.bytes(), reader.number(), reader.number()), (_, _, Some(2..)))
}

impl Fields<'_> {
    /// The lowest version that can hold these fields, so that older firmware reads what it can.
    pub const fn version(&self) -> u8 {
        if !self.novelty.is_empty() || is_newer_section(self.section) {
            3
        } else if !self.section.is_empty() {
            2
        } else {
            1
        }
    }

    const fn pictures(&self, has_section: bool) -> bool {
        !has_section || self.channels != 0
    }
}

/// The value of each type of field where a file leaves it out.
mod absent {
    pub const fn word() -> [u8; 4] {
        [0; 4]
    }

    pub const fn number() -> u32 {
        0
    }

    pub const fn bytes() -> &'static [u8] {
        &[]
    }
}

fields! {
    /// The model's identity, which reordering keeps. The writer sets it.
    id: [u8; 4] = word,
    /// The code of the order of W and D.
    order: u32 = number,
    /// 1 for grey pictures, 3 for colour pictures, 0 for sensor rows, signals and sound.
    channels: u32 = number,
    /// The width of a raw picture, or the length of a sensor row.
    source_width: u32 = number if pictures,
    /// The height of a raw picture.
    source_height: u32 = number if pictures,
    /// The width to which pictures and frames are resized.
    width: u32 = number if pictures,
    /// The height to which pictures and frames are resized.
    height: u32 = number if pictures,
    /// The width of the grid of mean values, or 0 for none.
    mean_width: u32 = number if pictures,
    /// The height of the grid of mean values.
    mean_height: u32 = number if pictures,
    /// The width of the grid of edge cells, or 0 for none.
    edge_width: u32 = number if pictures,
    /// The height of the grid of edge cells.
    edge_height: u32 = number if pictures,
    /// Edge directions in a cell: 4 or 8.
    directions: u32 = number if pictures,
    /// What scales edge strengths to bytes.
    edge_gain: u32 = number if pictures,
    /// 1 if contrast is normalized.
    normalize: u32 = number if pictures,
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
    columns: &'a [u8] = bytes if pictures,
    /// How far each sensor column may lie out, in units of 128 scaled steps, or each channel of a
    /// signal, in units of 256 levels. May be empty.
    fences: &'a [u8] = bytes,
    /// The 256 values of the activation, or none for ReLU.
    activation: &'a [u8] = bytes,
    /// Optional records, each a tag and its bytes. Readers skip the tags that they do not know.
    extras: &'a [u8] = bytes,
    /// Up to three zeros that align `tables`. The writer sets it.
    pad: &'a [u8] = bytes,
}

/// The tags of the optional records in [`Fields::extras`].
pub mod extra {
    /// How `plr-train` reads later data files.
    pub const SCHEMA: u32 = 1;
    /// The one entry within that record that firmware reads.
    pub const MICROBIT_AXES: u8 = 40;
    /// The sums from which the device refits the classifier.
    pub const LEARNING: u32 = 2;
    /// The background classes, and the detector's settings.
    pub const EVENTS: u32 = 3;
}
