//! Gathers samples until they complete a frame, and turns that into bands.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque};
use crate::dsp::shift::{copy_samples, shift_down};
use crate::dsp::workspace::{Workspace, words_for};
use crate::error::InputError;
use crate::front_end::sound::bands::{FRAME, bands};
use crate::front_end::sound::fields::Analysis;
use crate::front_end::sound::halving::{halve, needed};

/// The samples of the frame under way.
pub(super) struct Framer<'w> {
    analysis: &'w Analysis<'w>,
    /// First the `lowered` samples that the last frame left, and then those at the pushed rate.
    samples: &'w mut [i16],
    scratch: &'w mut [u32],
    lowered: usize,
    filled: usize,
    /// Where `filled` completes the frame.
    full: usize,
}

impl<'w> Framer<'w> {
    #[inline(always)]
    pub fn start(analysis: &'w Analysis<'w>, work: &mut Workspace<'w>) -> Self {
        let samples = work.words(words_for(2 * analysis.span()));
        let samples = bytemuck::try_cast_slice_mut(samples).or_bug();
        let scratch = work.words(FRAME);
        Self { analysis, samples, scratch, lowered: 0, filled: 0, full: analysis.span() }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        self.lowered = 0;
        self.filled = 0;
        self.full = self.analysis.span();
    }

    /// Takes values up to the end of the frame, and says whether they reached it.
    #[inline(always)]
    pub fn take<T: Copy>(&mut self, values: &mut &[T], convert: impl Fn(&[T], &mut [i16])) -> bool {
        let room = self.samples.get_mut(self.filled..self.full).or_bug();
        let taken = values.split_off(..room.len().min(values.len())).or_bug();
        convert(taken, room);
        self.filled += taken.len();
        self.filled == self.full
    }

    /// Writes the bands of the frame that is complete, and starts the next.
    #[inline(never)]
    pub fn finish(&mut self, out: &mut [u8]) {
        let Analysis { halvings, hop, edges } = *self.analysis;
        let mut fresh = self.samples.get_mut(self.lowered..self.full).or_bug();
        for _ in 0..opaque(halvings.into()) {
            fresh = halve(fresh);
            keep_rolled();
        }
        match (self.samples.first_chunk(), self.scratch.first_chunk_mut()) {
            (Some(frame), Some(scratch)) => bands(frame, edges, scratch, out),
            _ => _ = holds(false),
        }

        // Halving has overwritten none of the last pushed samples, which the next frame needs too.
        let shared = needed(0, halvings);
        self.lowered = FRAME.wrapping_sub(hop.into());
        self.filled = self.lowered + shared;
        self.move_down(0, FRAME, self.lowered);
        self.move_down(self.lowered, self.full, shared);
        self.full = self.lowered + needed(hop.into(), halvings);
    }

    /// Moves the last `count` samples before `end` to `start`.
    #[inline(always)]
    fn move_down(&mut self, start: usize, end: usize, count: usize) {
        let samples = self.samples.get_mut(start..end).or_bug();
        let by = samples.len().wrapping_sub(count);
        shift_down(bytemuck::try_cast_slice_mut(samples).or_bug(), 2 * by);
    }
}

impl Analysis<'_> {
    /// The words of workspace for finding bands.
    pub const fn words(&self) -> usize {
        words_for(2 * self.span()) + FRAME
    }

    /// Writes the bands of each whole frame of `samples`, as far as `out` has room for them.
    pub fn spectrogram(
        &self,
        mut samples: &[i16],
        work: &mut [u32],
        mut out: &mut [u8],
    ) -> Result<(), InputError> {
        let mut framer = Framer::start(self, &mut Workspace::new(work, self.words())?);
        while framer.take(&mut samples, copy_samples)
            && let Some(bands) = out.split_off_mut(..self.bands().max(1))
        {
            framer.finish(bands);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn every_frame_is_that_of_its_own_samples_at_any_offset() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let samples: [i16; 9000] = core::array::from_fn(|_| rng.random_range(-900..900));
        let raised = samples.map(|sample| sample + 2000);
        for (halvings, hop) in [(0, 256), (0, 221), (1, 160), (1, 33), (2, 240), (3, 32)] {
            let analysis = Analysis { halvings, hop, edges: &[2, 9, 30, 70, 128] };
            let (mut work, mut all) = ([7; 1600], [[0; 3]; 200]);
            analysis.spectrogram(&samples, &mut work, all.as_flattened_mut()).unwrap();
            let frames = analysis.frames(samples.len());
            assert_eq!(all.iter().filter(|bands| bands[0] > 0).count(), frames);
            for (at, expected) in all[..frames].iter().enumerate() {
                let (own, mut found) =
                    (&raised[at * analysis.stride()..][..analysis.span()], [0; 3]);
                analysis.spectrogram(own, &mut work, &mut found).unwrap();
                assert_eq!(found, *expected, "{analysis:?}, frame {at}");
            }
        }
    }
}
