//! How the resizer finds the channels of a pixel in a row's bytes.

/// Where a YUV 4:2:2 pair keeps its first Y. The second lies two bytes on, and U and then V take
/// the other two bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Luma {
    First = 0,
    Second = 1,
}

/// It is a constant wherever a loop is chosen by it, so that only that loop is linked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    /// One byte.
    Grey,
    /// The Y alone of YUV.
    Y(Luma),
    /// Three bytes, which are summed in the order in which they lie.
    Triples,
    Rgb565 {
        is_big_endian: bool,
    },
    /// YUV, turned to red, green and blue.
    Yuv(Luma),
}

impl Packing {
    /// The bytes from one pixel to the next.
    #[cfg(thumb)]
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Y(_) | Self::Rgb565 { .. } | Self::Yuv(_) => 2,
            Self::Triples => 3,
        }
    }

    /// The sums that a pixel adds to.
    #[cfg(thumb)]
    #[inline(always)]
    pub const fn channels(self) -> usize {
        if matches!(self, Self::Grey | Self::Y(_)) { 1 } else { 3 }
    }
}
