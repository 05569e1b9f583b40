//! Hands out parts of the caller's one buffer.

use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque, opaque_slice};
use crate::error::InputError;

/// The words that hold `bytes` bytes.
pub(crate) const fn words_for(bytes: usize) -> usize {
    bytes.div_ceil(4)
}

/// A buffer that is known to be large enough. Its parts start with whatever it held.
pub(crate) struct Workspace<'w>(&'w mut [u32]);

impl<'w> From<&'w mut [u32]> for Workspace<'w> {
    #[inline(always)]
    fn from(words: &'w mut [u32]) -> Self {
        Self(words)
    }
}

impl<'w> Workspace<'w> {
    #[inline(always)]
    pub fn new(words: &'w mut [u32], expected: usize) -> Result<Self, InputError> {
        let found = words.len();
        let words = words.get_mut(..expected);
        words.map(Self).ok_or(InputError::WorkspaceTooSmall { expected, found })
    }

    #[inline(always)]
    pub fn words(&mut self, count: usize) -> &'w mut [u32] {
        let (part, rest) = core::mem::take(&mut self.0).split_at_mut_checked(count).or_bug();
        self.0 = rest;
        part
    }

    /// All that has not been handed out.
    #[inline(always)]
    pub fn rest(self) -> &'w mut [u32] {
        self.0
    }

    #[inline(always)]
    pub fn zeros(&mut self, count: usize) -> &'w mut [u32] {
        let words = self.words(count);
        for word in opaque_slice(words) {
            *word = opaque(0) as u32;
            keep_rolled();
        }
        words
    }

    #[inline(always)]
    pub fn bytes(&mut self, count: usize) -> &'w mut [u8] {
        let bytes: &mut [u8] = bytemuck::try_cast_slice_mut(self.words(words_for(count))).or_bug();
        bytes.get_mut(..count).or_bug()
    }
}
