//! From a raw sample to features.
//!
//! A front end is a module here, a variant of [`FrontEnd`], a line in `each!`, and an arm in
//! [`FrontEnd::check`] and in each method for a kind of sample that it takes. Its type has the
//! const functions `check`, `inputs`, `features`, `parts`, `sample_words` and `workspace_words`.

pub(crate) mod filters;
pub mod parts;
pub(crate) mod picture;
pub(crate) mod readings;
pub(crate) mod row;
pub(crate) mod run;
pub(crate) mod signal;
pub(crate) mod sound;
mod stretch;

use crate::dsp::workspace::Workspace;
use crate::error::{InputError, LoadError, attempt, require};
use crate::format::fields::Fields;
use crate::format::timing::{Timing, tag};
use crate::front_end::filters::layout::Filters;
use crate::front_end::parts::Parts;
use crate::front_end::picture::Picture;
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::pipeline::Pipeline;
use crate::front_end::readings::Readings;
use crate::front_end::row::Row;
use crate::front_end::run::Run;
use crate::front_end::signal::layout::Signal;
use crate::front_end::signal::run::SignalRun;
use crate::front_end::sound::layout::Sound;
use crate::front_end::sound::run::SoundRun;

/// A model's checked description of how its samples become features.
///
/// It is a closed enum because models are checked in const functions, which cannot call traits.
#[derive(Clone, Copy, Debug)]
pub enum FrontEnd<'a> {
    /// Scales each column of a sensor row.
    Row(Row<'a>),
    /// Takes a picture's mean values and edges.
    Picture(Picture),
    /// Describes a window of readings.
    Signal(Signal<'a>),
    /// Runs filters on the bands of a window of sound.
    Sound(Sound<'a>),
}

/// Calls the function that every front end has under this name.
macro_rules! each {
    ($front_end:ident.$function:ident()) => {
        match $front_end {
            FrontEnd::Row(row) => row.$function(),
            FrontEnd::Picture(picture) => picture.$function(),
            FrontEnd::Signal(signal) => signal.$function(),
            FrontEnd::Sound(sound) => sound.$function(),
        }
    };
}

impl<'a> FrontEnd<'a> {
    /// Checks the fields that describe the front end.
    pub const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        Self::check_among::<{ parts::ALL }>(fields)
    }

    /// The same, but only the streams among `PARTS` are known.
    pub(crate) const fn check_among<const PARTS: Parts>(
        fields: &Fields<'a>,
    ) -> Result<Self, LoadError> {
        require!(matches!(fields.channels, 0 | 1 | 3), "channels");
        require!(fields.normalize <= 1, "normalize");
        Ok(match fields.section {
            [] if fields.channels == 0 => Self::Row(attempt!(Row::check(fields))),
            [] | [tag::PICTURE, ..] if fields.channels != 0 => {
                Self::Picture(attempt!(Picture::check(fields)))
            }
            [tag::SIGNAL, ..] if PARTS & parts::SIGNAL != 0 => {
                Self::Signal(attempt!(Signal::check(fields)))
            }
            [tag::SOUND, ..] if PARTS & parts::SOUND != 0 => {
                Self::Sound(attempt!(Sound::check(fields)))
            }
            [] | [tag::PICTURE, ..] => return Err(LoadError::Invalid { field: "channels" }),
            &[tag, ..] => return Err(LoadError::UnknownFrontEnd { tag }),
        })
    }

    /// The number of values in a raw sample.
    #[inline(always)]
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
    #[inline(always)]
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

    /// The features of a raw sample given as bytes, and whether it is out of range.
    #[inline(always)]
    pub fn of_bytes<'w, const PARTS: Parts>(
        &self,
        sample: &'w [u8],
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        if self.stream().is_some() {
            return Err(InputError::NeedsWindow);
        }
        self.check_length(sample.len())?;
        match self {
            Self::Row(row) if PARTS & parts::ROW != 0 => {
                row.scale(sample.iter().map(|&value| f32::from(value)), work)
            }
            Self::Picture(picture) => Ok((picture.of_bytes::<PARTS>(sample, work)?, false)),
            _ => Err(self.wrong_kind()),
        }
    }

    /// The features of a sensor row, and whether it is out of range.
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
            _ => Err(self.wrong_kind()),
        }
    }

    /// Prepares for the rows of a camera frame's crop.
    #[inline(always)]
    pub(crate) fn start_frame<'w, const PARTS: Parts>(
        &'w self,
        frame: &Frame,
        work: &'w mut [u32],
        pipeline: &mut Pipeline<'w>,
    ) -> Result<(), InputError> {
        match self {
            Self::Picture(picture) if PARTS != parts::NONE => {
                picture.start_frame::<PARTS>(frame, work, pipeline)
            }
            _ => Err(self.wrong_kind()),
        }
    }

    /// Gives the next row of a frame's crop to a pipeline that this front end started.
    #[inline(always)]
    pub(crate) fn push_row<const PARTS: Parts>(&self, pipeline: &mut Pipeline<'_>, row: &[u8]) {
        if let Self::Picture(picture) = self {
            picture.push_row::<PARTS>(pipeline, row);
        }
    }

    /// The features of a frame, after its last row.
    #[inline(always)]
    pub(crate) fn finish_frame<'w, const PARTS: Parts>(
        &self,
        pipeline: &mut Pipeline<'w>,
    ) -> &'w [u8] {
        match self {
            Self::Picture(picture) => picture.finish_frame::<PARTS>(pipeline),
            _ => &[],
        }
    }

    /// The timing, the values in a reading and the filters, if this front end takes a stream.
    #[inline(always)]
    pub const fn stream(&self) -> Option<(Timing, usize, &Filters<'a>)> {
        match self {
            Self::Signal(signal) => Some((signal.timing(), signal.channels(), signal.filters())),
            Self::Sound(sound) => Some((sound.timing, 1, &sound.filters)),
            _ => None,
        }
    }

    /// The words of its workspace in which a stream holds values back.
    #[inline(always)]
    pub(crate) const fn backlog_words(&self) -> usize {
        match self {
            Self::Signal(signal) => signal.backlog_words as usize,
            Self::Sound(_) => Sound::BACKLOG_WORDS,
            _ => 0,
        }
    }

    /// Prepares for a stream, and gives the room for its features. With `single`, no window
    /// follows the first.
    #[inline(always)]
    pub(crate) fn start_run<'w, const PARTS: Parts>(
        &'w self,
        work: &'w mut [u32],
        single: bool,
    ) -> Result<(Run<'w>, &'w mut [u8]), InputError> {
        let mut work = Workspace::new(work, self.workspace_words() - self.backlog_words())?;
        let features = work.bytes(self.features());
        let run = match self {
            Self::Signal(signal) if PARTS & parts::SIGNAL != 0 => {
                Run::Signal(SignalRun::start(signal, &mut work, single))
            }
            Self::Sound(sound) if PARTS & parts::SOUND != 0 => {
                Run::Sound(SoundRun::start(sound, &mut work, single))
            }
            _ => return Err(self.wrong_kind()),
        };
        Ok((run, features))
    }

    /// Tells a run that it was started with this front end, whose sizes may be constants.
    #[inline(always)]
    pub(crate) fn bind<'w>(&'w self, run: &mut Run<'w>) {
        if let (Self::Signal(signal), Run::Signal(run)) = (self, run) {
            run.bind(signal);
        }
    }

    /// The features of one whole window, and whether it is out of range.
    pub fn of_window<'w>(
        &'w self,
        window: Readings<'_>,
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        let (mut run, features) = self.start_run::<{ parts::ALL }>(work, true)?;
        self.check_length(window.len())?;
        let out_of_range = run.take::<{ parts::ALL }>(window).is_some();
        run.finish::<{ parts::ALL }>(features);
        Ok((features, out_of_range))
    }

    /// Gives each feature of a signal's window in sixteenths, before it is stretched or clamped.
    pub fn unstretched(
        &self,
        window: Readings<'_>,
        work: &mut [u32],
        give: &mut dyn FnMut(i32),
    ) -> Result<(), InputError> {
        let Self::Signal(signal) = self else { return Err(self.wrong_kind()) };
        self.check_length(window.len())?;
        let mut work = Workspace::new(work, self.workspace_words())?;
        let mut run = SignalRun::start(signal, &mut work, true);
        run.take::<{ parts::ALL }>(window);
        run.give::<{ parts::ALL }>(give);
        Ok(())
    }

    /// The error for a kind of sample that this front end does not take.
    #[inline(always)]
    pub(crate) const fn wrong_kind(&self) -> InputError {
        match self {
            Self::Row(_) => InputError::NeedsRow,
            Self::Picture(_) => InputError::NeedsPicture,
            _ => InputError::NeedsWindow,
        }
    }

    /// Doubles the fences `times`, and says whether this front end has any.
    #[cfg(feature = "learn")]
    pub(crate) fn widen_fences(&mut self, times: u8) -> bool {
        match self {
            Self::Row(row) => row.widening = times,
            Self::Signal(signal) if times > 0 => signal.remove_fences(),
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn check_length(&self, found: usize) -> Result<(), InputError> {
        let expected = self.inputs();
        if found == expected { Ok(()) } else { Err(InputError::WrongLength { expected, found }) }
    }
}
