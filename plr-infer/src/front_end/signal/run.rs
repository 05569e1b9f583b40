//! Takes readings as they arrive, and makes a window's features.

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::dsp::shift::shift_down;
use crate::dsp::workspace::Workspace;
use crate::error::InputError;
use crate::front_end::filters::run::FilterRun;
use crate::front_end::parts::{self, Parts};
use crate::front_end::readings::Readings;
use crate::front_end::signal::channel::Channel;
use crate::front_end::signal::layout::Signal;
use crate::front_end::signal::scaler::{Packed, Scaler};
use crate::front_end::signal::{pairs, shape, spectrum, summaries};
use crate::front_end::stretch::stretching;

const WEIGHTLESS: Parts = parts::SUMMARIES | parts::PAIRS | parts::SPECTRUM | parts::SHAPE;

/// The levels of the window under way, and the state of the filters.
pub(crate) struct SignalRun<'w> {
    signal: &'w Signal<'w>,
    scalers: &'w mut [Packed],
    /// One channel's window after another, or nothing if only filters look at them.
    levels: &'w mut [i16],
    scratch: &'w mut [u32],
    /// The next value's channel, and its reading's place in the window. Between two windows, that
    /// place is negative.
    channel: usize,
    reading: isize,
    filters: FilterRun<'w>,
}

impl<'w> SignalRun<'w> {
    /// With `single`, no window follows the first.
    #[inline(always)]
    pub fn start(signal: &'w Signal<'w>, work: &mut Workspace<'w>, single: bool) -> Self {
        let scalers = bytemuck::try_cast_slice_mut(work.words(signal.scaler_words())).or_bug();
        for (index, packed) in scalers.iter_mut().enumerate() {
            *packed = scaler(signal, index).pack();
            keep_rolled();
        }
        Self {
            signal,
            scalers,
            levels: bytemuck::try_cast_slice_mut(work.words(signal.level_words())).or_bug(),
            scratch: work.words(signal.scratch_words.into()),
            channel: 0,
            reading: 0,
            filters: FilterRun::start(&signal.filters, work, single),
        }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        self.channel = 0;
        self.reading = 0;
        self.filters.reset();
    }

    pub fn set_scale(&mut self, scales: &[f32]) -> Result<(), InputError> {
        let expected = self.scalers.len();
        if scales.len() != 1 && scales.len() != expected {
            return Err(InputError::WrongLength { expected, found: scales.len() });
        }
        if !scales.iter().all(|&scale| Scaler::is_scale(scale)) {
            return Err(InputError::InvalidScale);
        }
        for (index, (packed, &scale)) in
            self.scalers.iter_mut().zip(scales.iter().cycle()).enumerate()
        {
            *packed = scaler(self.signal, index).scaled(scale).pack();
            keep_rolled();
        }
        Ok(())
    }

    #[inline(always)]
    pub fn take<const PARTS: Parts>(&mut self, values: Readings<'_>) -> Option<usize> {
        match values {
            Readings::Floats(values) => self.take_as::<PARTS, _>(values, Scaler::of_float),
            Readings::Integers(values) => self.take_as::<PARTS, _>(values, Scaler::of_integer),
        }
    }

