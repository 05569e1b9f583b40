//! Turns a stream's results into events.

use core::ffi::{c_int, c_void};
use core::mem::MaybeUninit;

use plr_infer::{Detector, Value, Verdict};

use crate::answer::{self, Answer};
use crate::model::{CLASSES, MODEL, MOST_CLASSES};
use crate::pointers::In;
use crate::status::{Error, count, status};
use crate::storage::{Kind, Storage};
use crate::streams::{Listening, Reading, Source};

/// The header's `on_event`.
pub type OnEvent<const N: usize> = Option<extern "C" fn(*const Answer<N>, *mut c_void)>;

impl Kind for Detector {
    const TAG: u32 = u32::from_le_bytes(*b"dete");
}

#[unsafe(no_mangle)]
static PLR_DETECTOR_BYTES: usize = Storage::<Detector>::BYTES;

#[unsafe(no_mangle)]
extern "C" fn plr_c_detector_start(
    mut storage: Storage<Detector>,
    storage_bytes: usize,
    threshold: c_int,
) -> c_int {
    status(|| {
        let detector = storage.room(storage_bytes)?;
        // SAFETY: the room is valid.
        unsafe {
            detector.write(Detector::new().with_threshold(percent(threshold)?));
            storage.started();
        }
        Ok(())
    })
}

fn percent(value: c_int) -> Result<u8, Error> {
    if (0..=100).contains(&value) { Ok(value as u8) } else { Err(Error::Value) }
}

#[inline(always)]
fn detector(storage: Storage<'_, Detector>) -> Result<&mut Detector, Error> {
    // SAFETY: the state is whole, and borrows nothing.
    Ok(unsafe { &mut *storage.state()? })
}

/// It takes a result's fields, so that it serves a learner's results too.
#[unsafe(no_mangle)]
extern "C" fn plr_c_detector_update(
    storage: Storage<Detector>,
    index: c_int,
    confidence: c_int,
    verdict: c_int,
) -> c_int {
    count(|| {
        let detector = detector(storage)?;
        let class = usize::try_from(index).ok().filter(|&class| class < MOST_CLASSES);
        let class = class.ok_or(Error::Value)?;
        let verdicts = [Verdict::Class, Verdict::Unsure, Verdict::Unknown];
        let verdict = *verdicts.get(verdict as usize).ok_or(Error::Value)?;
        let event = detector.observe(MODEL.info(), class, percent(confidence)?, verdict);
        Ok(event.map_or(0, usize::from))
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_detector_lasting(storage: Storage<Detector>) -> c_int {
    count(|| Ok(detector(storage)?.lasting().map_or(0, |(_, predictions)| predictions.into())))
}

/// Reports each event of a block. Nothing is borrowed while `on_event` runs, so that may use the
/// storage too.
#[inline(always)]
pub fn listen<T: Value, const N: usize>(
    mut source: impl Source<N>,
    mut storage: Storage<Detector>,
    values: Result<&[T], Error>,
    (on_event, context): (OnEvent<N>, *mut c_void),
) -> c_int {
    count(|| {
        let (mut values, on_event) = (values?, on_event.ok_or(Error::Null)?);
        let mut events = 0;
        loop {
            let mut result = MaybeUninit::uninit();
            let mut has_fired = false;
            {
                let ((stream, write), detector) = (source.open()?, detector(storage.reborrow())?);
                let block;
                (block, values) = values.split_at(values.len().min(stream.missing()));
                stream.push(block, |prediction| {
                    if let Some(event) = detector.update(&prediction) {
                        write(&prediction, &mut result);
                        answer::set_event(&event, &mut result);
                        has_fired = true;
                    }
                });
            }
            if has_fired {
                on_event(result.as_ptr(), context);
                events += 1;
            }
            if values.is_empty() {
                return Ok(events);
            }
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_listen(
    stream: Storage<Listening>,
    detector: Storage<Detector>,
    values: In<Reading>,
    length: usize,
    on_event: OnEvent<CLASSES>,
    context: *mut c_void,
) -> c_int {
    listen(stream, detector, values.many(length), (on_event, context))
}

#[cfg(input = "signal")]
#[unsafe(no_mangle)]
extern "C" fn plr_c_listen_counts(
    stream: Storage<Listening>,
    detector: Storage<Detector>,
    counts: In<i16>,
    length: usize,
    on_event: OnEvent<CLASSES>,
    context: *mut c_void,
) -> c_int {
    listen(stream, detector, counts.many(length), (on_event, context))
}
