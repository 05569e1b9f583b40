//! Classifies a sensor row, on the stack or in storage.

use core::ffi::c_int;

use crate::answer::{self, Answer, accepted};
use crate::model::{INPUTS, MODEL};
use crate::pointers::{In, Out};
use crate::status::status;
use crate::storage::{Kind, Storage};

struct Work([u32; MODEL.workspace_words()]);

impl Kind for Work {
    const TAG: u32 = u32::from_le_bytes(*b"rows");
}

#[unsafe(no_mangle)]
static PLR_ROW_BYTES: usize = Storage::<Work>::BYTES;

#[unsafe(no_mangle)]
extern "C" fn plr_c_classify_row(values: In<[f32; INPUTS]>, result: Out<Answer>) -> c_int {
    status(|| {
        let (values, result) = (values.one()?, result.one()?);
        answer::write(accepted(&MODEL.classify_row(values))?, result);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_classify_row_in(
    mut storage: Storage<Work>,
    storage_bytes: usize,
    values: In<[f32; INPUTS]>,
    result: Out<Answer>,
) -> c_int {
    status(|| {
        let (values, result) = (values.one()?, result.one()?);
        // SAFETY: the room is valid, and whatever C has left there makes valid words.
        let Work(work) = unsafe { &mut *storage.room(storage_bytes)? };
        answer::write(accepted(&MODEL.as_loaded().classify_row(values, work))?, result);
        Ok(())
    })
}
