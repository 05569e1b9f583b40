//! The checked sizes of the front end `sound`.

use crate::dsp::workspace::words_for;
use crate::error::{LoadError, attempt, require};
use crate::format::fields::Fields;
use crate::format::timing::Timing;
use crate::front_end::filters::layout::Filters;
use crate::front_end::parts::{self, Parts};
use crate::front_end::sound::fields::{Analysis, SoundFields};

/// How a window of sound becomes features.
#[derive(Clone, Copy, Debug)]
pub struct Sound<'a> {
    pub(crate) timing: Timing,
    pub(super) analysis: Analysis<'a>,
    pub(crate) filters: Filters<'a>,
    /// These two are found once, so that firmware that loads no sound links no code for them.
    features: u8,
    words: u32,
}

impl<'a> Sound<'a> {
    /// Enough that samples may be pushed one at a time.
    pub(crate) const BACKLOG_WORDS: usize = 16;

    pub(crate) const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        let SoundFields { timing, analysis, filters } = attempt!(SoundFields::read(fields.section));
        require!(fields.channels == 0, "channels");
        require!(fields.fences.is_empty(), "fences");
        require!(analysis.is_valid(), "bands");
        require!(!filters.is_empty(), "filters");
        let window = analysis.frames(timing.window as usize);
        let (Some(step), Some(0)) = (
            (timing.step as usize).checked_div(analysis.stride()),
            (timing.step as usize).checked_rem(analysis.stride()),
        ) else {
            return Err(LoadError::Invalid { field: "step" });
        };
        let filters =
            attempt!(Filters::check(filters, fields.order, analysis.bands(), window, step));
        let features = filters.features();
        let words = words_for(features) + analysis.words() + filters.words() + Self::BACKLOG_WORDS;
        Ok(Self { timing, analysis, filters, features: features as u8, words: words as u32 })
    }

    pub(crate) const fn inputs(&self) -> usize {
        self.timing.window as usize
    }

    pub(crate) const fn features(&self) -> usize {
        self.features as usize
    }

    pub(crate) const fn parts(&self) -> Parts {
        parts::SOUND | self.filters.parts()
    }

    /// A window is never classified on the stack.
    pub(crate) const fn sample_words(&self) -> usize {
        0
    }

    pub(crate) const fn workspace_words(&self) -> usize {
        self.words as usize
    }
}
