//! Adds one source row to the sums of a resized row.
//!
//! A target takes a run of pixels whole, and hands the unused part of the last one to the next.

use crate::arch::bugs::OrBug;
use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled, opaque_slice};
use crate::arch::operands::across::Across;

/// A row of pixels with `N` channels.
pub(crate) trait Pixels<const N: usize> {
    /// The pixel at `x`, or black outside the row: an empty run asks for one, and gives it no weight.
    fn at(&self, x: usize) -> [u32; N];

    /// The sum of the pixels from `start` up to `end`.
    fn total(&self, start: usize, end: usize) -> [u32; N];
}

/// The sum of each channel.
#[inline(always)]
pub(crate) fn add_up<const N: usize>(pixels: impl Iterator<Item = [u32; N]>) -> [u32; N] {
    let mut total = [0; N];
    for pixel in pixels {
        for channel in 0..N {
            total[channel] += pixel[channel];
        }
        keep_rolled();
    }
    total
}

/// Pixels of `APART` bytes, whose first `N` are the channels.
struct Bytes<'a, const N: usize, const APART: usize>(&'a [u8]);

impl<const N: usize, const APART: usize> Bytes<'_, N, APART> {
    #[inline(always)]
    fn channels(pixel: &[u8; APART]) -> [u32; N] {
        let mut channels = [0; N];
        for channel in 0..N {
            channels[channel] = pixel[channel].into();
        }
        channels
    }
}

impl<const N: usize, const APART: usize> Pixels<N> for Bytes<'_, N, APART> {
    #[inline(always)]
    fn at(&self, x: usize) -> [u32; N] {
        self.0.as_chunks().0.get(x).map_or([0; N], Self::channels)
    }

    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> [u32; N] {
        add_up(self.0.as_chunks().0.get(start..end).or_bug().iter().map(Self::channels))
    }
}

/// Adds pixels of `APART` bytes, whose first `N` are the channels, from `left` on.
#[inline(always)]
pub(in crate::arch) fn add_bytes<const N: usize, const APART: usize>(
    across: &Across,
    row: &[u8],
    left: usize,
    sums: &mut [[u32; N]],
) {
    add_pixels(across, &Bytes::<N, APART>(row), left, sums);
}

/// Adds the pixels from `x` on.
#[inline(always)]
pub(crate) fn add_pixels<const N: usize>(
    across: &Across,
    row: &impl Pixels<N>,
    mut x: usize,
    sums: &mut [[u32; N]],
) {
    let mut unused = 0_u32;
    let mut carried = [0; N];
    for sums in opaque_slice(sums) {
        let is_longer = unused < across.remainder;
        unused = unused + if is_longer { across.length } else { 0 } - across.remainder;
        let end = x + across.whole + usize::from(is_longer);
        let last = row.at(end.wrapping_sub(1));
        let run = if IS_MICROCONTROLLER || end > x + 2 {
            row.total(x, end)
        } else {
            // The host's vector loops take long to start.
            let first = row.at(x);
            let has_first = u32::from(end == x + 2);
            core::array::from_fn(|at| first[at] * has_first + last[at] * u32::from(end > x))
        };
        for channel in 0..N {
            let handed_on = last[channel] * unused;
            let covered = run[channel] * across.length + carried[channel] - handed_on;
            sums[channel] += covered.wrapping_shr(across.shift) * across.height;
            carried[channel] = handed_on;
        }
        x = end;
        keep_rolled();
    }
}
