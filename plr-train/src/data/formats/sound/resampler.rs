//! Changes the rate of sound with rubato, a block at a time, so that a long file needs no more
//! memory than its result.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

use crate::base::data_error::Parsed;

/// The samples that rubato takes at once.
const CHUNK: usize = 2048;
/// The filter's length, in samples of the lower rate.
const TAPS: f64 = 64.0;

/// Takes samples from -1 to 1, and gives 16-bit ones at another rate.
pub(super) struct Resampler {
    filter: Async<f32>,
    ratio: f64,
    waiting: Vec<f32>,
    scratch: Vec<f32>,
    /// The samples still to be dropped from the start, which are the filter's delay.
    delay: usize,
    taken: usize,
    /// The first sample. The filter sees the sound less this, so that an offset does not click.
    level: f32,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Parsed<Self> {
        let ratio = f64::from(to) / f64::from(from);
        let length = (TAPS / ratio.min(1.0)) as usize;
        let design = SincInterpolationParameters::new(length, WindowFunction::Blackman2)
            .interpolation(SincInterpolationType::Linear)
            .oversampling_factor(32);
        let filter =
            Async::new_sinc(ratio, 1.0, &design, CHUNK, 1, FixedAsync::Input).map_err(failure)?;
        Ok(Self {
            ratio,
            waiting: Vec::new(),
            scratch: vec![0.0; filter.output_frames_max()],
            delay: filter.output_delay(),
            taken: 0,
            level: 0.0,
            filter,
        })
    }

    pub fn push(&mut self, block: &[f32], out: &mut Vec<i16>) -> Parsed<()> {
        if self.taken == 0 {
            self.level = block.first().copied().unwrap_or(0.0);
        }
        self.taken += block.len();
        self.waiting.extend(block.iter().map(|sample| sample - self.level));
        self.drain(out)
    }

    /// Flushes the filter, so that the result lasts as long as the input.
    pub fn finish(mut self, out: &mut Vec<i16>) -> Parsed<()> {
        let length = ((self.taken as f64 * self.ratio).round() as usize).max(self.taken.min(1));
        let last = self.waiting.last().copied().unwrap_or(0.0);
        let mut tail = Vec::new();
        while out.len() + tail.len() < length {
            self.waiting.resize(CHUNK, last);
            self.drain(&mut tail)?;
        }
        tail.truncate(length.saturating_sub(out.len()));
        out.reserve_exact(tail.len());
        out.extend(tail);
        Ok(())
    }

    fn drain(&mut self, out: &mut Vec<i16>) -> Parsed<()> {
        for chunk in self.waiting.chunks_exact(CHUNK) {
            let room = self.scratch.len();
            let input = InterleavedSlice::new(chunk, 1, CHUNK).map_err(failure)?;
            let mut output =
                InterleavedSlice::new_mut(&mut self.scratch, 1, room).map_err(failure)?;
            let (_, made) =
                self.filter.process_into_buffer(&input, &mut output, None).map_err(failure)?;
            let dropped = self.delay.min(made);
            self.delay -= dropped;
            let made = self.scratch[dropped..made].iter();
            out.extend(made.map(|sample| to_16_bits(sample + self.level)));
        }
        self.waiting.drain(..self.waiting.len() / CHUNK * CHUNK);
        Ok(())
    }
}

/// The cast saturates, so a float file that is louder than full scale clips.
pub(super) fn to_16_bits(sample: f32) -> i16 {
    (sample * 32768.0 + 0.5f32.copysign(sample)) as i16
}

fn failure(cause: impl std::fmt::Display) -> String {
    format!("its rate cannot be changed: {cause}")
}
