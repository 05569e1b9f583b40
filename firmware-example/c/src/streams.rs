//! Classifies windows of a signal or of sound.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use plr_infer::{Prediction, Stream, Value};

use crate::answer::{self, Answer, accepted};
use crate::model::{CLASSES, INPUTS, MODEL};
use crate::pointers::{In, Out};
use crate::status::{Error, count, status};
use crate::storage::{Kind, Storage};

/// The header's `_value`.
#[cfg(input = "signal")]
pub type Reading = f32;
/// The header's `_value`.
#[cfg(input = "sound")]
pub type Reading = i16;

pub struct Listening {
    /// It borrows `work`.
    stream: Stream<'static>,
    work: [u32; MODEL.workspace_words()],
}

impl Kind for Listening {
    const TAG: u32 = u32::from_le_bytes(*b"strm");
}

#[unsafe(no_mangle)]
static PLR_STREAM_BYTES: usize = Storage::<Listening>::BYTES;

#[inline(always)]
pub fn running(storage: Storage<'_, Listening>) -> Result<&mut Stream<'static>, Error> {
    // SAFETY: the state is whole, and this leaves `work` to the stream.
    Ok(unsafe { &mut (*storage.state()?).stream })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_classify_window(
    mut storage: Storage<Listening>,
    storage_bytes: usize,
    values: In<Reading>,
    result: Out<Answer>,
) -> c_int {
    status(|| {
        let (values, result) = (values.many(INPUTS)?, result.one()?);
        // SAFETY: the room is valid, and whatever C has left there makes valid words.
        let work = unsafe { &mut (*storage.room(storage_bytes)?).work };
        answer::write_shared(accepted(&MODEL.classify_window(values, work))?, result);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_stream_start(mut storage: Storage<Listening>, storage_bytes: usize) -> c_int {
    status(|| {
        let listening = storage.room(storage_bytes)?;
        // SAFETY: as above. The stream may borrow `work`, since the seal breaks if they are moved.
        unsafe {
            (&raw mut (*listening).stream).write(MODEL.stream(&mut (*listening).work)?);
            storage.started();
        }
        Ok(())
    })
}

/// Storage that holds a stream, whose results have `N` scores.
pub trait Source<const N: usize> {
    /// The stream, and what writes its results.
    fn open(&mut self) -> Result<(&mut Stream<'static>, impl Writer<N>), Error>;
}

/// Writes a prediction for C.
pub trait Writer<const N: usize>: Fn(&Prediction<'_, &[i32]>, &mut MaybeUninit<Answer<N>>) {}

impl<const N: usize, F: Fn(&Prediction<'_, &[i32]>, &mut MaybeUninit<Answer<N>>)> Writer<N> for F {}

impl Source<CLASSES> for Storage<'_, Listening> {
    #[inline(always)]
    fn open(&mut self) -> Result<(&mut Stream<'static>, impl Writer<CLASSES>), Error> {
        Ok((running(self.reborrow())?, answer::write_shared))
    }
}

/// Takes a block that completes one window at most, since C has room for one result.
#[inline(always)]
pub fn push<T: Value, const N: usize>(
    mut source: impl Source<N>,
    values: In<T>,
    length: usize,
    result: Out<Answer<N>>,
) -> c_int {
    const STEP: usize = match (MODEL.info().timing(), MODEL.info().channels()) {
        (Some(timing), Some(channels)) => timing.step as usize * channels,
        // Only the model that lets this crate be linted has no stream.
        _ => 1,
    };
    count(|| {
        let (values, result) = (values.many(length)?, result.one()?);
        let (stream, write) = source.open()?;
        if length >= stream.missing() + STEP {
            return Err(Error::Block);
        }
        let mut windows = 0;
        stream.push(values, |prediction| {
            write(&prediction, result);
            windows += 1;
        });
        Ok(windows)
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_stream_push(
    storage: Storage<Listening>,
    values: In<Reading>,
    length: usize,
    result: Out<Answer>,
) -> c_int {
    push(storage, values, length, result)
}

#[cfg(input = "signal")]
#[unsafe(no_mangle)]
extern "C" fn plr_c_stream_push_counts(
    storage: Storage<Listening>,
    counts: In<i16>,
    length: usize,
    result: Out<Answer>,
) -> c_int {
    push(storage, counts, length, result)
}

#[cfg(input = "signal")]
#[unsafe(no_mangle)]
extern "C" fn plr_c_stream_set_scale(
    storage: Storage<Listening>,
    scales: In<f32>,
    length: usize,
) -> c_int {
    status(|| Ok(running(storage)?.set_scale(scales.many(length)?)?))
}
