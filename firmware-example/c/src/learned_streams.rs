//! A learner's calls for signals and sound.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use plr_infer::{LoadedModel, Stream};

use crate::learning::{Learned, Learning, Whole, open, write};
use crate::pointers::{In, Out};
use crate::status::{Error, count, status};
use crate::storage::Storage;
use crate::streams::{Listening, Reading, running};

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_learn_stream(
    storage: Storage<Whole>,
    label: In<u8>,
    stream: Storage<Listening>,
) -> c_int {
    status(|| Ok(open(storage)?.learner.learn_stream(label.text()?, running(stream)?)?))
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_stream_push(
    storage: Storage<Whole>,
    values: In<Reading>,
    length: usize,
    result: Out<Learned>,
) -> c_int {
    count(|| {
        let (values, result) = (values.many(length)?, result.one()?);
        let whole = storage.state()?;
        // SAFETY: the state is whole, and `open` ends the stream before anything that it borrows
        // is used again. The seal breaks if they are moved.
        let (stream, labels) = unsafe {
            let learning: *mut Learning = &raw mut (*whole).learning;
            let stream: &mut Stream<'static> = match &mut (*whole).stream {
                Some(stream) => stream,
                none => {
                    let model: &mut MaybeUninit<LoadedModel<'static>> = &mut (*whole).model;
                    let model = model.write((*learning).learner.model());
                    none.insert(model.stream(&mut (*learning).work).map_err(Error::from)?)
                }
            };
            (stream, &(*learning).labels)
        };
        let mut windows = 0;
        stream.push(values, |prediction| {
            write(&prediction, labels, result);
            windows += 1;
        });
        Ok(windows)
    })
}
