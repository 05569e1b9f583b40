//! The ways to show the learner a sample. They mirror the ways to classify one.

use crate::arch::bugs::OrBug;
use crate::error::InputError;
use crate::front_end::picture::frame::Frame;
use crate::front_end::readings::Value;
use crate::front_end::{FrontEnd, parts};
use crate::learn::error::LearnError;
use crate::learn::learner::Learner;
use crate::learn::sums::MAX_LEARNED_SAMPLES;
use crate::model::frame_rows::FrameRows;
use crate::model::stream::Stream;

/// After this many doublings no fence is left.
pub(super) const MOST_WIDENING: u8 = 8;

impl<const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize>
    Learner<'_, HIDDEN, CLASSES, LABEL_BYTES>
{
    /// Takes in a picture of the model's own size, or a sensor row whose values are bytes.
    ///
    /// A `label` that the model lacks adds a class after the others. Answers change at the next
    /// [`refit`](Self::refit). A sample that is refused changes nothing.
    pub fn learn(
        &mut self,
        label: &str,
        sample: &[u8],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        let widening = self
            .widening_for(|front_end| Ok(front_end.of_bytes::<{ parts::ALL }>(sample, work)?.1))?;
        let (features, _) =
            self.factory.info().front_end.of_bytes::<{ parts::ALL }>(sample, work)?;
        self.add(label, features, widening)
    }

    /// Takes in a sensor row, in the units of the training file. If it lies so far out that its
    /// verdict was `unknown`, the range of every column grows to include it.
    pub fn learn_row(
        &mut self,
        label: &str,
        row: &[f32],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        let widening =
            self.widening_for(|front_end| Ok(front_end.of_values::<{ parts::ALL }>(row, work)?.1))?;
        let (features, _) = self.factory.info().front_end.of_values::<{ parts::ALL }>(row, work)?;
        self.add(label, features, widening)
    }

    /// Takes in a whole camera frame of any size.
    pub fn learn_frame(
        &mut self,
        label: &str,
        frame: &Frame,
        bytes: &[u8],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        let mut rows = self.factory.start_frame(frame, work)?;
        frame.rows(bytes)?.try_for_each(|row| rows.push(row))?;
        self.learn_rows(label, rows)
    }

    /// Takes in a frame that has arrived row by row. Start it on the factory's model.
    pub fn learn_rows(&mut self, label: &str, mut rows: FrameRows<'_>) -> Result<(), LearnError> {
        self.check_id(rows.model.info().id())?;
        self.add(label, rows.features()?, 0)
    }

    /// Takes in one whole window of a signal or of sound. If it lies so far out that its verdict
    /// was `unknown`, no reading is too far out from then on.
    pub fn learn_window<T: Value>(
        &mut self,
        label: &str,
        window: &[T],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        self.learn_stream(
            label,
            &Stream::of_window(self.factory.info(), self.factory, window, work)?,
        )
    }

    /// Takes in the window of a stream's [`latest`](Stream::latest) prediction, in the same way.
    /// Start the stream on the factory's model.
    pub fn learn_stream(&mut self, label: &str, stream: &Stream<'_>) -> Result<(), LearnError> {
        self.check_id(stream.info.id())?;
        let (features, out_of_range) = stream.window()?;
        self.add(label, features, if out_of_range { MOST_WIDENING } else { 0 })
    }

    pub(super) fn check_id(&self, found: u32) -> Result<(), LearnError> {
        let expected = self.factory.info().id();
        if found == expected { Ok(()) } else { Err(LearnError::OtherModel { expected, found }) }
    }

    /// The doublings of the fences after which a sample lies within half of them, or 0 if it
    /// was never out of range.
    fn widening_for(
        &self,
        mut out_of_range: impl FnMut(&FrontEnd<'_>) -> Result<bool, InputError>,
    ) -> Result<u8, InputError> {
        let mut front_end = self.factory.info().front_end;
        let mut widening = 0;
        while front_end.widen_fences(widening)
            && widening + 1 < MOST_WIDENING
            && out_of_range(&front_end)?
        {
            widening += 1;
        }
        Ok(widening + u8::from(widening > 0))
    }

    fn add(&mut self, label: &str, features: &[u8], widening: u8) -> Result<(), LearnError> {
        let layers = &self.factory.info().layers;
        let earlier = self.record.learned_samples(layers.hidden()) as usize;
        if self.samples().saturating_add(earlier) >= MAX_LEARNED_SAMPLES {
            return Err(LearnError::TooManySamples);
        }
        let class = self.class_of(label)?;
        let mut hidden = [0; HIDDEN];
        layers.fill_hidden(features, &mut hidden);
        self.sums.add(class, hidden.get(..layers.hidden()).or_bug());
        self.widening = self.widening.max(widening);
        Ok(())
    }

    /// The class with this label, which is added if there is none.
    fn class_of(&mut self, label: &str) -> Result<usize, LearnError> {
        let factory = self.factory.info().labels;
        let known = if self.labels.is_empty() { factory } else { self.labels.as_str() };
        let mut names = known.as_bytes().split(|&byte| byte == 0);
        if let Some(class) = names.position(|name| name == label.as_bytes()) {
            return Ok(class);
        }
        if label.is_empty() || label.bytes().any(|byte| byte == 0) {
            return Err(LearnError::InvalidLabel);
        }
        Self::check_room(self.classes + 1, known.len() + 1 + label.len())?;
        let start = if self.labels.is_empty() { factory } else { "" };
        self.append_labels(&[start, "\0", label]);
        self.classes += 1;
        Ok(self.classes - 1)
    }

    pub(super) fn check_room(classes: usize, label_bytes: usize) -> Result<(), LearnError> {
        if classes > CLASSES || label_bytes > LABEL_BYTES {
            return Err(LearnError::NoRoomForClass { classes, label_bytes });
        }
        Ok(())
    }

    /// There must be room for the `parts`.
    pub(super) fn append_labels(&mut self, parts: &[&str]) {
        for part in parts {
            self.labels.push_str(part).or_bug();
        }
    }
}
