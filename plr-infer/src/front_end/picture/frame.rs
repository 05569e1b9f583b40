//! How a camera lays out its pixels.

use core::ops::Range;

use crate::error::InputError;
use crate::front_end::picture::size::Size;

/// How a frame stores a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// One byte.
    Grey,
    /// Five bits of red, six of green and five of blue, low byte first.
    Rgb565,
    /// The same, high byte first, as many cameras send it.
    Rgb565BigEndian,
    /// Red, green and blue bytes.
    Rgb888,
    /// Y, U, Y, V for each two pixels, in the full range of 0 to 255.
    Yuv422,
}

impl PixelFormat {
    /// The bytes in a row of `width` pixels.
    #[inline(always)]
    pub const fn row_bytes(self, width: usize) -> usize {
        match self {
            Self::Grey => width,
            Self::Rgb565 | Self::Rgb565BigEndian => width.saturating_mul(2),
            Self::Rgb888 => width.saturating_mul(3),
            Self::Yuv422 => width.div_ceil(2).saturating_mul(4),
        }
    }

    /// Whether a model with `channels` reads just one byte of each pixel.
    pub(super) const fn is_read_as_grey(self, channels: usize) -> bool {
        matches!((self, channels), (Self::Grey, _) | (Self::Yuv422, 1))
    }
}

/// The grey value of a colour, by Rec. 601.
#[inline(always)]
pub fn luma([red, green, blue]: [u8; 3]) -> u8 {
    let weighted = 19_595 * u32::from(red) + 38_470 * u32::from(green) + 7_471 * u32::from(blue);
    ((weighted + 0x8000) >> 16) as u8
}

/// The layout of a camera frame, and the part of it to classify.
///
/// ```
/// use plr_infer::{Frame, PixelFormat};
///
/// // The centre square of a QVGA frame whose rows are padded to 1,024 bytes.
/// const FRAME: Frame =
///     Frame::new(PixelFormat::Rgb565, 320, 240).with_stride(1024).with_crop(40, 0, 240, 240);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub(super) format: PixelFormat,
    size: Size,
    stride: usize,
    pub(super) left: usize,
    top: usize,
    pub(super) crop: Size,
}

impl Frame {
    /// A frame whose rows follow each other with no gap, all of which is classified.
    pub const fn new(format: PixelFormat, width: usize, height: usize) -> Self {
        let size = Size { width, height };
        Self { format, size, stride: format.row_bytes(width), left: 0, top: 0, crop: size }
    }

    /// Sets the bytes from the start of one row to the start of the next.
    #[must_use]
    pub const fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// Classifies only this rectangle.
    #[must_use]
    pub const fn with_crop(self, left: usize, top: usize, width: usize, height: usize) -> Self {
        Self { left, top, crop: Size { width, height }, ..self }
    }

    pub(super) fn check(&self) -> Result<(), InputError> {
        let room = Size {
            width: self.size.width.saturating_sub(self.left),
            height: self.size.height.saturating_sub(self.top),
        };
        let valid = self.size.is_within(Size::new(65_535, 65_535))
            && self.crop.is_within(room)
            && self.stride >= self.row_bytes();
        if valid { Ok(()) } else { Err(InputError::InvalidFrame) }
    }

    pub(crate) fn height(&self) -> usize {
        self.size.height
    }

    #[inline(always)]
    pub(crate) fn row_bytes(&self) -> usize {
        self.format.row_bytes(self.size.width)
    }

    pub(crate) fn cropped_rows(&self) -> Range<usize> {
        self.top..self.top + self.crop.height
    }

    /// Every row of a whole, checked frame. The last row needs no padding.
    pub(crate) fn rows<'b>(
        &self,
        bytes: &'b [u8],
    ) -> Result<impl Iterator<Item = &'b [u8]> + use<'b>, InputError> {
        let expected =
            self.stride.saturating_mul(self.size.height - 1).saturating_add(self.row_bytes());
        let rows = bytes.get(..expected).map(|bytes| bytes.chunks(self.stride.max(1)));
        rows.ok_or(InputError::WrongLength { expected, found: bytes.len() })
    }
}
