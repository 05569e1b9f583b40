//! The checked sizes of the front end `signal`.

use crate::arch::operands::backlog;
use crate::arch::operands::scaler::{MAX_EXPONENT, Packed};
use crate::dsp::workspace::words_for;
use crate::error::{LoadError, attempt, require};
use crate::format::fields::Fields;
use crate::format::limits::MAX_FEATURES;
use crate::format::timing::Timing;
use crate::front_end::filters::layout::Filters;
use crate::front_end::parts::{self, Parts, when};
use crate::front_end::signal::fields::{MAX_CHANNELS, MAX_LAGS, MAX_WINDOW, SignalFields};
use crate::front_end::signal::spectrum::Bands;
use crate::front_end::signal::{pairs, rotation, summaries};

/// The readings that are scaled at once where no window keeps their levels.
pub(super) const BATCH: usize = 16;

/// How a window of readings becomes features.
#[derive(Clone, Copy, Debug)]
pub struct Signal<'a> {
    pub(super) timing: Timing,
    pub(super) channels: &'a [[u8; 4]],
    /// How far each channel may lie out, in units of 256 levels, or nothing if none has a limit.
    pub(super) fences: &'a [u8],
    pub(super) stretch: &'a [[u8; 2]],
    pub(super) filters: Filters<'a>,
    /// These four are found once, so that firmware that loads no signals links no code for them.
    features: u16,
    pub(super) scratch_words: u16,
    pub(crate) backlog_words: u8,
    words: u32,
    pub(super) spectrum: Bands,
    pub(super) shape_points: u16,
    pub(super) lags: u8,
    pub(super) pairs: bool,
    pub(super) rotation: bool,
}

impl<'a> Signal<'a> {
    pub(crate) const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        let own = attempt!(SignalFields::read(fields.section));
        let channels = own.channels.len();
        let window = own.timing.window as usize;
        let lags = own.lags as usize;
        let frame = own.spectrum_frame as usize;
        let bands = own.spectrum_bands as usize;
        let points = own.shape_points as usize;
        require!(fields.channels == 0 && channels >= 1 && channels <= MAX_CHANNELS, "channels");
        require!(fields.fences.is_empty() || fields.fences.len() == channels, "fences");
        let mut rest = own.channels;
        while let [[exponent, ..], later @ ..] = rest {
            require!((*exponent as i8 as i32).abs() <= MAX_EXPONENT, "channels");
            rest = later;
        }
        require!(window <= MAX_WINDOW, "window");
        require!(lags <= MAX_LAGS && window >= 1 << lags, "lags");
        require!(!own.pairs || channels > 1 && window > pairs::LONGEST_LAG, "pairs");
        require!(!own.rotation || channels > 1 && window > rotation::LONGEST_LAG, "pairs");
        let step = own.timing.step as usize;
        let Some(spectrum) = Bands::new(frame, bands, window, step) else {
            return Err(LoadError::Invalid { field: "spectrum_frame" });
        };
        require!(points <= window, "shape_points");
        let filters = attempt!(Filters::check(own.filters, fields.order, channels, window, step));

        let mut features = channels * (summaries::features(lags) + bands + points);
        let mut scratch = larger(words_for(2 * BATCH * channels), spectrum.scratch_words());
        if lags > 0 {
            scratch = larger(scratch, summaries::words(window));
        }
        if own.pairs {
            features += pairs::features(channels);
            scratch = larger(scratch, pairs::words(channels));
        }
        if own.rotation {
            features += rotation::features(channels);
        }
        features += filters.features();
        require!(features >= 1 && features <= MAX_FEATURES, "section");
        let (stretch, odd) = own.stretch.as_chunks();
        require!(stretch.len() <= features && odd.is_empty(), "stretch");

        // Whole readings: an eighth of a window, which adds a quarter to the memory of its levels.
        let mut backlog = 0;
        while backlog + channels <= backlog::MOST_WORDS && 8 * backlog < window * channels {
            backlog += channels;
        }

        let mut signal = Self {
            timing: own.timing,
            channels: own.channels,
            fences: fields.fences,
            stretch,
            filters,
            features: features as u16,
            scratch_words: scratch as u16,
            words: 0,
            backlog_words: backlog as u8,
            spectrum,
            shape_points: points as u16,
            lags: lags as u8,
            pairs: own.pairs,
            rotation: own.rotation,
        };
        signal.words = (words_for(features)
            + signal.scaler_words()
            + signal.level_words()
            + signal.spectrum_words()
            + scratch
            + backlog
            + filters.words()) as u32;
        Ok(signal)
    }

    /// The rate, the window and the step.
    pub const fn timing(&self) -> Timing {
        self.timing
    }

    /// The values in a reading.
    pub const fn channels(&self) -> usize {
        self.channels.len()
    }

    /// The learned filters, which may have no layers.
    pub const fn filters(&self) -> &Filters<'a> {
        &self.filters
    }

    pub(crate) const fn inputs(&self) -> usize {
        self.window() * self.channels()
    }

    pub(crate) const fn features(&self) -> usize {
        self.features as usize
    }

    pub(crate) const fn parts(&self) -> Parts {
        parts::SIGNAL
            | when(self.lags > 0, parts::SUMMARIES)
            | when(self.pairs, parts::PAIRS)
            | when(self.rotation, parts::ROTATION)
            | self.spectrum.parts()
            | when(self.shape_points > 0, parts::SHAPE)
            | self.filters.parts()
    }

    /// A window is never classified on the stack.
    pub(crate) const fn sample_words(&self) -> usize {
        0
    }

    pub(crate) const fn workspace_words(&self) -> usize {
        self.words as usize
    }

    /// Lets readings lie anywhere. A level has no room to lie much further out than its fence.
    #[cfg(feature = "learn")]
    pub(crate) fn remove_fences(&mut self) {
        self.fences = &[];
    }

    pub(super) const fn window(&self) -> usize {
        self.timing.window as usize
    }

    pub(super) const fn scaler_words(&self) -> usize {
        self.channels() * words_for(size_of::<Packed>())
    }

    pub(super) const fn spectrum_words(&self) -> usize {
        self.channels() * self.spectrum.kept_words()
    }

    /// Filters alone need no window of levels.
    pub(super) const fn level_words(&self) -> usize {
        if self.features() > self.filters.features() { words_for(2 * self.inputs()) } else { 0 }
    }
}

const fn larger(first: usize, second: usize) -> usize {
    if first > second { first } else { second }
}
