//! Resizing by area, a row at a time.
//!
//! Along each axis a source pixel is `to` units long and a target pixel `from` units, so every
//! overlap is a whole number. A target pixel is the mean over its area, with halves rounded up.

use super::workspace::Workspace;
use super::{Frame, PixelFormat, Size, luma, uses};
use crate::InputError;

/// Above this many source pixels, 255 times their number no longer fits a u32.
const EXACT_AREA: u32 = 1 << 24;

pub(super) struct Resizer<'w> {
    format: PixelFormat,
    left: usize,
    from: Size,
    to: Size,
    channels: usize,
    sums: &'w mut [u32],
    /// The height still missing from the target row.
    missing: usize,
    /// The height of the source row that is not yet used.
    unused: usize,
    /// Drops low bits of the sums, for frames of more than [`EXACT_AREA`] pixels.
    shift: u32,
}

impl<'w> Resizer<'w> {
    /// Resizes the crop of `frame` to `to`, with `channels`. `sums` holds a word for each target
    /// column and each channel that is read.
    pub fn new(frame: &Frame, to: Size, channels: usize, sums: &'w mut [u32]) -> Self {
        sums.fill(0);
        let from = frame.crop;
        let mut shift = 0;
        while from.area() as u32 >> shift > EXACT_AREA {
            shift += 1;
        }
        let (format, left) = (frame.format, frame.left);
        Self {
            format,
            left,
            from,
            to,
            channels,
            sums,
            missing: from.height,
            unused: to.height,
            shift,
        }
    }

    /// Adds a source row until a target row is complete, and then writes that to `out` and returns
    /// true. Call it with the same row until it returns false.
    pub fn pour<const USES: u8>(&mut self, row: &[u8], out: &mut [u8]) -> bool {
        let height = self.unused.min(self.missing);
        let format = self.format;
        let grey = USES & uses::COLOUR == 0 || format.is_read_as_grey(self.channels);
        if height > 0 && grey {
            self.add(height as u32, |x| format.grey_at(row, x));
        } else if height > 0 {
            self.add(height as u32, |x| format.colour_at(row, x));
        }
        self.unused -= height;
        self.missing -= height;
        if self.missing > 0 {
            self.unused = self.to.height;
            return false;
        }
        self.missing = self.from.height;
        self.drain::<USES>(grey, out);
        true
    }

    #[inline(always)]
    fn add<const N: usize>(&mut self, height: u32, pixel_at: impl Fn(usize) -> [u32; N]) {
        let (mut x, mut unused) = (self.left, self.to.width);
        for sums in self.sums.as_chunks_mut::<N>().0.iter_mut().take(self.to.width) {
            let mut across = [0; N];
            let mut missing = self.from.width;
            while missing > 0 {
                let width = unused.min(missing);
                for (across, value) in across.iter_mut().zip(pixel_at(x)) {
                    *across += value * width as u32;
                }
                missing -= width;
                unused -= width;
                if unused == 0 {
                    (x, unused) = (x + 1, self.to.width);
                }
            }
            for (sum, across) in sums.iter_mut().zip(across) {
                *sum += across.wrapping_shr(self.shift) * height;
            }
        }
    }

    fn drain<const USES: u8>(&mut self, grey: bool, out: &mut [u8]) {
        let area = (self.from.area() as u32).wrapping_shr(self.shift).max(1);
        let mean = |sum: &mut u32| ((core::mem::take(sum) + area / 2) / area).min(255) as u8;
        match (grey, USES & uses::COLOUR != 0 && self.channels == 3) {
            (true, false) | (false, true) => {
                out.iter_mut().zip(&mut *self.sums).for_each(|(out, sum)| *out = mean(sum));
            }
            (true, true) => {
                let pixels = out.as_chunks_mut().0.iter_mut();
                pixels.zip(&mut *self.sums).for_each(|(out, sum)| *out = [mean(sum); 3]);
            }
            (false, false) => {
                for (out, [red, green, blue]) in out.iter_mut().zip(self.sums.as_chunks_mut().0) {
                    *out = luma([mean(red), mean(green), mean(blue)]);
                }
            }
        }
    }
}

/// Resizes a frame by area to `width` × `height` with 1 or 3 `channels`, exactly as a model does.
/// Colour is resized first, and then turned to grey by Rec. 601.
///
/// `work` needs `3 * width` words, or `width` if the frame is grey.
///
/// ```
/// use plr_infer::{Frame, PixelFormat};
///
/// let checkerboard = [0, 255, 0, 255, 255, 0, 255, 0, 0, 255, 0, 255, 255, 0, 255, 0];
/// let mut small = [0; 4];
/// let frame = Frame::new(PixelFormat::Grey, 4, 4);
/// plr_infer::resize(&frame, &checkerboard, 2, 2, 1, &mut [0; 6], &mut small)?;
/// assert_eq!(small, [128; 4]);
/// # Ok::<(), plr_infer::InputError>(())
/// ```
pub fn resize(
    frame: &Frame,
    bytes: &[u8],
    width: usize,
    height: usize,
    channels: usize,
    work: &mut [u32],
    out: &mut [u8],
) -> Result<(), InputError> {
    frame.check()?;
    let to = Size { width, height };
    if !to.is_within(Size::new(65_535, 65_535)) || !matches!(channels, 1 | 3) {
        return Err(InputError::InvalidFrame);
    }
    let expected = to.area().saturating_mul(channels);
    if out.len() != expected {
        return Err(InputError::WrongLength { expected, found: out.len() });
    }
    let words = width * if frame.format.is_read_as_grey(channels) { 1 } else { 3 };
    let mut resizer = Resizer::new(frame, to, channels, Workspace::new(work, words)?.words(words));
    let mut targets = out.chunks_mut((width * channels).max(1));
    let mut target = targets.next().unwrap_or_default();
    let cropped = frame.cropped_rows();
    for row in frame.rows(bytes)?.take(cropped.end).skip(cropped.start) {
        while resizer.pour::<{ uses::ALL }>(row, target) {
            target = targets.next().unwrap_or_default();
        }
    }
    Ok(())
}
