//! Classifies a picture of the model's own size, on the stack.

use core::ffi::c_int;

use crate::answer::{self, Answer};
use crate::model::{INPUTS, MODEL};
use crate::pointers::{In, Out};
use crate::status::status;

#[unsafe(no_mangle)]
extern "C" fn plr_c_classify(pixels: In<[u8; INPUTS]>, result: Out<Answer>) -> c_int {
    status(|| {
        let (pixels, result) = (pixels.one()?, result.one()?);
        answer::write(&MODEL.classify(pixels), result);
        Ok(())
    })
}
