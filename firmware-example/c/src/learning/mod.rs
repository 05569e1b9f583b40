//! Learning on the device. These calls serve both kinds of learner.

#[cfg(learns = "classes")]
mod classes;
#[cfg(learns = "normals")]
mod normals;
#[cfg(streams)]
mod streams;

use core::ffi::c_int;

use plr_infer::LearnError;

#[cfg(learns = "classes")]
use self::classes::{Labels, Learner};
#[cfg(learns = "normals")]
use self::normals::{Labels, Learner};
use crate::answer::Answer;
#[cfg(input = "picture")]
use crate::frames::{Checked, Layout};
use crate::model::{INPUTS, MODEL, MOST_CLASSES, SPARE_CLASSES};
use crate::pointers::{In, Out};
use crate::status::{Error, count, status};
use crate::storage::{Kind, Storage};

type Learned = Answer<MOST_CLASSES>;

/// One value of a raw sample.
#[cfg(input = "picture")]
type Value = u8;
#[cfg(input = "row")]
type Value = f32;
#[cfg(streams)]
type Value = crate::streams::Reading;

struct Learning {
    learner: Learner,
    work: [u32; MODEL.workspace_words() + SPARE_CLASSES],
    labels: Labels,
}

/// All that a learner's storage holds.
struct Whole {
    learning: Learning,
    /// The stream that runs on the learned model. It borrows `model`, and both borrow `learning`.
    #[cfg(streams)]
    stream: Option<plr_infer::Stream<'static>>,
    #[cfg(streams)]
    model: core::mem::MaybeUninit<plr_infer::LoadedModel<'static>>,
}

impl Kind for Whole {
    const TAG: u32 = u32::from_le_bytes(*b"lern");
}

#[unsafe(no_mangle)]
static PLR_LEARNER_BYTES: usize = Storage::<Whole>::BYTES;
#[unsafe(no_mangle)]
static PLR_LEARNER_CLASSES: usize = MOST_CLASSES;
#[unsafe(no_mangle)]
static PLR_STATE_BYTES: usize = Learner::STATE_BYTES;

impl Learning {
    /// Takes a step that may change which labels answers have.
    fn change(
        &mut self,
        step: impl FnOnce(&mut Learner) -> Result<(), LearnError>,
    ) -> Result<(), Error> {
        let outcome = step(&mut self.learner);
        self.labels.update(&self.learner);
        Ok(outcome?)
    }
}

#[inline(always)]
fn open(storage: Storage<'_, Whole>) -> Result<&mut Learning, Error> {
    let whole = storage.state()?;
    // SAFETY: the state is whole, and once the stream has ended nothing borrows from it.
    unsafe {
        #[cfg(streams)]
        (&raw mut (*whole).stream).write(None);
        Ok(&mut (*whole).learning)
    }
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_start(mut storage: Storage<Whole>, storage_bytes: usize) -> c_int {
    status(|| {
        let whole = storage.room(storage_bytes)?;
        // SAFETY: the room is valid, and the other fields are valid whatever C has left there.
        unsafe {
            (&raw mut (*whole).learning.learner).write(Learner::new(MODEL.as_loaded())?);
            #[cfg(streams)]
            (&raw mut (*whole).stream).write(None);
            (*whole).learning.change(|_| Ok(()))?;
            storage.started();
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_save(storage: Storage<Whole>, out: Out<u8>, length: usize) -> c_int {
    count(|| Ok(open(storage)?.learner.save(out.bytes(length)?)?.len()))
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_restore(
    storage: Storage<Whole>,
    saved: In<u8>,
    length: usize,
) -> c_int {
    status(|| {
        let saved = saved.many(length)?;
        open(storage)?.change(|learner| learner.restore(saved))
    })
}

#[cfg_attr(input = "picture", unsafe(export_name = "plr_c_learner_classify"))]
#[cfg_attr(input = "row", unsafe(export_name = "plr_c_learner_classify_row"))]
#[cfg_attr(streams, unsafe(export_name = "plr_c_learner_classify_window"))]
extern "C" fn classify(storage: Storage<Whole>, sample: In<Value>, result: Out<Learned>) -> c_int {
    status(|| {
        let Learning { learner, work, labels } = open(storage)?;
        let (sample, result, model) = (sample.many(INPUTS)?, result.one()?, learner.model());
        #[cfg(input = "picture")]
        let prediction = model.classify(sample, work)?;
        #[cfg(input = "row")]
        let prediction = model.classify_row(sample, work)?;
        #[cfg(streams)]
        let prediction = model.classify_window(sample, work)?;
        labels.write(&prediction, result);
        Ok(())
    })
}

#[cfg(input = "picture")]
#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_classify_frame(
    storage: Storage<Whole>,
    layout: In<Layout>,
    pixels: In<u8>,
    length: usize,
    result: Out<Learned>,
) -> c_int {
    status(|| {
        let Learning { learner, work, labels } = open(storage)?;
        let (layout, pixels, result) = (Checked::new(layout)?, pixels.many(length)?, result.one()?);
        labels.write(&learner.model().classify_frame(&layout.frame(), pixels, work)?, result);
        Ok(())
    })
}
