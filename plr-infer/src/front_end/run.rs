//! The state of a front end that takes readings over time.

use crate::error::InputError;
use crate::front_end::filters::run::FilterRun;
use crate::front_end::parts::{self, Parts};
use crate::front_end::readings::Readings;
use crate::front_end::signal::run::SignalRun;
use crate::front_end::sound::run::SoundRun;

/// What a front end keeps of the readings so far. Its owner counts them, and says when a window
/// ends.
pub(crate) enum Run<'w> {
    Signal(SignalRun<'w>),
    Sound(SoundRun<'w>),
}

impl<'w> Run<'w> {
    #[inline(always)]
    pub fn filters(&mut self) -> &mut FilterRun<'w> {
        match self {
            Self::Signal(run) => &mut run.filters,
            Self::Sound(run) => &mut run.filters,
        }
    }

    /// Takes values that do not reach past the window's end, and gives a place in the last reading
    /// that is out of range.
    #[inline(always)]
    pub fn take<const PARTS: Parts>(&mut self, values: Readings<'_>) -> Option<usize> {
        match self {
            Self::Signal(run) if PARTS & parts::SIGNAL != 0 => run.take::<PARTS>(values),
            Self::Sound(run) if PARTS & parts::SOUND != 0 => run.take::<PARTS>(values),
            _ => None,
        }
    }

    /// Writes the features of the window that has just ended, and moves on by a step.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, features: &mut [u8]) {
        match self {
            Self::Signal(run) if PARTS & parts::SIGNAL != 0 => run.finish::<PARTS>(features),
            Self::Sound(run) if PARTS & parts::SOUND != 0 => run.finish::<PARTS>(features),
            _ => {}
        }
    }

    /// Forgets every reading.
    #[inline(always)]
    pub fn reset(&mut self) {
        match self {
            Self::Signal(run) => run.reset(),
            Self::Sound(run) => run.reset(),
        }
    }

    /// Says what a pushed value of 1 is in the units of the training data.
    #[inline(always)]
    pub fn set_scale(&mut self, scales: &[f32]) -> Result<(), InputError> {
        match self {
            Self::Signal(run) => run.set_scale(scales),
            Self::Sound(_) => Err(InputError::InvalidScale),
        }
    }
}
