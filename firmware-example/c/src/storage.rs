//! State that lives in the caller's memory between calls.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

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
pub struct Storage<'a, T>(*mut Sealed<T>, PhantomData<&'a mut T>);

impl<'a, T: Kind> Storage<'a, T> {
    /// The size for the header.
    pub const BYTES: usize = {
        assert!(align_of::<Sealed<T>>() == 4, "the header asks for storage of uint32_t");
        size_of::<Sealed<T>>()
    };

    #[inline(always)]
    fn seal(&self) -> u32 {
        // It is odd, so that memory which is all zeros never matches.
        (const { crate::model::MODEL.info().id() ^ T::TAG } ^ self.0.addr() as u32) | 1
    }

    /// The room for the state, in storage of `bytes`. Whatever it held is given up.
    #[inline(always)]
    pub fn room(&mut self, bytes: usize) -> Result<*mut T, Error> {
        check(self.0)?;
        if bytes < Self::BYTES {
            return Err(Error::Length);
        }
        // SAFETY: by the crate's contract, the storage is valid for `bytes`.
        unsafe {
            (*self.0).seal = 0;
            Ok((&raw mut (*self.0).state).cast())
        }
    }

    /// Lets later calls use the state.
    ///
    /// # Safety
    ///
    /// A whole `T` must have been written to [`room`](Self::room).
    #[inline(always)]
    pub unsafe fn started(self) {
        // SAFETY: `room` has checked the pointer.
        unsafe { (*self.0).seal = self.seal() };
    }

    /// The state that an earlier call started. It may borrow from itself, so this is no reference.
    #[inline(always)]
    pub fn state(self) -> Result<*mut T, Error> {
        check(self.0)?;
        // SAFETY: the storage is valid, and the seal shows that it holds a whole state.
        unsafe {
            if (*self.0).seal != self.seal() {
                return Err(Error::NotStarted);
            }
            Ok((&raw mut (*self.0).state).cast())
        }
    }
}
