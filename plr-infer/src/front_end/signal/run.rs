//! Takes readings as they arrive, and makes a window's features.

use crate::arch::Native;
use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;
use crate::arch::operands::scaler::{Packed, Run, Scaler};
use crate::dsp::shift::shift_down;
use crate::dsp::workspace::Workspace;
use crate::error::InputError;
use crate::front_end::filters::run::FilterRun;
use crate::front_end::parts::{self, Parts};
use crate::front_end::readings::Readings;
use crate::front_end::signal::channel::Channel;
use crate::front_end::signal::layout::{BATCH, Signal};
use crate::front_end::signal::spectrum::Progress;
use crate::front_end::signal::{pairs, rotation, shape, summaries};
use crate::front_end::stretch::{Sink, Stretcher};

const WEIGHTLESS: Parts =
    parts::SUMMARIES | parts::PAIRS | parts::ROTATION | parts::SPECTRUM | parts::SHAPE;

/// The levels of the window under way, and the state of the filters.
pub(crate) struct SignalRun<'w> {
    signal: &'w Signal<'w>,
    /// Kept apart from the sizes, since a learner may have removed them.
    fences: &'w [u8],
    scalers: &'w mut [Packed],
    /// One channel's window after another, or nothing if only filters look at them.
    levels: &'w mut [i16],
    /// Each channel's sums of powers, if the next window shares frames with this one.
    powers: &'w mut [u32],
    progress: Progress,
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
            powers: work.words(signal.spectrum_words()),
            progress: Progress::default(),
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
        self.progress = Progress::default();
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
        let mut last_out_of_range = None;
        let mut start = 0;
        while start < values.len() {
            let Some((taken, outliers_end)) = self.take_some::<PARTS>(values, start) else {
                holds(false);
                break;
            };
            // Windows hold whole readings, so any value of a reading stands for its outlier.
            if outliers_end > 0 {
                last_out_of_range = Some(start + (outliers_end - 1) * self.signal.channels());
            }
            start += taken;
        }
        last_out_of_range
    }

    /// Takes whole readings from `start` on, or no more than the rest of one. It gives the values
    /// that it took, and the readings up to the last one that is out of range. `None` is a bug.
    #[inline(always)]
    fn take_some<const PARTS: Parts>(
        &mut self,
        values: Readings<'_>,
        start: usize,
    ) -> Option<(usize, usize)> {
        let (window, channels) = (self.signal.window(), self.signal.channels());
        let as_float = matches!(values, Readings::Integers(_)) && !self.takes_integers;
        let left = values.len() - start;
        // A model of one channel then needs no code for parts of readings.
        let (channel, width) = match channels {
            1 => (0, 1),
            _ if as_float => (self.channel, 1),
            _ => (self.channel, (channels - self.channel).min(left)),
        };
        let mut count = match width {
            _ if width < channels || as_float => 1,
            1 => left,
            _ => Native::quotient(left as u32, channels as u32) as usize,
        };
        let (levels, pitch) = if self.signal.level_words() > 0 && self.reading >= 0 {
            (self.levels.get_mut(channel * window + self.reading as usize..)?, window)
        } else {
            // No level is kept between two windows, or for filters alone.
            let gap = if self.reading < 0 { self.reading.unsigned_abs() } else { BATCH };
            count = count.min(gap).min(BATCH);
            (bytemuck::try_cast_slice_mut(self.scratch).ok()?, BATCH)
        };
        let scalers = self.scalers.get(channel..)?.get(..width)?;
        let mut outliers_end = 0;
        for (at, scaler) in scalers.iter().enumerate() {
            let levels = levels.get_mut(at * pitch..)?.get_mut(..count)?;
            let own = Column { values, start: start + at, stride: channels as u8 };
            outliers_end = outliers_end.max(own.scale(scaler, as_float, levels)?);
            keep_rolled();
        }
        if PARTS & parts::FILTERS != 0 && self.signal.filters.features() > 0 {
            feed::<PARTS>(&mut self.filters, scalers, levels, pitch, count)?;
        }
        self.channel = channel + width;
        if self.channel == channels {
            self.channel = 0;
            self.reading += count as isize;
        }
        Some((count * width, outliers_end))
    }

    /// Writes the features of the window that has just ended, and moves on by a step.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, features: &mut [u8]) {
        self.give::<PARTS>(&mut Stretcher { features, stretch: self.signal.stretch });
    }

    /// The same, but gives each feature in sixteenths, before it is stretched.
    #[inline(always)]
    pub fn give<const PARTS: Parts>(&mut self, sink: &mut (impl Sink + ?Sized)) {
        let signal = self.signal;
        let window = signal.window();
        if PARTS & parts::SUMMARIES != 0 && signal.lags > 0 {
            for_each_channel(signal, self.levels, |levels, gain| {
                summaries::give(levels, gain, signal.lags, self.scratch, &mut one_by_one(sink));
            });
        }
        if PARTS & parts::PAIRS != 0 && signal.pairs {
            pairs::give(
                self.levels,
                signal.channels(),
                window,
                self.scratch,
                &mut one_by_one(sink),
            );
        }
        if PARTS & parts::ROTATION != 0 && signal.rotation {
            rotation::give(self.levels, window, &mut one_by_one(sink));
        }
        if PARTS & parts::SPECTRUM != 0 && signal.spectrum.features() > 0 {
            holds(self.give_spectrum::<PARTS>(sink).is_some());
        }
        if PARTS & parts::SHAPE != 0 && signal.shape_points > 0 {
            for_each_channel(signal, self.levels, |levels, gain| {
                shape::give(levels, gain, signal.shape_points.into(), &mut one_by_one(sink));
            });
        }
        if PARTS & parts::FILTERS != 0 && signal.filters.features() > 0 {
            self.filters.pool::<PARTS>(&mut one_by_one(sink));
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

    /// `None` is a bug.
    #[inline(always)]
    fn give_spectrum<const PARTS: Parts>(&mut self, sink: &mut (impl Sink + ?Sized)) -> Option<()> {
        let (signal, bands) = (self.signal, &self.signal.spectrum);
        let (mut levels, mut powers) = (&*self.levels, &mut *self.powers);
        while let Some(levels) = levels.split_off(..signal.window()) {
            let kept = powers.split_off_mut(..bands.kept_words())?;
            sink.give_all(bands.of::<PARTS>(levels, self.progress, kept, self.scratch)?);
            keep_rolled();
        }
        self.progress = bands.after(self.progress);
        Some(())
    }
}

/// One channel of some readings.
struct Column<'a> {
    values: Readings<'a>,
    start: usize,
    stride: u8,
}

