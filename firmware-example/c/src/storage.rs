//! State that lives in the caller's memory between calls.
#![cfg_attr(input = "row", allow(dead_code, reason = "only a learner of rows keeps state"))]

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use crate::model::MODEL;
use crate::pointers::check;
use crate::status::Error;

/// What storage can hold.
pub trait Kind {
    /// Tells the kinds apart.
    const TAG: u32;
}

#[repr(C)]
struct Sealed<T> {
    /// Matches only for this model, this kind and this address, so storage that was never started,
    /// or was copied with the pointers in it, is refused.
    seal: u32,
    state: MaybeUninit<T>,
}

/// A `void *` to storage for a `T`. As with the types of `pointers`, only C makes one.
#[repr(transparent)]
pub struct Storage<'a, T>(*mut u32, PhantomData<&'a mut T>);

impl<T: Kind> Storage<'_, T> {
    /// All storage is aligned to four bytes, so a state that needs more may lie this far into it.
    const SLACK: usize = align_of::<Sealed<T>>() - 4;

    /// The size for the header.
    pub const BYTES: usize = size_of::<Sealed<T>>() + Self::SLACK;

    #[inline(always)]
    fn sealed(&self) -> Result<*mut Sealed<T>, Error> {
        check(self.0)?;
        Ok(self.0.wrapping_byte_add(self.0.addr().wrapping_neg() & Self::SLACK).cast())
    }

    #[inline(always)]
    fn seal(&self) -> u32 {
        // It is odd, so that memory which is all zeros never matches.
        (const { MODEL.info().id() ^ T::TAG } ^ self.0.addr() as u32) | 1
    }

    /// The room for the state, in storage of `bytes`. Whatever it held is given up.
    #[inline(always)]
    pub fn room(&mut self, bytes: usize) -> Result<*mut T, Error> {
        let sealed = self.sealed()?;
        if bytes < Self::BYTES {
            return Err(Error::Length);
        }
        // SAFETY: by the crate's contract, the storage is valid for `bytes`.
        unsafe {
            (*sealed).seal = 0;
            Ok((&raw mut (*sealed).state).cast())
        }
    }

    /// Lets later calls use the state.
    ///
    /// # Safety
    ///
    /// A whole `T` must have been written to [`room`](Self::room).
    #[inline(always)]
    pub unsafe fn started(self) {
        if let Ok(sealed) = self.sealed() {
            // SAFETY: `room` has checked the storage's length.
            unsafe { (*sealed).seal = self.seal() };
        }
    }

    /// The same storage, for a shorter time.
    #[cfg(streams)]
    #[inline(always)]
    pub fn reborrow(&mut self) -> Storage<'_, T> {
        Storage(self.0, PhantomData)
    }

    /// The state that an earlier call started. It may borrow from itself, so this is no reference.
    #[inline(always)]
    pub fn state(self) -> Result<*mut T, Error> {
        let sealed = self.sealed()?;
        // SAFETY: the storage is valid, and the seal shows that it holds a whole state.
        unsafe {
            if (*sealed).seal != self.seal() {
                return Err(Error::NotStarted);
            }
            Ok((&raw mut (*sealed).state).cast())
        }
    }

    /// The same for the last time: later calls find the storage not started.
    #[cfg(input = "picture")]
    #[inline(always)]
    pub fn ended(self) -> Result<*mut T, Error> {
        let sealed = self.sealed()?;
        let state = self.state()?;
        // SAFETY: the storage is valid.
        unsafe { (*sealed).seal = 0 };
        Ok(state)
    }
}
