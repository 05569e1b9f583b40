//! Reads and sums the pixels of each packing.

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::arch::operands::packing::Luma;

/// A row of pixels with `N` channels.
pub(super) trait Pixels<const N: usize> {
    /// The pixel at `x`, or black outside the row: an empty run asks for one, and gives it no weight.
    fn at(&self, x: usize) -> [u32; N];

    /// The sum of the pixels from `start` up to `end`.
    fn total(&self, start: usize, end: usize) -> [u32; N];
}

/// The sum of each channel.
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

/// Pixels of `APART` bytes, of which `N` from the `first` on are the channels.
pub(super) struct Bytes<'a, const N: usize, const APART: usize> {
    pub row: &'a [u8],
    pub first: usize,
}

impl<const N: usize, const APART: usize> Bytes<'_, N, APART> {
    #[inline(always)]
    fn channels(&self, pixel: &[u8; APART]) -> [u32; N] {
        let mut channels = [0; N];
        for channel in 0..N {
            channels[channel] = pixel[(self.first + channel) % APART].into();
        }
        channels
    }
}

impl<const N: usize, const APART: usize> Pixels<N> for Bytes<'_, N, APART> {
    #[inline(always)]
    fn at(&self, x: usize) -> [u32; N] {
        self.row.as_chunks().0.get(x).map_or([0; N], |pixel| self.channels(pixel))
    }

    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> [u32; N] {
        let run = self.row.as_chunks().0.get(start..end).or_bug();
        add_up(run.iter().map(|pixel| self.channels(pixel)))
    }
}

/// Each channel's top bits are repeated below it, so that white stays 255.
pub(super) struct Rgb565<'a> {
    pub row: &'a [u8],
    pub is_big_endian: bool,
}

impl Rgb565<'_> {
    /// The pixels whose channels add up in one word without meeting.
    const BATCH: usize = 32;

    /// Sums with green moved to the high half, which leaves room above each channel.
    #[inline(always)]
    fn batch_total(&self, pixels: &[[u8; 2]]) -> [u32; 3] {
        let mut whole = 0;
        let mut tops = 0;
        for &pixel in pixels {
            let twice = u32::from(u16::from_le_bytes(pixel)) * 0x0001_0001;
            let twice = if self.is_big_endian { twice.rotate_right(8) } else { twice };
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
        // Outside the row, the pixel is black.
        self.batch_total(&[self.row.as_chunks().0.get(x).copied().unwrap_or_default()])
    }

    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> [u32; 3] {
        let run = self.row.as_chunks().0.get(start..end).or_bug();
        add_up(run.chunks(Self::BATCH).map(|batch| self.batch_total(batch)))
    }
}

/// Full-range BT.601, as in JPEG.
pub(super) struct Yuv<'a> {
    pub row: &'a [u8],
    pub luma: Luma,
}

impl Yuv<'_> {
    /// The two pixels of a pair, which share what U and V add to each channel.
    #[inline(always)]
    fn pair(&self, bytes: &[u8; 4]) -> [[u32; 3]; 2] {
        let first = self.luma as usize;
        let (u, v) = (i32::from(bytes[1 - first]) - 128, i32::from(bytes[3 - first]) - 128);
        let red = (128 + 359 * v) >> 8;
        let green = (128 - 88 * u - 183 * v) >> 8;
        let blue = (128 + 454 * u) >> 8;
        let (even, odd) = (bytes[first], bytes[first + 2]);
        [
            [tinted(even, red), tinted(even, green), tinted(even, blue)],
            [tinted(odd, red), tinted(odd, green), tinted(odd, blue)],
        ]
    }
}

#[inline(always)]
#[allow(clippy::manual_clamp, reason = "this order compiles to one saturating instruction")]
fn tinted(y: u8, tint: i32) -> u32 {
    (i32::from(y) + tint).min(255).max(0) as u32
}

impl Pixels<3> for Yuv<'_> {
    #[inline(always)]
    fn at(&self, x: usize) -> [u32; 3] {
        let Some(bytes) = self.row.as_chunks::<4>().0.get(x / 2) else { return [0; 3] };
        let y = bytes[x % 2 * 2 + self.luma as usize];
        let mut alone = *bytes;
        alone[self.luma as usize] = y;
        self.pair(&alone)[0]
    }

    #[inline(always)]
    fn total(&self, start: usize, end: usize) -> [u32; 3] {
        let mut total = [0; 3];
        let mut last = [0; 3];
        if start % 2 == 1 && start < end {
            total = self.at(start);
        }
        let pairs = self.row.as_chunks::<4>().0.get(start.div_ceil(2)..end.div_ceil(2)).or_bug();
        for bytes in pairs {
            let [even, odd] = self.pair(bytes);
            for channel in 0..3 {
                total[channel] += even[channel] + odd[channel];
            }
            last = odd;
            keep_rolled();
        }
        if end % 2 == 1 {
            for channel in 0..3 {
                total[channel] -= last[channel];
            }
        }
        total
    }
}
