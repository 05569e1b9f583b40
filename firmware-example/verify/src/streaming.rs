//! The call for a model of a signal or of sound.

use core::mem::take;

use plr_infer::{LoadedModel, Prediction, Stream};

/// The next values.
#[derive(Clone, Copy)]
pub enum Block<'a> {
    /// Values in floating point.
    Floats(&'a [f32]),
    /// Counts, or samples of sound.
    Integers(&'a [i16]),
}

/// A stream, which lasts from one call to the next.
pub struct Listener<'w> {
    /// The model.
    pub model: &'w LoadedModel<'w>,
    /// Its workspace, until the stream has started.
    pub work: &'w mut [u32],
    /// The stream.
    pub stream: Option<Stream<'w>>,
    /// Whether the next call starts anew.
    pub restarts: bool,
    /// The predictions so far.
    pub predictions: usize,
}

/// Pushes a block.
#[cfg_attr(entry = "stream", unsafe(export_name = "plr_classify"))]
#[cfg_attr(entry = "loaded", unsafe(export_name = "plr_classify_stream"))]
#[inline(never)]
pub extern "C" fn plr_push(block: &Block<'_>, listener: &mut Listener<'_>) {
    if take(&mut listener.restarts) {
        restart(listener);
    }
    let Listener { stream: Some(stream), predictions, .. } = listener else { return };
    match *block {
        Block::Floats(values) => stream.push(values, counting(predictions)),
        Block::Integers(values) => stream.push(values, counting(predictions)),
    }
}

/// The values in a reading.
#[cfg(entry = "stream")]
pub const CHANNELS: usize = match crate::MODEL.info().input().stream() {
    Some((_, channels, _)) => channels,
    None => 1,
};

/// A stream that has started, with its next reading.
#[cfg(entry = "stream")]
pub struct Running<'w, T> {
    /// The stream.
    pub stream: Stream<'w>,
    /// The reading.
    pub reading: [T; CHANNELS],
    /// The predictions so far.
    pub predictions: usize,
}

/// Pushes one reading, as a firmware does that knows its sensor's type and channels.
#[cfg(entry = "stream")]
#[inline(never)]
pub extern "C" fn plr_push_reading<T: plr_infer::Value>(_: &(), running: &mut Running<'_, T>) {
    running.stream.push(&running.reading, counting(&mut running.predictions));
}

fn counting(predictions: &mut usize) -> impl FnMut(Prediction<'_, &[i32]>) {
    |_| *predictions += 1
}

/// Not inlined, so that a second stream does not lie on the stack during a push.
#[inline(never)]
fn restart(listener: &mut Listener<'_>) {
    if let Some(stream) = &mut listener.stream {
        return stream.reset();
    }
    // Naming the static shows the compiler which code the model needs.
    #[cfg(entry = "stream")]
    let model = &crate::MODEL;
    #[cfg(entry = "loaded")]
    let model = listener.model;
    listener.stream = model.stream(take(&mut listener.work)).ok();
}
