//! Takes readings as they arrive, and makes a window's features.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;
use crate::arch::operands::scaler::{Packed, Reading};
use crate::dsp::shift::shift_down;
use crate::dsp::workspace::Workspace;
use crate::error::InputError;
use crate::front_end::filters::run::FilterRun;
use crate::front_end::parts::{self, Parts};
use crate::front_end::readings::Readings;
use crate::front_end::signal::channel::Channel;
use crate::front_end::signal::layout::Signal;
use crate::front_end::signal::{pairs, shape, spectrum, summaries};
use crate::front_end::stretch::stretching;

const WEIGHTLESS: Parts = parts::SUMMARIES | parts::PAIRS | parts::SPECTRUM | parts::SHAPE;

/// The levels of the window under way, and the state of the filters.
pub(crate) struct SignalRun<'w> {
    signal: &'w Signal<'w>,
    /// Kept apart from the sizes, since a learner may have removed them.
    fences: &'w [u8],
    scalers: &'w mut [Packed],
    /// One channel's window after another, or nothing if only filters look at them.
    levels: &'w mut [i16],
    scratch: &'w mut [u32],
    /// The next value's channel, and its reading's place in the window. Between two windows, that
    /// place is negative.
    channel: usize,
    reading: isize,
    /// Whether every scaler takes integers.
    takes_integers: bool,
    pub filters: FilterRun<'w>,
}

impl<'w> SignalRun<'w> {
    /// With `single`, no window follows the first.
    #[inline(always)]
    pub fn start(signal: &'w Signal<'w>, work: &mut Workspace<'w>, single: bool) -> Self {
        let scalers = bytemuck::try_cast_slice_mut(work.words(signal.scaler_words())).or_bug();
        Self {
            signal,
            fences: signal.fences,
            takes_integers: fill_scalers(signal, signal.fences, &[], scalers).or_bug(),
            scalers,
            levels: bytemuck::try_cast_slice_mut(work.words(signal.level_words())).or_bug(),
            scratch: work.words(signal.scratch_words.into()),
            channel: 0,
            reading: 0,
            filters: FilterRun::start(&signal.filters, work, single),
        }
    }

    /// Names the front end that it was started with again. If that is a constant, so is every size
    /// in the code that follows.
    #[inline(always)]
    pub fn bind(&mut self, signal: &'w Signal<'w>) {
        self.signal = signal;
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
        // The first turn writes nothing, so that a bad scale changes nothing.
        fill_scalers(self.signal, self.fences, scales, &mut []).ok_or(InputError::InvalidScale)?;
        self.takes_integers = fill_scalers(self.signal, self.fences, scales, self.scalers).or_bug();
        Ok(())
    }

    #[inline(always)]
    pub fn take<const PARTS: Parts>(&mut self, values: Readings<'_>) -> Option<usize> {
        let has_filters = PARTS & parts::FILTERS != 0 && self.signal.filters.features() > 0;
        let window = self.signal.window();
        let total = values.len();
        let mut last_out_of_range = None;
        let mut start = 0;
        while start < total {
            // One turn takes no more than the rest of a reading.
            let scalers = self.scalers.get(self.channel..).or_bug();
            let mut count = scalers.len().min(total - start).max(1);
            let (spare_bytes, spare_level) = spare(self.scratch);
            let bytes = if has_filters { self.filters.room() } else { spare_bytes };
            let kept =
                self.levels.get_mut((self.channel * window).wrapping_add_signed(self.reading)..);
            let (levels, stride) = match kept {
                Some(levels @ [_, ..]) if self.reading >= 0 => (levels, window as u16),
                // No level is kept between two windows, or for filters alone.
                _ => (spare_level, 0),
            };
            let float;
            let values = match values {
                Readings::Integers(values) if !self.takes_integers => {
                    count = 1;
                    float = [to_float(values.get(start).copied().or_bug())];
                    Readings::Floats(&float)
                }
                Readings::Integers(values) => {
                    Readings::Integers(values.get(start..start + count).or_bug())
                }
                Readings::Floats(values) => {
                    Readings::Floats(values.get(start..start + count).or_bug())
                }
            };
            let out_of_range = match values {
                Readings::Floats(values) => {
                    Reading::new(values, scalers, levels, stride, bytes).map(Native::scale_floats)
                }
                Readings::Integers(values) => {
                    Reading::new(values, scalers, levels, stride, bytes).map(Native::scale_integers)
                }
            };
            // Windows hold whole readings, so any value of this one stands for the one out of range.
            if out_of_range.or_bug() {
                last_out_of_range = Some(start);
            }
            start += count;
            self.channel += count;
            if self.channel == self.scalers.len() {
                self.channel = 0;
                self.reading += 1;
            }
            if has_filters {
                self.filters.advance::<PARTS>(count);
            }
        }
        last_out_of_range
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
    for &channel in signal.channels.iter().take(opaque(signal.channels())) {
        visit(levels.split_off(..signal.window()).or_bug(), Channel::from_bytes(channel).gain);
        keep_rolled();
    }
}

/// Writes as many scalers as there is room for, and says whether all take integers. `scales` has one
/// for each channel, one for all, or none. `None` if one of them is out of range.
#[inline(never)]
fn fill_scalers(
    signal: &Signal<'_>,
    fences: &[u8],
    scales: &[f32],
    scalers: &mut [Packed],
) -> Option<bool> {
    let mut takes_integers = true;
    let mut scale = 1.0;
    for (index, &channel) in signal.channels.iter().enumerate() {
        scale = scales.get(index).copied().unwrap_or(scale);
        // A model need have no fences, and 0 stands for none.
        let fence = fences.get(index).copied().unwrap_or(0);
        let scaler = Channel::from_bytes(channel).scaler(fence, scale)?;
        takes_integers &= scaler.takes_integers();
        if let Some(packed) = scalers.get_mut(index) {
            *packed = scaler.pack();
        }
        keep_rolled();
    }
    Some(takes_integers)
}

/// Room for a reading's bytes, and for one level.
#[inline(always)]
fn spare(scratch: &mut [u32]) -> (&mut [u8], &mut [i16]) {
    let (level, bytes) = scratch.split_at_mut_checked(1).or_bug();
    (bytemuck::try_cast_slice_mut(bytes).or_bug(), bytemuck::try_cast_slice_mut(level).or_bug())
}

/// `f32::from`, which would link floating-point code.
#[cold]
#[inline(never)]
fn to_float(value: i16) -> f32 {
    let size = u32::from(value.unsigned_abs());
    let Some(top) = size.checked_ilog2() else { return 0.0 };
    let sign = u32::from(value < 0) << 31;
    // The mantissa's leading bit adds the last 1 to the exponent.
    f32::from_bits(sign + ((126 + top) << 23) + (size << (23 - top)))
}
