//! Signals and streams on the device's side: their features, their events and their firmware.

mod cores;
mod detector;
mod features;
mod format;
mod reference;
mod spectrum;
mod stream;
mod trained;

use plr_infer::{LoadedModel, Prediction, Value, Verdict};

/// What decides everything else in a prediction.
type Scored = (Vec<i32>, Verdict);

fn scored(prediction: &Prediction<'_, &[i32]>) -> Scored {
    (prediction.scores().to_vec(), prediction.verdict())
}

/// A workspace that holds rubbish, as a caller's may.
fn workspace(model: &LoadedModel<'_>) -> Vec<u32> {
    (0..model.workspace_words() as u32).map(|at| at.wrapping_mul(0x9E37_79B9) | 1 << 31).collect()
}

fn alone<T: Value>(model: &LoadedModel<'_>, window: &[T]) -> Scored {
    scored(&model.classify_window(window, &mut workspace(model)).unwrap())
}
