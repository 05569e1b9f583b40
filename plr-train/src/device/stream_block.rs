//! The windows of a data set, as the pieces of a stream that a device is given.

use std::borrow::Cow;

use plr_infer::{InputError, LoadedModel, Prediction};

use crate::data::set::windows::Window;

/// Values in either type that a stream takes.
#[derive(Clone, Debug)]
pub enum Values<'a> {
    /// Values in floating point.
    Floats(Cow<'a, [f32]>),
    /// Counts, or samples of sound.
    Integers(Cow<'a, [i16]>),
}

impl<'a> From<Cow<'a, [f32]>> for Values<'a> {
    fn from(values: Cow<'a, [f32]>) -> Self {
        Self::Floats(values)
    }
}

impl<'a> From<Cow<'a, [i16]>> for Values<'a> {
    fn from(values: Cow<'a, [i16]>) -> Self {
        Self::Integers(values)
    }
}

/// The values that bring a device's stream to its next prediction.
#[derive(Clone, Debug)]
pub struct StreamBlock<'a> {
    /// They end with the whole window, of which the stream may hold a part already.
    values: Values<'a>,
    /// How many of the last of them are sent.
    sent: usize,
    /// Whether the stream goes on from the piece before. If not, it starts anew.
    pub(super) continues: bool,
    /// The most values in one push.
    pub(super) block: usize,
}

impl<'a> StreamBlock<'a> {
    /// A stream's first window.
    pub fn first<T: Clone + 'a>(window: impl Into<Cow<'a, [T]>>, block: usize) -> Self
    where
        Cow<'a, [T]>: Into<Values<'a>>,
    {
        let window = window.into();
        Self { sent: window.len(), values: window.into(), continues: false, block }
    }

    /// One more step, whose `step` values end `values`. Those must hold the whole window too.
    pub fn next<T: Clone + 'a>(values: impl Into<Cow<'a, [T]>>, step: usize, block: usize) -> Self
    where
        Cow<'a, [T]>: Into<Values<'a>>,
    {
        Self { values: values.into().into(), sent: step, continues: true, block }
    }

    /// The piece for `window`, if the device's last window was `before`, and its step has `step`
    /// readings. A running stream gets `block` values at once, and a new one `first_block`.
    pub(super) fn of<T: Clone + 'a>(
        window: Window<'a, T>,
        before: Option<Window<'a, T>>,
        step: usize,
        [first_block, block]: [usize; 2],
    ) -> Self
    where
        Cow<'a, [T]>: Into<Values<'a>>,
    {
        let follows = before.is_some_and(|before| {
            std::ptr::eq(before.recording, window.recording) && before.start + step == window.start
        });
        let Window { recording, channels, start, len, .. } = window;
        let so_far = &recording[..(start + len) * channels];
        if follows {
            Self::next(so_far, step * channels, block)
        } else {
            Self::first(&so_far[start * channels..], first_block)
        }
    }

    pub(super) fn has_floats(&self) -> bool {
        matches!(self.values, Values::Floats(_))
    }

    /// The bytes in a value.
    pub(super) fn value_bytes(&self) -> usize {
        if self.has_floats() { 4 } else { 2 }
    }

    /// What is sent, in little-endian bytes.
    pub(super) fn bytes(&self) -> Vec<u8> {
        match &self.values {
            Values::Floats(values) => {
                last(values, self.sent).iter().flat_map(|value| value.to_le_bytes()).collect()
            }
            Values::Integers(values) => {
                last(values, self.sent).iter().flat_map(|value| value.to_le_bytes()).collect()
            }
        }
    }

    /// What the model makes of the piece's window alone, with no stream.
    pub(super) fn classify<'w>(
        &self,
        model: &'w LoadedModel<'w>,
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        let count = if self.continues { model.info().inputs() } else { self.sent };
        match &self.values {
            Values::Floats(values) => model.classify_window(last(values, count), work),
            Values::Integers(values) => model.classify_window(last(values, count), work),
        }
    }

    /// `steps` pieces that go on from this first one, by repeating its values.
    pub(super) fn repeated(
        &self,
        steps: usize,
        step: usize,
        block: usize,
    ) -> Vec<StreamBlock<'static>> {
        fn cycled<T: Clone>(values: &[T], more: usize) -> Vec<T> {
            values.iter().cycle().take(values.len() + more).cloned().collect()
        }
        let piece = |steps| match &self.values {
            Values::Floats(values) => StreamBlock::next(cycled(values, steps * step), step, block),
            Values::Integers(values) => {
                StreamBlock::next(cycled(values, steps * step), step, block)
            }
        };
        (1..=steps).map(piece).collect()
    }
}

fn last<T>(values: &[T], count: usize) -> &[T] {
    &values[values.len().saturating_sub(count)..]
}
