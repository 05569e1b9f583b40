//! An embedded model's calls for raw samples, which keep everything on the stack.

use plr_infer::Prediction;

use crate::{CLASSES, INPUTS, MODEL};

/// A raw sample.
#[cfg(entry = "bytes")]
pub type Raw = [u8; INPUTS];
/// A raw sample.
#[cfg(entry = "values")]
pub type Raw = [f32; INPUTS];

/// Classifies a raw sample. It leaves `None` if the model refuses it.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn plr_classify(raw: &Raw, out: &mut Option<Prediction<'static, [i32; CLASSES]>>) {
    #[cfg(entry = "bytes")]
    let prediction = Some(MODEL.classify(raw));
    #[cfg(entry = "values")]
    let prediction = MODEL.classify_row(raw).ok();
    *out = prediction;
}
