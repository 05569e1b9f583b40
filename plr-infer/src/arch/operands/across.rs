//! How the pixels of a source row map to those of a resized row.

/// How pixels map to targets along a row. Assembly reads these fields by their offsets.
///
/// The remainder is below the length, which is at least 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Across {
    /// A target's length, in whole pixels and what remains.
    pub(in crate::arch) whole: usize,
    pub(in crate::arch) remainder: u32,
    /// A pixel's length, which is the number of targets.
    pub(in crate::arch) length: u32,
    /// How much of the source row's height lies in the target row.
    pub(in crate::arch) height: u32,
    /// Drops low bits of the sums, for frames whose sums would overflow.
    pub(in crate::arch) shift: u32,
}

impl Across {
    #[inline(always)]
    pub fn new(from: usize, to: usize, shift: u32, divide: impl Fn(u32, u32) -> u32) -> Self {
        let to = to.max(1);
        let whole = divide(from as u32, to as u32) as usize;
        Self { whole, remainder: (from - whole * to) as u32, length: to as u32, height: 0, shift }
    }

    #[inline(always)]
    pub fn with_height(self, height: u32) -> Self {
        Self { height, ..self }
    }

    #[inline(always)]
    pub fn targets(&self) -> usize {
        self.length as usize
    }

    /// The pixels that all targets cover.
    #[cfg(thumb)]
    #[inline(always)]
    pub(in crate::arch) fn pixels(&self) -> usize {
        self.whole * self.length as usize + self.remainder as usize
    }

    /// The pixels in a target, if each has the same whole number and no bits are dropped.
    #[inline(always)]
    pub fn whole_ratio(&self) -> Option<usize> {
        (self.remainder | self.shift == 0).then_some(self.whole)
    }

    /// What a whole pixel's value counts in a sum.
    #[inline(always)]
    pub fn pixel_weight(&self) -> u32 {
        self.length * self.height
    }
}
