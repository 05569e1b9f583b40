//! Pointers from C, which become references only once they are checked.
//!
//! These types stand in the signatures of the calls, so only C makes them, under the crate's
//! contract. That is why their methods are safe.
#![allow(dead_code, reason = "each kind of model needs only some of the methods")]

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::slice;

use crate::status::Error;

/// A `const T *`.
#[repr(transparent)]
pub struct In<'a, T>(*const T, PhantomData<&'a T>);

/// A `T *`, whose target may hold anything.
#[repr(transparent)]
pub struct Out<'a, T>(*mut MaybeUninit<T>, PhantomData<&'a mut T>);

#[inline(always)]
pub fn check<T>(pointer: *const T) -> Result<(), Error> {
    if pointer.is_null() {
        return Err(Error::Null);
    }
    if pointer.is_aligned() { Ok(()) } else { Err(Error::Alignment) }
}

#[inline(always)]
fn check_many<T>(pointer: *const T, count: usize) -> Result<(), Error> {
    check(pointer)?;
    // A negative number that C has turned into a `size_t` ends here.
    if count <= isize::MAX as usize / size_of::<T>() { Ok(()) } else { Err(Error::Length) }
}

impl<'a, T> In<'a, T> {
    #[inline(always)]
    pub fn one(&self) -> Result<&'a T, Error> {
        check(self.0)?;
        // SAFETY: by the crate's contract, a pointer that passes the check is valid.
        Ok(unsafe { &*self.0 })
    }

    #[inline(always)]
    pub fn many(self, count: usize) -> Result<&'a [T], Error> {
        check_many(self.0, count)?;
        // SAFETY: as above, for the `count` that came with the pointer.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }
}

impl<'a> In<'a, u8> {
    /// A string that ends with a zero byte.
    pub fn text(self) -> Result<&'a str, Error> {
        check(self.0)?;
        let mut length = 0;
        // SAFETY: the string is valid up to its zero. A plain read would become a call of `strlen`.
        while unsafe { self.0.add(length).read_volatile() } != 0 {
            length += 1;
        }
        str::from_utf8(self.many(length)?).map_err(|_| Error::Label)
    }
}

impl<'a, T> Out<'a, T> {
    #[inline(always)]
    pub fn one(self) -> Result<&'a mut MaybeUninit<T>, Error> {
        check(self.0)?;
        // SAFETY: by the crate's contract, a pointer that passes the check is valid and exclusive.
        Ok(unsafe { &mut *self.0 })
    }
}

impl<'a> Out<'a, u8> {
    pub fn bytes(self, count: usize) -> Result<&'a mut [u8], Error> {
        check_many(self.0, count)?;
        // SAFETY: as above. Whatever C has left in its memory is a valid byte.
        Ok(unsafe { slice::from_raw_parts_mut(self.0.cast(), count) })
    }
}
