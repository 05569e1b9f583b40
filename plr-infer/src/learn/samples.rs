//! The ways to show the learner a sample. They mirror the ways to classify one.

use crate::arch::bugs::OrBug;
use crate::front_end::picture::frame::Frame;
use crate::front_end::readings::Value;
use crate::learn::error::LearnError;
use crate::learn::learner::Learner;
use crate::learn::shown::Shown;
use crate::learn::sums::MAX_LEARNED_SAMPLES;
use crate::model::frame_rows::FrameRows;
use crate::model::stream::Stream;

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
        self.add(label, Shown::of_bytes(self.factory.info(), sample, work)?)
    }

    /// Takes in a sensor row, in the units of the training file. If it lies so far out that its
    /// verdict was `unknown`, the range of every column grows to include it.
    pub fn learn_row(
        &mut self,
        label: &str,
        row: &[f32],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        self.add(label, Shown::of_row(self.factory.info(), row, work)?)
    }

    /// Takes in a whole camera frame of any size.
    pub fn learn_frame(
        &mut self,
        label: &str,
        frame: &Frame,
        bytes: &[u8],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        self.add(label, Shown::of_frame(self.factory, frame, bytes, work)?)
    }

    /// Takes in a frame that has arrived row by row. Start it on the factory's model.
    pub fn learn_rows(&mut self, label: &str, rows: FrameRows<'_>) -> Result<(), LearnError> {
        self.add(label, Shown::of_rows(self.factory.info(), rows)?)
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
        self.add(label, Shown::of_stream(self.factory.info(), stream)?)
    }

    fn add(
        &mut self,
        label: &str,
        Shown { features, widening }: Shown<'_>,
    ) -> Result<(), LearnError> {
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
