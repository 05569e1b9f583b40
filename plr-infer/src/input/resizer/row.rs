//! The resizer's inner loops, which add one source row to the sums of a target row.
//!
//! A target takes a run of pixels whole, and hands the unused part of the last one to the next.

use super::pixels::{Bytes, Pixels, Rgb565, Yuv};
use crate::assembly::{keep_rolled, opaque_slice};
use crate::input::PixelFormat;

/// How pixels map to targets along a row. `row.s` reads these fields.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Across {
    /// A target's length, in whole pixels and what remains.
    whole: usize,
    remainder: u32,
    /// A pixel's length, which is the number of targets.
    length: u32,
    /// How much of the source row's height lies in the target row.
    height: u32,
    /// Drops low bits of the sums, for frames whose sums would overflow.
    shift: u32,
}

impl Across {
    #[inline(always)]
    pub fn new(from: usize, to: usize, shift: u32) -> Self {
        let to = to.max(1);
        let (whole, remainder) = (from / to, (from % to) as u32);
        Self { whole, remainder, length: to as u32, height: 0, shift }
    }

    #[inline(always)]
    pub fn with_height(self, height: u32) -> Self {
        Self { height, ..self }
    }

    /// Adds the one byte of each pixel from `left` on, or the Y of YUV.
    #[inline(always)]
    pub fn add_grey(&self, format: PixelFormat, row: &[u8], left: usize, sums: &mut [u32]) {
        if format == PixelFormat::Yuv422 {
            return self.add_bytes::<1, 2>(row, left, sums.as_chunks_mut().0);
        }
        let row = row.get(left..).unwrap_or_default();
        match (self.whole, self.remainder | self.shift) {
            (2, 0) => self.add_blocks::<2>(row, sums),
            (3, 0) => self.add_blocks::<3>(row, sums),
            (4, 0) => self.add_blocks::<4>(row, sums),
            _ => self.add_bytes::<1, 1>(row, 0, sums.as_chunks_mut().0),
        }
    }

    /// Adds the red, green and blue of each pixel from `left` on.
    #[inline(always)]
    pub fn add_colour(&self, format: PixelFormat, row: &[u8], left: usize, sums: &mut [u32]) {
        let sums = sums.as_chunks_mut().0;
        match format {
            // Grey frames are read as grey.
            PixelFormat::Rgb888 | PixelFormat::Grey => self.add_bytes::<3, 3>(row, left, sums),
            PixelFormat::Rgb565 | PixelFormat::Rgb565BigEndian => {
                let rotation = if format == PixelFormat::Rgb565 { 0 } else { 8 };
                self.add(&Rgb565 { row, rotation }, left, sums);
            }
            PixelFormat::Yuv422 => self.add(&Yuv(row), left, sums),
        }
    }

    /// Each target is exactly `RATIO` pixels.
    #[inline(always)]
    fn add_blocks<const RATIO: usize>(&self, row: &[u8], sums: &mut [u32]) {
        let weight = self.length * self.height;
        for (sum, block) in opaque_slice(sums).iter_mut().zip(row.as_chunks::<RATIO>().0) {
            *sum += weight * super::blocks::total(block);
            keep_rolled();
        }
    }

    /// Adds pixels of `APART` bytes, whose first `N` are the channels.
    #[inline(always)]
    fn add_bytes<const N: usize, const APART: usize>(
        &self,
        row: &[u8],
        left: usize,
        sums: &mut [[u32; N]],
    ) {
        #[cfg(kernel)]
        if self.whole > 0 {
            return self
                .add_in_assembly::<N, APART>(row.get(APART * left..).unwrap_or_default(), sums);
        }
        self.add(&Bytes::<N, APART>(row), left, sums);
    }

    #[cfg(kernel)]
    #[inline(always)]
    #[allow(unsafe_code)]
    fn add_in_assembly<const N: usize, const APART: usize>(
        &self,
        row: &[u8],
        sums: &mut [[u32; N]],
    ) {
        unsafe extern "C" {
            fn plr_infer_add_grey(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
            fn plr_infer_add_luma(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
            fn plr_infer_add_channel(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
            #[cfg(any(kernel = "dsp", kernel = "mve"))]
            fn plr_infer_add_grey_words(sums: *mut u32, end: *mut u32, row: *const u8, _: &Across);
        }
        let add = match APART {
            #[cfg(any(kernel = "dsp", kernel = "mve"))]
            1 if self.whole >= 4 => plr_infer_add_grey_words,
            1 => plr_infer_add_grey,
            2 => plr_infer_add_luma,
            _ => plr_infer_add_channel,
        };
        let pixels = self.whole * self.length as usize + self.remainder as usize;
        if sums.len() != self.length as usize || row.len() < pixels * APART {
            return;
        }
        let sums = sums.as_flattened_mut().as_mut_ptr_range();
        for channel in 0..N {
            let (start, end) = (sums.start.wrapping_add(channel), sums.end.wrapping_add(channel));
            // SAFETY: there are sums for every target, at least one, and the row has their pixels.
            unsafe { add(start, end, row.as_ptr().add(channel), self) };
        }
    }

    #[inline(always)]
    fn add<const N: usize>(&self, row: &impl Pixels<N>, mut x: usize, sums: &mut [[u32; N]]) {
        let (mut unused, mut carried) = (0_u32, [0; N]);
        for sums in opaque_slice(sums) {
            let is_longer = unused < self.remainder;
            unused = unused + if is_longer { self.length } else { 0 } - self.remainder;
            let end = x + self.whole + usize::from(is_longer);
            let last = row.at(end.wrapping_sub(1));
            let run = if cfg!(kernel) || end > x + 2 {
                row.total(x, end)
            } else {
                // The host's vector loops take long to start.
                let (first, has_first) = (row.at(x), u32::from(end == x + 2));
                core::array::from_fn(|at| first[at] * has_first + last[at] * u32::from(end > x))
            };
            for channel in 0..N {
                let handed_on = last[channel] * unused;
                let across = run[channel] * self.length + carried[channel] - handed_on;
                sums[channel] += across.wrapping_shr(self.shift) * self.height;
                carried[channel] = handed_on;
            }
            x = end;
            keep_rolled();
        }
    }
}
