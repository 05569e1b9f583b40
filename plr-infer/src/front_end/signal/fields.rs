//! The section of the front end `signal`, unchecked.

use crate::error::{LoadError, attempt};
use crate::format::reader::Reader;
use crate::format::timing::{Timing, tag, write_number};

/// The most channels in a reading.
pub const MAX_CHANNELS: usize = 32;
/// The most readings in a window.
pub const MAX_WINDOW: usize = 8192;
/// The most lags in the summaries, which are 1, 2, 4 and so on.
pub const MAX_LAGS: usize = 6;

/// The section's fields, in their order on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SignalFields<'a> {
    /// The rate, the window and the step.
    pub timing: Timing,
    /// Each channel's scaling, from [`Channel::to_bytes`](super::channel::Channel::to_bytes).
    pub channels: &'a [[u8; 4]],
    /// The lags in the summaries, or 0 for no summaries. A window needs 2^`lags` readings.
    pub lags: u32,
    /// Whether each pair of channels is compared. A window needs 9 readings for that.
    pub pairs: bool,
    /// Whether the rotation in each pair of channels is found. A window needs 9 readings for that.
    pub rotation: bool,
    /// The readings in a frame of the spectrum: 128, 256, or 0 for no spectrum.
    pub spectrum_frame: u32,
    /// The bands of the spectrum: a power of two, and at most half the frame.
    pub spectrum_bands: u32,
    /// The points in time of the shape, or 0 for no shape.
    pub shape_points: u32,
    /// A centre and a gain for each of the first features. With v a feature in sixteenths, its
    /// byte is 128 + (v − 16·centre)·gain/256. The others get v/16.
    pub stretch: &'a [u8],
    /// The filters' bytes, or none.
    pub filters: &'a [u8],
}

impl<'a> SignalFields<'a> {
    /// Reads a whole section, with its tag.
    pub const fn read(section: &'a [u8]) -> Result<Self, LoadError> {
        const INVALID: LoadError = LoadError::Invalid { field: "section" };
        let [tag::SIGNAL, body @ ..] = section else { return Err(INVALID) };
        let mut reader = Reader::new(body);
        let timing = attempt!(Timing::read(&mut reader));
        let (Some(channels), Some(lags), Some(pairs @ ..=3)) =
            (reader.bytes(), reader.number(), reader.number())
        else {
            return Err(INVALID);
        };
        let (Some(spectrum_frame), Some(spectrum_bands), Some(shape_points), Some(stretch)) =
            (reader.number(), reader.number(), reader.number(), reader.bytes())
        else {
            return Err(INVALID);
        };
        let (channels, []) = channels.as_chunks() else { return Err(INVALID) };
        Ok(Self {
            timing,
            channels,
            lags,
            pairs: pairs & 1 != 0,
            rotation: pairs & 2 != 0,
            spectrum_frame,
            spectrum_bands,
            shape_points,
            stretch,
            filters: reader.rest(),
        })
    }

    /// Appends the whole section, with its tag.
    pub fn write(&self, out: &mut impl Extend<u8>) {
        out.extend([tag::SIGNAL]);
        self.timing.write(out);
        write_bytes(self.channels.as_flattened(), out);
        write_number(self.lags, out);
        write_number(u32::from(self.pairs) | u32::from(self.rotation) << 1, out);
        write_number(self.spectrum_frame, out);
        write_number(self.spectrum_bands, out);
        write_number(self.shape_points, out);
        write_bytes(self.stretch, out);
        out.extend(self.filters.iter().copied());
    }
}

fn write_bytes(bytes: &[u8], out: &mut impl Extend<u8>) {
    write_number(bytes.len() as u32, out);
    out.extend(bytes.iter().copied());
}
