//! One sample of a data set, and the call by which plr-infer takes each kind.

use plr_infer::{
    Frame, InputError, LearnError, Learner, LoadedModel, NormalLearner, PixelFormat, Prediction,
};

use crate::data::set::dataset::Dataset;
use crate::data::set::samples::{Samples, Shape};
use crate::data::set::windows::Window;

/// One sample, borrowed.
#[derive(Clone, Copy)]
pub(crate) enum Sample<'a> {
    Picture(Shape, &'a [u8]),
    Row(&'a [f32]),
    Signal(Window<'a, f32>),
    Sound(Window<'a, i16>),
}

impl<'a> Sample<'a> {
    pub fn of(data: &'a Dataset, index: usize) -> Self {
        match data.samples() {
            Samples::Pictures { shape, pixels, .. } => {
                Self::Picture(*shape, &pixels[index * shape.values()..][..shape.values()])
            }
            Samples::Table { columns, values } => Self::Row(&values[index * columns..][..*columns]),
            Samples::Signals(windows) => Self::Signal(windows.get(index)),
            Samples::Sounds(windows) => Self::Sound(windows.get(index)),
        }
    }

    /// What `model` answers. A picture may have any size.
    pub fn classify<'w>(
        self,
        model: &'w LoadedModel<'w>,
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        match self {
            Self::Row(row) => model.classify_row(row, work),
            Self::Picture(shape, pixels) => model.classify_frame(&frame_of(shape), pixels, work),
            Self::Signal(window) => model.classify_window(window.values(), work),
            Self::Sound(window) => model.classify_window(window.values(), work),
        }
    }

    /// Shows the sample to `learner` as one of the class `label`.
    pub fn teach<const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize>(
        self,
        learner: &mut Learner<'_, HIDDEN, CLASSES, LABEL_BYTES>,
        label: &str,
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        match self {
            Self::Row(row) => learner.learn_row(label, row, work),
            Self::Signal(window) => learner.learn_window(label, window.values(), work),
            Self::Sound(window) => learner.learn_window(label, window.values(), work),
            Self::Picture(shape, pixels) => {
                learner.learn_frame(label, &frame_of(shape), pixels, work)
            }
        }
    }

    /// Shows the sample to `learner` as one of a new normal.
    pub fn show_as_normal<const FEATURES: usize>(
        self,
        learner: &mut NormalLearner<'_, FEATURES>,
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        match self {
            Self::Row(row) => learner.learn_row(row, work),
            Self::Signal(window) => learner.learn_window(window.values(), work),
            Self::Sound(window) => learner.learn_window(window.values(), work),
            Self::Picture(shape, pixels) => learner.learn_frame(&frame_of(shape), pixels, work),
        }
    }
}

/// How plr-infer describes a picture of this shape.
pub(super) fn frame_of(shape: Shape) -> Frame {
    let format = if shape.channels == 3 { PixelFormat::Rgb888 } else { PixelFormat::Grey };
    Frame::new(format, shape.width, shape.height)
}
