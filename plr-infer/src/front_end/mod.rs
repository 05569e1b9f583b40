//! From a raw sample to features.
//!
//! A front end is a module here, a variant of [`FrontEnd`], a line in `each!`, and an arm in
//! [`FrontEnd::check`] and in each method for a kind of sample that it takes. Its type has the
//! const functions `check`, `inputs`, `features`, `parts`, `sample_words` and `workspace_words`.

pub mod parts;
pub(crate) mod picture;
pub(crate) mod row;

use crate::error::{InputError, LoadError, attempt, require};
use crate::format::fields::Fields;
use crate::front_end::parts::Parts;
use crate::front_end::picture::Picture;
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::pipeline::Pipeline;
use crate::front_end::row::Row;

/// A model's checked description of how its samples become features.
///
/// It is a closed enum because models are checked in const functions, which cannot call traits.
#[derive(Clone, Copy, Debug)]
pub enum FrontEnd<'a> {
    /// Scales each column of a sensor row.
    Row(Row<'a>),
    /// Takes a picture's mean values and edges.
    Picture(Picture),
}

/// Calls the function that every front end has under this name.
macro_rules! each {
    ($front_end:ident.$function:ident()) => {
        match $front_end {
            FrontEnd::Row(row) => row.$function(),
            FrontEnd::Picture(picture) => picture.$function(),
        }
    };
}

impl<'a> FrontEnd<'a> {
    /// Checks the fields that describe the front end.
    pub const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        require!(matches!(fields.channels, 0 | 1 | 3), "channels");
        require!(fields.normalize <= 1, "normalize");
        Ok(match fields.channels {
            0 => Self::Row(attempt!(Row::check(fields))),
            _ => Self::Picture(attempt!(Picture::check(fields))),
        })
    }

    /// The number of values in a raw sample.
    pub(crate) const fn inputs(&self) -> usize {
        each!(self.inputs())
    }

    /// The number of features, d.
    pub const fn features(&self) -> usize {
        each!(self.features())
    }

    /// The parts of the code that a raw sample passes through.
    pub const fn parts(&self) -> Parts {
        each!(self.parts())
    }

    /// The words of workspace that a raw sample needs.
    pub const fn sample_words(&self) -> usize {
        each!(self.sample_words())
    }

    /// The words of workspace that suffice for every way in, camera frames included.
    pub const fn workspace_words(&self) -> usize {
        each!(self.workspace_words())
    }

    /// The parts of the code that a camera frame may pass through.
    pub const fn frame_parts(&self) -> Parts {
        match self {
            Self::Picture(picture) => picture.frame_parts(),
            _ => parts::NONE,
        }
    }

    /// The features of a raw sample given as bytes, and whether it strays out of range.
    #[inline(always)]
    pub fn of_bytes<'w, const PARTS: Parts>(
        &self,
        sample: &'w [u8],
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        self.check_length(sample.len())?;
        match self {
            Self::Row(row) if PARTS & parts::ROW != 0 => {
                row.scale(sample.iter().map(|&value| f32::from(value)), work)
            }
            Self::Row(_) => Err(InputError::NeedsRow),
            Self::Picture(picture) => Ok((picture.of_bytes::<PARTS>(sample, work)?, false)),
        }
    }

    /// The features of a sensor row, and whether it strays out of range.
    #[inline(always)]
    pub fn of_values<'w, const PARTS: Parts>(
        &self,
        values: &[f32],
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        match self {
            Self::Row(row) if PARTS & parts::ROW != 0 => {
                self.check_length(values.len())?;
                row.scale(values.iter().copied(), work)
            }
            Self::Row(_) | Self::Picture(_) => Err(InputError::NeedsPicture),
        }
    }

    /// Prepares for the rows of a camera frame's crop.
    #[inline(always)]
    pub(crate) fn start_frame<'w, const PARTS: Parts>(
        &'w self,
        frame: &Frame,
        work: &'w mut [u32],
    ) -> Result<Pipeline<'w>, InputError> {
        match self {
            Self::Picture(picture) if PARTS != parts::NONE => {
                picture.start_frame::<PARTS>(frame, work)
            }
            Self::Row(_) | Self::Picture(_) => Err(InputError::NeedsRow),
        }
    }

    /// Doubles the fences `times`, and says whether this front end has any.
    #[cfg(feature = "learn")]
    pub(crate) fn widen_fences(&mut self, times: u8) -> bool {
        let Self::Row(row) = self else { return false };
        row.widening = times;
        true
    }

    #[inline(always)]
    fn check_length(&self, found: usize) -> Result<(), InputError> {
        let expected = self.inputs();
        if found == expected { Ok(()) } else { Err(InputError::WrongLength { expected, found }) }
    }
}
