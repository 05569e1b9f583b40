//! Takes samples as they arrive, and makes a window's features.

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::dsp::shift::copy_samples;
use crate::dsp::workspace::Workspace;
use crate::error::InputError;
use crate::front_end::filters::run::FilterRun;
use crate::front_end::parts::{self, Parts};
use crate::front_end::readings::Readings;
use crate::front_end::readings::sealed::Sealed;
use crate::front_end::sound::framer::Framer;
use crate::front_end::sound::layout::Sound;
use crate::front_end::stretch::{Sink, Stretcher};

/// The frame under way, and the state of the filters.
pub(crate) struct SoundRun<'w> {
    framer: Framer<'w>,
    pub filters: FilterRun<'w>,
    bands: usize,
}

impl<'w> SoundRun<'w> {
    /// With `single`, no window follows the first.
    #[inline(always)]
    pub fn start(sound: &'w Sound<'w>, work: &mut Workspace<'w>, single: bool) -> Self {
        Self {
            framer: Framer::start(&sound.analysis, work),
            filters: FilterRun::start(&sound.filters, work, single),
            bands: sound.analysis.bands(),
        }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        self.framer.reset();
        self.filters.reset();
    }

    /// Only NaN is out of range: a microphone may clip.
    #[inline(always)]
    pub fn take<const PARTS: Parts>(&mut self, values: Readings<'_>) -> Option<usize> {
        match values {
            Readings::Integers(samples) => {
                self.take_as::<PARTS, _>(samples, copy_samples);
                None
            }
            Readings::Floats(values) => {
                self.take_as::<PARTS, _>(values, |values, samples| {
                    for (sample, &value) in samples.iter_mut().zip(values) {
                        *sample = sample_of(value);
                        keep_rolled();
                    }
                });
                values.iter().rposition(|value| {
                    keep_rolled();
                    !value.is_number()
                })
            }
        }
    }

    #[inline(always)]
    fn take_as<const PARTS: Parts, T: Copy>(
        &mut self,
        mut values: &[T],
        convert: impl Fn(&[T], &mut [i16]),
    ) {
        while self.framer.take(&mut values, &convert) {
            self.framer.finish(self.filters.room().get_mut(..self.bands).or_bug());
            self.filters.advance::<PARTS>(self.bands);
        }
    }

    /// Writes the features of the window that has just ended.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, features: &mut [u8]) {
        let mut sink = Stretcher { features, stretch: &[] };
        self.filters.pool::<PARTS>(&mut |feature| sink.give(feature));
    }
}

impl Sound<'_> {
    /// Writes the features of a window from its [`spectrogram`](super::fields::Analysis::spectrogram).
    pub fn of_bands(
        &self,
        bands: &[u8],
        work: &mut [u32],
        features: &mut [u8],
    ) -> Result<(), InputError> {
        let expected = self.analysis.frames(self.inputs()) * self.analysis.bands();
        if bands.len() != expected {
            return Err(InputError::WrongLength { expected, found: bands.len() });
        }
        let mut work = Workspace::new(work, self.filters.words())?;
        let mut filters = FilterRun::start(&self.filters, &mut work, true);
        for frame in bands.chunks(self.analysis.bands().max(1)) {
            filters.push::<{ parts::ALL }>(frame);
        }
        let mut sink = Stretcher { features, stretch: &[] };
        filters.pool::<{ parts::ALL }>(&mut |feature| sink.give(feature));
        Ok(())
    }

    /// Gives the `features` of each window of a longer spectrogram, as a stream makes them.
    pub fn stream_bands(
        &self,
        bands: &[u8],
        work: &mut [u32],
        features: &mut [u8],
        give: &mut dyn FnMut(&[u8]),
    ) -> Result<(), InputError> {
        let mut work = Workspace::new(work, self.filters.words())?;
        let mut filters = FilterRun::start(&self.filters, &mut work, false);
        let mut missing = self.analysis.frames(self.inputs());
        for frame in bands.chunks_exact(self.analysis.bands().max(1)) {
            filters.push::<{ parts::ALL }>(frame);
            missing -= 1;
            if missing == 0 {
                let mut sink = Stretcher { features, stretch: &[] };
                filters.pool::<{ parts::ALL }>(&mut |feature| sink.give(feature));
                give(features);
                missing = self.timing.step as usize / self.analysis.stride();
            }
        }
        Ok(())
    }
}

/// 32,768 times `value`, rounded and saturated. Taking it apart links no floating-point code.
#[inline(always)]
fn sample_of(value: f32) -> i16 {
    let bits = value.to_bits();
    let mantissa = (bits << 8 | 1 << 31) >> 8;
    let shift = 134_u32.saturating_sub(bits << 1 >> 24).min(31);
    let size = ((mantissa >> shift).min(1 << 16) as i32 + 1) >> 1;
    if value.is_sign_negative() { (-size) as i16 } else { size.min(i16::MAX.into()) as i16 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn floats_become_the_nearest_sample() {
        let steps = (-140_000..140_000).map(|quarters| quarters as f32 / 131_072.0);
        for value in steps.chain([1e-30, -0.0, 3e38, -3e38]) {
            assert_eq!(super::sample_of(value), libm::roundf(value * 32_768.0) as i16, "{value}");
        }
    }
}
