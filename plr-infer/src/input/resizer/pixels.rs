//! Reads and sums the pixels of each format.

use crate::assembly::keep_rolled;

/// A row of pixels with `N` channels.
pub(super) trait Pixels<const N: usize> {
    fn at(&self, x: usize) -> [u32; N];

    /// The sum of the pixels from `start` up to `end`.
    fn total(&self, start: usize, end: usize) -> [u32; N];
}

#[inline(always)]
fn add_up<const N: usize>(pixels: impl Iterator<Item = [u32; N]>) -> [u32; N] {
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
pub(super) struct Bytes<'a, const N: usize, const APART: usize>(pub &'a [u8]);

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
        add_up(self.0.as_chunks().0.get(start..end).unwrap_or_default().iter().map(Self::channels))
    }
}

/// Each channel's top bits are repeated below it, so that white stays 255.
pub(super) struct Rgb565<'a> {
    pub row: &'a [u8],
    /// 8 to swap each pixel's bytes, or 0.
    pub rotation: u32,
}

impl Rgb565<'_> {
    /// The pixels whose channels add up in one word without meeting.
    const BATCH: usize = 32;

    /// Sums with green moved to the high half, which leaves room above each channel.
    #[inline(always)]
    fn batch_total(&self, pixels: &[[u8; 2]]) -> [u32; 3] {
        let (mut whole, mut tops) = (0, 0);
        for &pixel in pixels {
            let twice = u32::from(u16::from_le_bytes(pixel)) * 0x0001_0001;
            let twice = twice.rotate_right(self.rotation);
            whole += twice & 0x07E0_F81F;
            tops += twice & 0x0600_E01C;
            keep_rolled();
        }
        [
            (whole >> 11 & 0x3FF) * 8 + (tops >> 13 & 0xFF),
            (whole >> 21) * 4 + (tops >> 25),
            (whole & 0x7FF) * 8 + (tops >> 2 & 0xFF),
        ]
    }
}

impl Pixels<3> for Rgb565<'_> {
    #[inline(always)]
    fn at(&self, x: usize) -> [u32; 3] {
        self.batch_total(&[self.row.as_chunks().0.get(x).copied().unwrap_or_default()])
    }

    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> [u32; 3] {
        let run = self.row.as_chunks().0.get(start..end).unwrap_or_default();
        add_up(run.chunks(Self::BATCH).map(|batch| self.batch_total(batch)))
    }
}

/// Full-range BT.601, as in JPEG.
pub(super) struct Yuv<'a>(pub &'a [u8]);

impl Pixels<3> for Yuv<'_> {
    #[inline(always)]
    fn at(&self, x: usize) -> [u32; 3] {
        let Some(pair) = self.0.as_chunks::<4>().0.get(x / 2) else { return [0; 3] };
        let y = i32::from(pair[x % 2 * 2]) * 256 + 128;
        let (u, v) = (i32::from(pair[1]) - 128, i32::from(pair[3]) - 128);
        let channel = |value: i32| (value >> 8).clamp(0, 255) as u32;
        [channel(y + 359 * v), channel(y - 88 * u - 183 * v), channel(y + 454 * u)]
    }

    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> [u32; 3] {
        add_up((start..end).map(|x| self.at(x)))
    }
}
