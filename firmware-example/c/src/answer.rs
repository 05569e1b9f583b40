//! A prediction as C sees it.

use core::arch::asm;
use core::ffi::{c_char, c_int};
use core::mem::MaybeUninit;

use plr_infer::{InputError, ModelInfo, Prediction, Verdict};

use crate::model::{CLASSES, MODEL, label};
use crate::status::Error;

/// The header's `_result`, with room for `N` scores.
#[repr(C)]
pub struct Answer<const N: usize = CLASSES> {
    label: *const c_char,
    index: c_int,
    confidence: c_int,
    verdict: c_int,
    scores: [i32; N],
    novelty: c_int,
}

/// Writes a prediction of the factory's model.
#[inline(always)]
pub fn write<S: AsRef<[i32]>>(prediction: &Prediction<'_, S>, out: &mut MaybeUninit<Answer>) {
    write_as(label(prediction.class()), Some(MODEL.info()), prediction, out);
}

/// The same for a prediction in a workspace. All calls that make one share this code.
#[cfg(not(input = "row"))]
#[inline(never)]
pub fn write_shared(prediction: &Prediction<'_, &[i32]>, out: &mut MaybeUninit<Answer>) {
    write(prediction, out);
}

/// Makes a written prediction the event that it has fired.
#[cfg(streams)]
#[inline(always)]
pub fn set_event<const N: usize>(event: &plr_infer::Event<'_>, out: &mut MaybeUninit<Answer<N>>) {
    // SAFETY: `out` comes from a reference.
    unsafe { (*out.as_mut_ptr()).confidence = event.confidence.into() };
}

/// The prediction where it lies, since moving it out of the `Result` takes much code.
#[inline(always)]
pub fn accepted<T>(outcome: &Result<T, InputError>) -> Result<&T, Error> {
    outcome.as_ref().map_err(|&error| error.into())
}

/// Writes a prediction whose class has this `label`. Places for which it has no score get the
/// lowest one possible.
#[inline(always)]
pub fn write_as<S: AsRef<[i32]>, const N: usize>(
    label: *const c_char,
    known: Option<&ModelInfo<'_>>,
    prediction: &Prediction<'_, S>,
    out: &mut MaybeUninit<Answer<N>>,
) {
    let out = out.as_mut_ptr();
    let (confidence, verdict) = prediction.judged(known);
    let verdict = match verdict {
        Verdict::Class => 0,
        Verdict::Unsure => 1,
        _ => 2,
    };
    // SAFETY: `out` comes from a reference, each write stays within its field, and the assembly
    // is empty.
    unsafe {
        (*out).label = label;
        (*out).index = prediction.class() as c_int;
        (*out).confidence = confidence.into();
        (*out).verdict = verdict;
        (*out).novelty = prediction.novelty().into();
        let scores = (&raw mut (*out).scores).cast::<i32>();
        // Hiding each place keeps this a small loop, where a call of `memcpy` would link far more.
        let mut at = 0;
        while at < N {
            scores.add(at).write(prediction.scores().get(at).copied().unwrap_or(i32::MIN));
            asm!("/* {} */", inout(reg) at, options(nomem, nostack, preserves_flags));
            at += 1;
        }
    }
}
