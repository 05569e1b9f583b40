//! A learner's calls for signals and sound.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;

use plr_infer::{Detector, LoadedModel, Prediction, Stream};

use super::{Learned, Learning, Whole};
use crate::events::{OnEvent, listen};
use crate::model::MOST_CLASSES;
use crate::pointers::{In, Out};
use crate::status::Error;
use crate::storage::Storage;
use crate::streams::{Reading, Source, Writer, push};

impl Source<MOST_CLASSES> for Storage<'_, Whole> {
    fn open(&mut self) -> Result<(&mut Stream<'static>, impl Writer<MOST_CLASSES>), Error> {
        let whole = self.reborrow().state()?;
        // SAFETY: the state is whole, and the learner's other calls end the stream before anything
        // that it borrows is used again. The seal breaks if they are moved.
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
        Ok((stream, |prediction: &Prediction<'_, &[i32]>, result: &mut MaybeUninit<Learned>| {
            labels.write(prediction, result);
        }))
    }
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_stream_push(
    storage: Storage<Whole>,
    values: In<Reading>,
    length: usize,
    result: Out<Learned>,
) -> c_int {
    push(storage, values, length, result)
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_listen(
    storage: Storage<Whole>,
    detector: Storage<Detector>,
    values: In<Reading>,
    length: usize,
    on_event: OnEvent<MOST_CLASSES>,
    context: *mut c_void,
) -> c_int {
    listen(storage, detector, values.many(length), (on_event, context))
}
