//! The codes that calls return. Their numbers are the header's, and never change.

use core::ffi::c_int;

use plr_infer::InputError;

#[derive(Clone, Copy)]
#[repr(i32)]
#[allow(dead_code, reason = "each kind of model meets only some of them")]
pub enum Error {
    Null = -1,
    Alignment = -2,
    Length = -3,
    Value = -4,
    Frame = -5,
    NotStarted = -6,
    Label = -7,
    Full = -8,
    Singular = -9,
    NoState = -10,
    State = -11,
    Block = -12,
    TooFew = -14,
}

/// Runs a call's body, and gives 0 or its error's code.
#[inline(always)]
pub fn status(body: impl FnOnce() -> Result<(), Error>) -> c_int {
    count(|| body().map(|()| 0))
}

/// Runs a call's body, and gives its count or its error's code.
#[inline(always)]
pub fn count(body: impl FnOnce() -> Result<usize, Error>) -> c_int {
    body().map_or_else(|error| error as c_int, |count| count as c_int)
}

impl From<InputError> for Error {
    #[inline(always)]
    fn from(error: InputError) -> Self {
        match error {
            InputError::WrongLength { .. } | InputError::WorkspaceTooSmall { .. } => Self::Length,
            // Every byte is a valid pixel, and only pictures come in frames.
            _ if cfg!(input = "picture") => Self::Frame,
            _ => Self::Value,
        }
    }
}

#[cfg(feature = "learn")]
impl From<plr_infer::LearnError> for Error {
    fn from(error: plr_infer::LearnError) -> Self {
        use plr_infer::LearnError;
        match error {
            LearnError::Input(cause) => cause.into(),
            LearnError::InvalidLabel => Self::Label,
            LearnError::NoRoomForClass { .. }
            | LearnError::NoRoomForNormal { .. }
            | LearnError::TooManySamples => Self::Full,
            LearnError::TooFewSamples { .. } => Self::TooFew,
            LearnError::Singular => Self::Singular,
            LearnError::BufferTooSmall { .. } => Self::Length,
            LearnError::NoState => Self::NoState,
            _ => Self::State,
        }
    }
}
