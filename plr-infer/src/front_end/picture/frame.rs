//! How a camera lays out its pixels.

use core::ops::Range;

use crate::error::InputError;
use crate::front_end::picture::pixel_format::PixelFormat;
use crate::front_end::picture::row_sums::{self, AddRow};
use crate::front_end::picture::size::Size;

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
    /// Chosen where the format is named, so that a firmware links only the loops of its formats.
    pub(super) add_row: AddRow,
    size: Size,
    stride: usize,
    pub(super) left: usize,
    top: usize,
    pub(super) crop: Size,
}

impl Frame {
    /// A frame whose rows follow each other with no gap, all of which is classified.
    ///
    /// If `format` is a constant, the code for other formats is not linked.
    #[inline(always)]
    pub const fn new(format: PixelFormat, width: usize, height: usize) -> Self {
        let size = Size { width, height };
        let add_row = row_sums::for_format(format);
        Self { format, add_row, size, stride: format.row_bytes(width), left: 0, top: 0, crop: size }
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
        // A long multiplication is a call on the M0, and a height has only 16 bits.
        let gaps = self.size.height - 1;
        let (high, low) = ((self.stride >> 16) * gaps, (self.stride & 0xFFFF) * gaps);
        let expected = match high >> (usize::BITS - 16) {
            0 => (high << 16).saturating_add(low).saturating_add(self.row_bytes()),
            _ => usize::MAX,
        };
        let rows = bytes.get(..expected).map(|bytes| bytes.chunks(self.stride.max(1)));
        rows.ok_or(InputError::WrongLength { expected, found: bytes.len() })
    }
}
