//! The calls that take a workspace: those for frames, and all of a model loaded at run time.

use core::mem::take;

use plr_infer::{Frame, FrameRows, LoadedModel, Prediction};

/// A whole sample.
pub enum Whole<'a> {
    /// A raw picture, or a row of bytes.
    Bytes(&'a [u8]),
    /// A sensor row.
    Values(&'a [f32]),
    /// A camera frame.
    Frame(Frame, &'a [u8]),
}

/// One classification. A call that is refused leaves `prediction` empty.
pub struct Task<'w> {
    /// The model.
    pub model: &'w LoadedModel<'w>,
    /// Its workspace.
    pub work: &'w mut [u32],
    /// The frame that is arriving.
    pub rows: Option<FrameRows<'w>>,
    /// The result.
    pub prediction: Option<Prediction<'w, &'w [i32]>>,
}

#[cfg(entry = "loaded")]
macro_rules! model {
    ($task:ident) => {
        $task.model
    };
}

/// Naming the static shows the compiler which code the model needs.
#[cfg(entry = "frames")]
macro_rules! model {
    ($task:ident) => {
        crate::MODEL
    };
}

/// Classifies a whole sample.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn plr_classify(sample: &Whole<'_>, task: &mut Task<'_>) {
    let work = take(&mut task.work);
    task.prediction = match sample {
        Whole::Frame(frame, bytes) => model!(task).classify_frame(frame, bytes, work).ok(),
        _ if cfg!(entry = "frames") => None,
        Whole::Bytes(bytes) => task.model.classify(bytes, work).ok(),
        Whole::Values(values) => task.model.classify_row(values, work).ok(),
    };
}

/// Starts a frame that arrives row by row.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn plr_start_frame(frame: &Frame, task: &mut Task<'_>) {
    task.rows = model!(task).start_frame(frame, take(&mut task.work)).ok();
}

/// Takes the frame's next row.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn plr_push_row(row: &&[u8], task: &mut Task<'_>) {
    if task.rows.as_mut().is_some_and(|rows| rows.push(row).is_err()) {
        task.rows = None;
    }
}

/// Classifies the frame whose rows have arrived.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn plr_finish_frame(_: &(), task: &mut Task<'_>) {
    task.prediction = task.rows.take().and_then(|rows| rows.finish().ok());
}