    #[inline(never)]
    fn take_as<const PARTS: Parts, T: Copy>(
        &mut self,
        values: &[T],
        level_of: impl Fn(&Scaler, T) -> i32,
    ) -> Option<usize> {
        let window = self.signal.window();
        let has_filters = PARTS & parts::FILTERS != 0 && self.signal.filters.features() > 0;
        let mut last_stray = None;
        let mut rest = values;
        while !rest.is_empty() {
            // One turn takes no more than the rest of a reading.
            let scalers = self.scalers.get(self.channel..).or_bug();
            let count = scalers.len().min(rest.len()).max(1);
            let before = values.len() - rest.len();
            let taken = rest.split_off(..count).or_bug();
            let bytes = self.filters.room();
            let mut place = match usize::try_from(self.reading) {
                Ok(reading) => self.channel * window + reading,
                Err(_) => self.levels.len(),
            };
            for (at, (&value, packed)) in taken.iter().zip(scalers).enumerate() {
                let scaler = Scaler::unpack(packed);
                let level = level_of(&scaler, value);
                if scaler.strays(level) {
                    last_stray = Some(before + at);
                }
                let level = Scaler::saturated(level);
                // No level is kept between two windows, or for filters alone.
                if let Some(kept) = self.levels.get_mut(place).filter(|_| PARTS & WEIGHTLESS != 0) {
                    *kept = level;
                }
                if let Some(byte) = bytes.get_mut(at).filter(|_| PARTS & parts::FILTERS != 0) {
                    *byte = scaler.byte(level);
                }
                place = place.wrapping_add(window);
                keep_rolled();
            }
            self.channel += count;
            if self.channel == self.scalers.len() {
                self.channel = 0;
                self.reading += 1;
            }
            if has_filters {
                self.filters.advance::<PARTS>(count);
            }
        }
        last_stray
    }

    /// Writes the features of the window that has just ended, and moves on by a step.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, features: &mut [u8]) {
        self.give::<PARTS>(&mut stretching(features, self.signal.stretch));
    }

    /// The same, but gives each feature in sixteenths, before it is stretched.
    #[inline(always)]
    pub fn give<const PARTS: Parts>(&mut self, give: &mut dyn FnMut(i32)) {
        let signal = self.signal;
        let window = signal.window();
        let scratch = &mut *self.scratch;
        if PARTS & parts::SUMMARIES != 0 && signal.lags > 0 {
            for_each_channel(signal, self.levels, |levels, gain| {
                summaries::give(levels, gain, signal.lags, scratch, give);
            });
        }
        if PARTS & parts::PAIRS != 0 && signal.pairs {
            pairs::give(self.levels, signal.channels(), window, scratch, give);
        }
        if PARTS & parts::SPECTRUM != 0 && signal.spectrum_bands > 0 {
            let frame = signal.spectrum_frame.into();
            let bands = signal.spectrum_bands.into();
            for_each_channel(signal, self.levels, |levels, _| {
                spectrum::give::<PARTS>(levels, frame, bands, scratch, give);
            });
        }
        if PARTS & parts::SHAPE != 0 && signal.shape_points > 0 {
            for_each_channel(signal, self.levels, |levels, gain| {
                shape::give(levels, gain, signal.shape_points.into(), give);
            });
        }
        if PARTS & parts::FILTERS != 0 && signal.filters.features() > 0 {
            self.filters.pool::<PARTS>(give);
        }
        let step = signal.timing.step as usize;
        self.reading -= step as isize;
        if PARTS & WEIGHTLESS != 0 && step < window {
            let mut bytes: &mut [u8] = bytemuck::try_cast_slice_mut(self.levels).or_bug();
            while let Some(levels) = bytes.split_off_mut(..2 * window) {
                shift_down(levels, 2 * step);
                keep_rolled();
            }
        }
    }
}

#[inline(always)]
fn for_each_channel(signal: &Signal<'_>, mut levels: &[i16], mut visit: impl FnMut(&[i16], u8)) {
    for &channel in signal.channels {
        visit(levels.split_off(..signal.window()).or_bug(), Channel::from_bytes(channel).gain);
        keep_rolled();
    }
}

/// A channel's scaler for values in the units of the training data.
#[inline(always)]
fn scaler(signal: &Signal<'_>, index: usize) -> Scaler {
    let Channel { exponent, gain, centre } =
        Channel::from_bytes(signal.channels.get(index).copied().or_bug());
    // A model need have no fences, and 0 stands for none.
    Scaler::new(exponent, gain, centre, signal.fences.get(index).copied().unwrap_or(0))
}
