//! A model whose sizes are known only at run time.

use crate::arch::bugs::OrBug;
use crate::error::{InputError, LoadError};
use crate::front_end::FrontEnd;
use crate::front_end::parts::{self, Parts};
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::pipeline::Pipeline;
use crate::front_end::readings::Readings;
use crate::front_end::run::Run;
use crate::layers::kernel;
use crate::model::info::{Embedded, ModelInfo};
use crate::model::prediction::Prediction;
use crate::model::scorer::{self, Scorer};

/// A model read from bytes at run time. It links every kernel, and the front ends for pictures
/// and rows. The cargo features `signal` and `sound` add theirs.
///
/// Each call works in a buffer of the caller's, of [`workspace_words`](Self::workspace_words),
/// which may hold anything beforehand.
///
/// ```
/// let model = plr_infer::LoadedModel::load(include_bytes!("../../examples/digits.plr"))?;
/// let mut work = vec![0; model.workspace_words()];
/// let one = [[0, 0, 0, 255, 255, 0, 0, 0]; 8];
/// assert_eq!(model.classify(one.as_flattened(), &mut work)?.label(), "1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LoadedModel<'a> {
    info: ModelInfo<'a>,
    pub(super) scorer: Scorer,
    pub(super) steps: FrameSteps,
    pub(super) stream_steps: Option<&'static StreamSteps>,
}

type Checked = Result<(), InputError>;

/// The frame code, reached through pointers so that an embedded model can name just its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrameSteps {
    /// It fills a pipeline in place, since moving one would link `memcpy`.
    pub start: for<'w> fn(&'w FrontEnd<'w>, &Frame, &'w mut [u32], &mut Pipeline<'w>) -> Checked,
    pub push: fn(&FrontEnd<'_>, &mut Pipeline<'_>, &[u8]),
    pub finish: for<'w> fn(&FrontEnd<'_>, &mut Pipeline<'w>) -> &'w [u8],
}

/// A front end's state, and the room for its features.
pub(super) type Started<'w> = Result<(Run<'w>, &'w mut [u8]), InputError>;

pub(super) type Take = fn(&mut Run<'_>, Readings<'_>) -> Option<usize>;
pub(super) type Finish = fn(&mut Run<'_>, &mut [u8]);

/// The code for streams, reached in the same way.
#[derive(Debug)]
pub(super) struct StreamSteps {
    pub start: for<'w> fn(&'w FrontEnd<'w>, &'w mut [u32], bool) -> Started<'w>,
    pub take: Take,
    pub finish: Finish,
}

impl StreamSteps {
    /// Those of a model that arrives at run time, if this build loads any streams.
    const LOADED: Option<&Self> = match parts::LOADED & parts::STREAMS {
        parts::NONE => None,
        _ => Some(&Self {
            start: |front_end, work, single| front_end.start_run::<{ parts::LOADED }>(work, single),
            take: |run, values| run.take::<{ parts::LOADED }>(values),
            finish: |run, features| run.finish::<{ parts::LOADED }>(features),
        }),
    };
}

impl<'a> LoadedModel<'a> {
    /// Checks a whole model file and borrows it. It may lie at any address.
    pub fn load(file: &'a [u8]) -> Result<Self, LoadError> {
        let info = ModelInfo::parse_among::<{ parts::LOADED }>(file)?;
        Ok(Self::new::<{ parts::ALL }>(info, scorer::any, StreamSteps::LOADED))
    }

    /// Whether the model runs on this core's tuned kernel. If not, it gives the same scores
    /// several times more slowly: its weights are in another core's order, the file does not lie
    /// at a multiple of four, or the processor is no Cortex-M.
    pub fn is_tuned(&self) -> bool {
        let ModelInfo { layers, novelty, .. } = &self.info;
        match novelty.set(0).filter(|_| self.info.finds_anomalies()) {
            Some(set) => kernel::is_tuned(&set, set.is_aligned()),
            None => kernel::is_tuned(&layers.projection, layers.is_aligned()),
        }
    }

    /// It links `FRAME_PARTS` for camera frames.
    pub(super) const fn new<const FRAME_PARTS: Parts>(
        info: ModelInfo<'a>,
        scorer: Scorer,
        stream_steps: Option<&'static StreamSteps>,
    ) -> Self {
        let mut steps = FrameSteps {
            start: |front_end, frame, work, pipeline| {
                front_end.start_frame::<FRAME_PARTS>(frame, work, pipeline)
            },
            push: |front_end, pipeline, row| front_end.push_row::<FRAME_PARTS>(pipeline, row),
            finish: |front_end, pipeline| front_end.finish_frame::<FRAME_PARTS>(pipeline),
        };
        if FRAME_PARTS == parts::NONE {
            steps.push = |_, _, _| {};
            steps.finish = |_, _| &[];
        }
        Self { info, scorer, steps, stream_steps }
    }

