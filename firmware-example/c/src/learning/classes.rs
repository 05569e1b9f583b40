//! Refits the classifier from samples that firmware labels.

use core::ffi::c_int;
use core::mem::MaybeUninit;

use plr_infer::Prediction;

use super::{Learned, Learning, Value, Whole, open};
use crate::answer;
#[cfg(input = "picture")]
use crate::frames::{Checked, Layout};
use crate::model::{INPUTS, MODEL, MOST_CLASSES, SPARE_CLASSES, TEXT};
use crate::pointers::In;
use crate::status::status;
use crate::storage::Storage;
#[cfg(streams)]
use crate::streams::{Listening, running};

/// The bytes for each added class's label, on average.
const SPARE_LABEL_BYTES: usize = 32;
const LABEL_BYTES: usize = TEXT.len() + SPARE_CLASSES * SPARE_LABEL_BYTES;

pub type Learner =
    plr_infer::Learner<'static, { MODEL.info().hidden() }, MOST_CLASSES, LABEL_BYTES>;

/// The labels that results point to. Unlike the learner's own, the last ends with a zero too.
pub struct Labels([u8; LABEL_BYTES + 1]);

impl Labels {
    pub fn update(&mut self, learner: &Learner) {
        let mut text = learner.model().info().label_bytes().iter();
        self.0.fill_with(|| text.next().copied().unwrap_or(0));
    }

    pub fn write(&self, prediction: &Prediction<'_, &[i32]>, out: &mut MaybeUninit<Learned>) {
        let label = self.0.split(|&byte| byte == 0).nth(prediction.class()).unwrap_or(&self.0);
        answer::write_as(label.as_ptr().cast(), None, prediction, out);
    }
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_refit(storage: Storage<Whole>) -> c_int {
    status(|| open(storage)?.change(Learner::refit))
}

#[cfg_attr(input = "picture", unsafe(export_name = "plr_c_learner_learn"))]
#[cfg_attr(input = "row", unsafe(export_name = "plr_c_learner_learn_row"))]
#[cfg_attr(streams, unsafe(export_name = "plr_c_learner_learn_window"))]
extern "C" fn learn(storage: Storage<Whole>, label: In<u8>, sample: In<Value>) -> c_int {
    status(|| {
        let Learning { learner, work, .. } = open(storage)?;
        #[cfg(input = "picture")]
        let learn = Learner::learn;
        #[cfg(input = "row")]
        let learn = Learner::learn_row;
        #[cfg(streams)]
        let learn = Learner::learn_window;
        Ok(learn(learner, label.text()?, sample.many(INPUTS)?, work)?)
    })
}

#[cfg(input = "picture")]
#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_learn_frame(
    storage: Storage<Whole>,
    label: In<u8>,
    layout: In<Layout>,
    pixels: In<u8>,
    length: usize,
) -> c_int {
    status(|| {
        let Learning { learner, work, .. } = open(storage)?;
        let frame = Checked::new(layout)?.frame();
        Ok(learner.learn_frame(label.text()?, &frame, pixels.many(length)?, work)?)
    })
}

#[cfg(streams)]
#[unsafe(no_mangle)]
extern "C" fn plr_c_learner_learn_stream(
    storage: Storage<Whole>,
    label: In<u8>,
    stream: Storage<Listening>,
) -> c_int {
    status(|| Ok(open(storage)?.learner.learn_stream(label.text()?, running(stream)?)?))
}
