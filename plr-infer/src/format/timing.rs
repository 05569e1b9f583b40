//! The tags of a front end's section, and the start that the sections of all streams share.

use crate::error::{LoadError, require};
use crate::format::reader::Reader;

/// The first byte of [`Fields::section`](crate::format::Fields::section).
pub mod tag {
    /// Readings of one or more channels over time.
    pub const SIGNAL: u8 = 1;
    /// Samples of sound.
    pub const SOUND: u8 = 2;
    /// What a picture's front end does beyond version 1.
    pub const PICTURE: u8 = 3;
}

/// How a model cuts a stream into windows. A reading has one value for each channel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Timing {
    /// The readings in a second that the model was trained on, or 0 if the data did not say.
    pub rate: f32,
    /// The readings that one prediction looks at.
    pub window: u32,
    /// The readings from one prediction to the next.
    pub step: u32,
}

impl Timing {
    /// The most readings in a window or a step.
    const LONGEST: u32 = 1 << 20;

    #[doc(hidden)]
    pub const fn new(rate: f32, window: u32, step: u32) -> Self {
        Self { rate, window, step }
    }

    pub(crate) const fn read(reader: &mut Reader<'_>) -> Result<Self, LoadError> {
        let (Some(rate), Some(window), Some(step)) =
            (reader.word(), reader.number(), reader.number())
        else {
            return Err(LoadError::Invalid { field: "section" });
        };
        // Comparing the bits links no floating-point code.
        let rate = u32::from_le_bytes(rate);
        require!(rate < f32::INFINITY.to_bits(), "rate");
        require!(window >= 1 && window <= Self::LONGEST, "window");
        require!(step >= 1 && step <= Self::LONGEST, "step");
        Ok(Self { rate: f32::from_bits(rate), window, step })
    }

    #[doc(hidden)]
    pub fn write(&self, out: &mut impl Extend<u8>) {
        out.extend(self.rate.to_le_bytes());
        write_number(self.window, out);
        write_number(self.step, out);
    }
}

/// Appends a varint.
pub(crate) fn write_number(number: u32, out: &mut impl Extend<u8>) {
    let mut bytes = [0; 5];
    // Five bytes hold any number.
    out.extend(postcard::to_slice(&number, &mut bytes).unwrap_or_default().iter().copied());
}
