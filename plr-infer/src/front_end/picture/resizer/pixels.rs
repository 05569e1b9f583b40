//! Reads and sums the pixels of the formats whose channels are not plain bytes.

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::arch::portable::resize::{Pixels, add_up};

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
        let mut whole = 0;
        let mut tops = 0;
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
