//! Adds to what a model of normal data calls normal.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use plr_infer::Prediction;

use super::{Learned, Learning, Value, Whole, open};
use crate::answer;
#[cfg(input = "picture")]
use crate::frames::{Checked, Layout};
use crate::model::{INPUTS, MODEL};
use crate::pointers::In;
use crate::status::status;
use crate::storage::Storage;
#[cfg(streams)]
use crate::streams::{Listening, running};

const NORMALS: usize = 4;

pub type Learner = plr_infer::NormalLearner<'static, { MODEL.info().features() }, NORMALS>;

#[unsafe(no_mangle)]
static PLR_LEARNER_NORMALS: usize = NORMALS;
#[unsafe(no_mangle)]
static PLR_LEARNER_MIN_SAMPLES: usize = Learner::MIN_SAMPLES;

/// They stay the factory's.
pub struct Labels;

impl Labels {
    pub fn update(&mut self, _: &Learner) {}

    pub fn write(&self, prediction: &Prediction<'_, &[i32]>, out: &mut MaybeUninit<Learned>) {
        answer::write(prediction, out);
    }
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_add_normal(storage: Storage<Whole>) -> c_int {
    status(|| Ok(open(storage)?.learner.add_normal()?))
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_discard_samples(storage: Storage<Whole>) -> c_int {
    status(|| open(storage).map(|learning| learning.learner.discard_samples()))
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_reset(storage: Storage<Whole>) -> c_int {
    status(|| open(storage).map(|learning| learning.learner.reset()))
}

#[cfg_attr(input = "picture", unsafe(export_name = "plr_c_learner_learn"))]
#[cfg_attr(input = "row", unsafe(export_name = "plr_c_learner_learn_row"))]
#[cfg_attr(streams, unsafe(export_name = "plr_c_learner_learn_window"))]
extern "C" fn learn(storage: Storage<Whole>, sample: In<Value>) -> c_int {
    status(|| {
        let Learning { learner, work, .. } = open(storage)?;
        #[cfg(input = "picture")]
        let learn = Learner::learn;
        #[cfg(input = "row")]
        let learn = Learner::learn_row;
        #[cfg(streams)]
        let learn = Learner::learn_window;
        Ok(learn(learner, sample.many(INPUTS)?, work)?)
    })
}

#[cfg(input = "picture")]
#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_learn_frame(
    storage: Storage<Whole>,
    layout: In<Layout>,
    pixels: In<u8>,
    length: usize,
) -> c_int {
    status(|| {
        let Learning { learner, work, .. } = open(storage)?;
        let frame = Checked::new(layout)?.frame();
        Ok(learner.learn_frame(&frame, pixels.many(length)?, work)?)
    })
}

#[cfg(streams)]
#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_learn_stream(
    storage: Storage<Whole>,
    stream: Storage<Listening>,
) -> c_int {
    status(|| Ok(open(storage)?.learner.learn_stream(running(stream)?)?))
}