    /// Compiles the code for frames with the sizes of the front end known, which about
    /// halves it. `E` must be this model.
    pub(crate) const fn with_sizes_of<E: Embedded, const FRAME_PARTS: Parts>(mut self) -> Self {
        if FRAME_PARTS == parts::NONE {
            return self;
        }
        self.steps = FrameSteps {
            start: |_, frame, work, pipeline| {
                E::INFO.front_end.start_frame::<FRAME_PARTS>(frame, work, pipeline)
            },
            push: |_, pipeline, row| E::INFO.front_end.push_row::<FRAME_PARTS>(pipeline, row),
            finish: |_, pipeline| E::INFO.front_end.finish_frame::<FRAME_PARTS>(pipeline),
        };
        self
    }

    /// The same code, for a model that differs in D, its labels and its verdicts.
    #[cfg(feature = "learn")]
    pub(crate) const fn with_info<'b>(&self, info: ModelInfo<'b>) -> LoadedModel<'b> {
        LoadedModel {
            info,
            scorer: self.scorer,
            steps: self.steps,
            stream_steps: self.stream_steps,
        }
    }

    /// The model's sizes and labels.
    pub const fn info(&self) -> &ModelInfo<'a> {
        &self.info
    }

    /// The length of a workspace that suffices for every method.
    pub const fn workspace_words(&self) -> usize {
        self.info.score_words() + self.info.front_end.workspace_words()
    }

    /// Classifies a picture of the model's own size, or a sensor row whose values are bytes.
    pub fn classify<'w>(
        &'w self,
        sample: &[u8],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        let (scores, work) = split(&self.info, work)?;
        let (features, out_of_range) =
            self.info.front_end.of_bytes::<{ parts::ALL }>(sample, work)?;
        Ok(self.predict(features, out_of_range, scores))
    }

    /// Classifies a sensor row, in the units of the training file.
    pub fn classify_row<'w>(
        &'w self,
        row: &[f32],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        let (scores, work) = split(&self.info, work)?;
        let (features, out_of_range) =
            self.info.front_end.of_values::<{ parts::ALL }>(row, work)?;
        Ok(self.predict(features, out_of_range, scores))
    }

    /// Classifies a whole camera frame of any size.
    ///
    /// ```
    /// use plr_infer::{Frame, PixelFormat, Verdict};
    /// # let model = plr_infer::LoadedModel::load(include_bytes!("../../examples/digits.plr"))?;
    /// # let mut work = vec![0; model.workspace_words()];
    ///
    /// let covered_lens = vec![0; 320 * 240 * 2];
    /// let frame = Frame::new(PixelFormat::Rgb565, 320, 240);
    /// let prediction = model.classify_frame(&frame, &covered_lens, &mut work)?;
    /// assert_eq!(prediction.verdict(), Verdict::Unknown);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn classify_frame<'w>(
        &'w self,
        frame: &Frame,
        bytes: &[u8],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        let (scores, work) = split(&self.info, work)?;
        let front_end = &self.info.front_end;
        let mut pipeline = Pipeline::idle();
        (self.steps.start)(front_end, frame, work, &mut pipeline)?;
        let cropped = frame.cropped_rows();
        for (y, row) in frame.rows(bytes)?.enumerate() {
            if cropped.contains(&y) {
                (self.steps.push)(front_end, &mut pipeline, row);
            }
        }
        Ok(self.predict((self.steps.finish)(front_end, &mut pipeline), false, scores))
    }

    /// Classifies what the front end has made. The trainer's made-up speech exists only so.
    #[doc(hidden)]
    pub fn classify_features<'w>(
        &'w self,
        features: &[u8],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        let expected = self.info.front_end.features();
        if features.len() != expected {
            return Err(InputError::WrongLength { expected, found: features.len() });
        }
        Ok(self.predict(features, false, split(&self.info, work)?.0))
    }

    pub(super) fn predict<'w>(
        &'w self,
        features: &[u8],
        out_of_range: bool,
        scores: &'w mut [i32],
    ) -> Prediction<'w, &'w [i32]> {
        let novelty = (self.scorer)(&self.info, features, out_of_range, scores);
        Prediction::of_outputs(&self.info, scores, novelty)
    }
}

/// The scores' part of the workspace, and the rest.
#[inline]
pub(super) fn split<'w>(
    info: &ModelInfo<'_>,
    work: &'w mut [u32],
) -> Result<(&'w mut [i32], &'w mut [u32]), InputError> {
    let expected = info.score_words() + info.front_end.workspace_words();
    let found = work.len();
    match work.split_at_mut_checked(info.score_words()) {
        Some((scores, rest)) if found >= expected => {
            Ok((bytemuck::try_cast_slice_mut(scores).or_bug(), rest))
        }
        _ => Err(InputError::WorkspaceTooSmall { expected, found }),
    }
}