impl Column<'_> {
    /// Fills `levels`, and gives their count up to the last one that is out of range. With `as_float`, there
    /// is one level, for an integer that the scaler takes only as a float.
    #[inline(always)]
    fn scale(self, scaler: &Packed, as_float: bool, levels: &mut [i16]) -> Option<usize> {
        let float;
        let floats = match self.values {
            Readings::Floats(values) => values.get(self.start..)?,
            Readings::Integers(values) if as_float => {
                float = [to_float(*values.get(self.start)?)];
                &float
            }
            Readings::Integers(values) => {
                let run = Run::new(values.get(self.start..)?, self.stride, scaler, levels);
                return run.map(Native::scale_integers);
            }
        };
        Run::new(floats, self.stride, scaler, levels).map(Native::scale_floats)
    }
}

/// Gives the filters the bytes of `count` readings, or of a part of one. Each scaler's levels lie
/// `pitch` after those of the one before.
#[inline(always)]
fn feed<const PARTS: Parts>(
    filters: &mut FilterRun<'_>,
    scalers: &[Packed],
    levels: &[i16],
    pitch: usize,
    count: usize,
) -> Option<()> {
    for reading in 0..count {
        let mut place = reading;
        for (byte, scaler) in filters.room().iter_mut().zip(scalers) {
            *byte = Scaler::unpack(scaler).byte(*levels.get(place)?);
            place += pitch;
            keep_rolled();
        }
        filters.advance::<PARTS>(scalers.len());
        keep_rolled();
    }
    Some(())
}

#[inline(always)]
fn one_by_one(sink: &mut (impl Sink + ?Sized)) -> impl FnMut(i32) {
    |feature| sink.give(feature)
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
