//! The section of the front end `sound`, unchecked.

use crate::error::{LoadError, attempt};
use crate::format::reader::Reader;
use crate::format::timing::{Timing, tag, write_number};
use crate::front_end::sound::bands::FRAME;
use crate::front_end::sound::halving::needed;

/// How samples become frames of bands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Analysis<'a> {
    /// How often the rate is halved first.
    pub halvings: u8,
    /// The samples from one frame to the next, at the lowered rate.
    pub hop: u16,
    /// The bins at which bands start, peak and end: two more than there are bands.
    pub edges: &'a [u8],
}

impl Analysis<'_> {
    /// The most halvings of the rate.
    pub const MAX_HALVINGS: u8 = 3;
    /// The shortest hop. The longest is a frame.
    pub const MIN_HOP: u16 = 32;
    pub(super) const MAX_BANDS: usize = 64;

    pub(super) const fn is_valid(&self) -> bool {
        let mut rest = self.edges;
        while let [edge, later @ ..] = rest {
            let next = if let [next, ..] = later { *next as usize } else { FRAME / 2 + 1 };
            if *edge as usize >= next {
                return false;
            }
            rest = later;
        }
        matches!(self.bands(), 1..=Self::MAX_BANDS)
            && self.halvings <= Self::MAX_HALVINGS
            && self.hop >= Self::MIN_HOP
            && self.hop as usize <= FRAME
    }

    /// The bytes in a frame.
    pub const fn bands(&self) -> usize {
        self.edges.len().saturating_sub(2)
    }

    /// The pushed samples that one frame depends on.
    pub const fn span(&self) -> usize {
        needed(FRAME, self.halvings)
    }

    /// The pushed samples from one frame to the next.
    pub const fn stride(&self) -> usize {
        (self.hop as usize) << (self.halvings & 7)
    }

    /// The whole frames in so many pushed samples.
    pub const fn frames(&self, samples: usize) -> usize {
        match (samples + self.stride()).saturating_sub(self.span()).checked_div(self.stride()) {
            Some(frames) => frames,
            None => 0,
        }
    }
}

/// The section's fields, in their order on the wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SoundFields<'a> {
    /// The rate, the window and the step, in pushed samples.
    pub timing: Timing,
    /// How those become bands.
    pub analysis: Analysis<'a>,
    /// The filters' bytes.
    pub filters: &'a [u8],
}

impl<'a> SoundFields<'a> {
    /// Reads a whole section, with its tag.
    pub const fn read(section: &'a [u8]) -> Result<Self, LoadError> {
        const INVALID: LoadError = LoadError::Invalid { field: "section" };
        let [tag::SOUND, body @ ..] = section else { return Err(INVALID) };
        let mut reader = Reader::new(body);
        let timing = attempt!(Timing::read(&mut reader));
        let (Some(halvings @ ..=0xFF), Some(hop @ ..=0xFFFF), Some(edges)) =
            (reader.number(), reader.number(), reader.bytes())
        else {
            return Err(INVALID);
        };
        let analysis = Analysis { halvings: halvings as u8, hop: hop as u16, edges };
        Ok(Self { timing, analysis, filters: reader.rest() })
    }

    /// Appends the whole section, with its tag.
    pub fn write(&self, out: &mut impl Extend<u8>) {
        out.extend([tag::SOUND]);
        self.timing.write(out);
        write_number(self.analysis.halvings.into(), out);
        write_number(self.analysis.hop.into(), out);
        write_number(self.analysis.edges.len() as u32, out);
        out.extend(self.analysis.edges.iter().chain(self.filters).copied());
    }
}
