//! Holds a stream's values back until they are worth a turn of the front end's loops.
//!
//! A sensor's readings arrive one at a time, so this is a stream's innermost loop. With pointers,
//! holding a value takes five instructions.
#![allow(unsafe_code)]

use core::marker::PhantomData;

use bytemuck::Pod;

use crate::arch::hints::keep_rolled;

/// The most words in a backlog.
pub(crate) const MOST_WORDS: usize = 128;
/// A longer block is worth a turn of its own.
const LONGEST_BLOCK: usize = 32;

/// Where the next value goes, and where the room ends.
#[derive(Clone, Copy)]
#[repr(C)]
struct Cursor {
    next: *mut u8,
    end: *mut u8,
}

/// Values of one size, two or four bytes, from the start of a buffer on.
///
/// Each cursor has `start <= next <= end` within the buffer, at multiples of its size.
pub(crate) struct Backlog<'w> {
    /// One for each size. The one that is not in use has no room.
    cursors: [Cursor; 2],
    start: *mut u8,
    bytes: usize,
    buffer: PhantomData<&'w mut [u32]>,
}

// SAFETY: it stands for the exclusive reference that it was made from.
unsafe impl Send for Backlog<'_> {}
// SAFETY: the same.
unsafe impl Sync for Backlog<'_> {}

const fn cursor_of<T>() -> usize {
    const { assert!(matches!(size_of::<T>(), 2 | 4), "a value has two or four bytes") };
    size_of::<T>() / 4
}

impl<'w> Backlog<'w> {
    /// It holds nothing until it is opened.
    #[inline(always)]
    pub fn new(words: &'w mut [u32]) -> Self {
        let (bytes, start) = (size_of_val(words), words.as_mut_ptr().cast());
        Self { cursors: [Cursor { next: start, end: start }; 2], start, bytes, buffer: PhantomData }
    }

    /// Forgets its values, and takes no more.
    #[inline(always)]
    pub fn close(&mut self) {
        self.cursors = [Cursor { next: self.start, end: self.start }; 2];
    }

    /// Lets a closed backlog take at most `limit` values of this type.
    #[inline(always)]
    pub fn open<T: Pod>(&mut self, limit: usize) {
        let bytes = limit.min(self.bytes / size_of::<T>()) * size_of::<T>();
        self.cursors[cursor_of::<T>()] =
            Cursor { next: self.start, end: self.start.wrapping_add(bytes) };
    }

    /// Takes all `values` or none, and says which.
    #[inline(always)]
    pub fn hold<T: Pod>(&mut self, values: &[T]) -> bool {
        let Cursor { next, end } = &mut self.cursors[cursor_of::<T>()];
        let has_room = match values.len() {
            1 => *next != *end,
            count => count <= LONGEST_BLOCK && size_of_val(values) <= end.addr() - next.addr(),
        };
        if has_room {
            let mut place = next.cast::<T>();
            for &value in values {
                // SAFETY: the place is aligned, and lies before the end of the room.
                unsafe {
                    place.write(value);
                    place = place.add(1);
                }
                keep_rolled();
            }
            *next = place.cast();
        }
        has_room
    }

    /// The values of this type that it holds.
    #[inline(always)]
    pub fn values<T: Pod>(&self) -> &[T] {
        let count =
            (self.cursors[cursor_of::<T>()].next.addr() - self.start.addr()) / size_of::<T>();
        // SAFETY: these lie in the buffer, and any bytes are a valid value.
        unsafe { core::slice::from_raw_parts(self.start.cast(), count) }
    }
}
