//! How a camera stores a pixel.

/// How a frame stores a pixel. Bytes are listed in their order in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// One byte, from 0 (black) to 255.
    Grey,
    /// `GGGBBBBB`, `RRRRRGGG`: a little-endian `u16` with red in its top five bits.
    Rgb565,
    /// `RRRRRGGG`, `GGGBBBBB`: the same high byte first, as esp32-camera's RGB565 is.
    Rgb565BigEndian,
    /// Red, green, blue.
    Rgb888,
    /// Y, U, Y, V for each two pixels (YUYV), in the full range of 0 to 255.
    Yuv422,
    /// U, Y, V, Y for each two pixels, as an OV7670 sends them after a reset.
    Uyvy,
    /// Blue, green, red, as esp32-camera's RGB888 is.
    Bgr888,
}

impl PixelFormat {
    /// The bytes in a row of `width` pixels.
    #[inline(always)]
    pub const fn row_bytes(self, width: usize) -> usize {
        match self {
            Self::Grey => width,
            Self::Rgb565 | Self::Rgb565BigEndian => width.saturating_mul(2),
            Self::Rgb888 | Self::Bgr888 => width.saturating_mul(3),
            Self::Yuv422 | Self::Uyvy => width.div_ceil(2).saturating_mul(4),
        }
    }

    /// Whether a model with `channels` reads just one byte of each pixel.
    pub(super) const fn is_read_as_grey(self, channels: usize) -> bool {
        matches!((self, channels), (Self::Grey, _) | (Self::Yuv422 | Self::Uyvy, 1))
    }
}

/// The grey value of a colour, by Rec. 601.
#[inline(always)]
pub fn luma([red, green, blue]: [u8; 3]) -> u8 {
    let weighted = 19_595 * u32::from(red) + 38_470 * u32::from(green) + 7_471 * u32::from(blue);
    ((weighted + 0x8000) >> 16) as u8
}
