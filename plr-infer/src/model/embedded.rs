//! A model that is checked, arranged for the core and bound to its code at compile time.

use crate::arch::bugs::OrBug;
use crate::arch::hints::Uncleared;
use crate::arch::operands::order::Order;
use crate::error::InputError;
use crate::front_end::FrontEnd;
use crate::front_end::parts::{self, Parts};
use crate::front_end::picture::frame::Frame;
use crate::front_end::readings::Value;
use crate::model::frame_rows::FrameRows;
use crate::model::info::{Embedded, ModelInfo};
use crate::model::loaded::{LoadedModel, Started, StreamSteps};
use crate::model::prediction::Prediction;
use crate::model::reorder::reorder;
use crate::model::scorer;
use crate::model::stream::Stream;

/// Embeds a model file as a [`Model`]. The path is read as [`include_bytes!`] reads it.
///
/// ```
/// static MODEL: plr_infer::Model<64, 10> = plr_infer::include_model!("../../examples/digits.plr");
/// ```
///
/// A wrong size fails the build:
///
/// ```compile_fail,E0308
/// static MODEL: plr_infer::Model<784, 10> =
///     plr_infer::include_model!("../../examples/digits.plr");
/// ```
///
/// So does a file that is damaged, or is no model:
///
/// ```compile_fail,E0080
/// let model = plr_infer::include_model!("../../Cargo.toml");
/// ```
#[macro_export]
macro_rules! include_model {
    ($path:expr $(,)?) => {{
        const PLR_FILE: &[u8] = ::core::include_bytes!($path);
        // A static, so that flash holds one copy however many functions refer to it.
        #[allow(long_running_const_eval)]
        static PLR_MODEL_BYTES: $crate::format::Aligned<{ PLR_FILE.len() }> =
            $crate::format::Aligned::for_this_core(PLR_FILE);
        #[allow(long_running_const_eval)]
        const PLR_INFO: &$crate::ModelInfo<'static> = &PLR_MODEL_BYTES.info();
        struct PlrFile;
        impl $crate::format::Embedded for PlrFile {
            const INFO: &'static $crate::ModelInfo<'static> = PLR_INFO;
        }
        const {
            $crate::Model::<{ PLR_INFO.inputs() }, { PLR_INFO.classes() }>::embed::<
                PlrFile,
                { PLR_INFO.input().parts() },
                { PLR_INFO.input().frame_parts() },
                { PLR_INFO.input().sample_words() },
                { PLR_INFO.score_words() },
            >()
        }
    }};
}

/// A model file at a multiple of four, in the order that this core's kernel reads.
#[repr(C, align(4))]
pub struct Aligned<const N: usize>([u8; N]);

impl<const N: usize> Aligned<N> {
    /// For constants only: it panics if `file` is not a model.
    pub const fn for_this_core(file: &[u8]) -> Self {
        let mut bytes = [0; N];
        match reorder(file, Order::NATIVE, &mut bytes) {
            Ok(()) => Self(bytes),
            Err(error) => panic!("{}", error.summary()),
        }
    }

    /// For constants only.
    pub const fn info(&self) -> ModelInfo<'_> {
        checked(&self.0)
    }
}

const fn checked(file: &[u8]) -> ModelInfo<'_> {
    match ModelInfo::parse(file) {
        Ok(info) => info,
        Err(error) => panic!("{}", error.summary()),
    }
}

type Answer<const CLASSES: usize> = Prediction<'static, [i32; CLASSES]>;

/// A model in flash that takes `INPUTS` raw values and tells `CLASSES` classes apart.
/// [`include_model!`] makes one.
///
/// ```
/// static MODEL: plr_infer::Model<64, 10> = plr_infer::include_model!("../../examples/digits.plr");
///
/// let mut pixels = [0; 64];
/// pixels.chunks_mut(8).for_each(|row| row[3..5].fill(255));
/// assert_eq!(MODEL.classify(&pixels).label(), "1");
/// ```
#[derive(Debug)]
pub struct Model<const INPUTS: usize, const CLASSES: usize> {
    classify: fn(&[u8; INPUTS]) -> Answer<CLASSES>,
    classify_row: fn(&[f32; INPUTS]) -> Result<Answer<CLASSES>, InputError>,
    info: &'static ModelInfo<'static>,
    loaded: &'static LoadedModel<'static>,
}

impl<const INPUTS: usize, const CLASSES: usize> Model<INPUTS, CLASSES> {
    #[doc(hidden)]
    pub const fn embed<
        E: Embedded,
        const PARTS: Parts,
        const FRAME_PARTS: Parts,
        const WORDS: usize,
        const SCORE_WORDS: usize,
    >() -> Self {
        Self {
            classify: |sample| {
                let mut work = Uncleared::<WORDS>::new();
                match E::INFO.front_end.of_bytes::<PARTS>(sample, work.words()) {
                    Ok((features, out_of_range)) => {
                        Self::predict::<E, SCORE_WORDS>(features, out_of_range)
                    }
                    // This way in has no error to return, and there are no features to score.
                    Err(_) => Prediction::unknown(E::INFO, [0; CLASSES]),
                }
            },
            classify_row: |row| {
                let mut work = Uncleared::<WORDS>::new();
                let (features, out_of_range) =
                    E::INFO.front_end.of_values::<PARTS>(row, work.words())?;
                Ok(Self::predict::<E, SCORE_WORDS>(features, out_of_range))
            },
            info: E::INFO,
            loaded: const {
                &LoadedModel::new::<FRAME_PARTS>(
                    *E::INFO,
                    scorer::embedded::<E>,
                    match PARTS & parts::STREAMS {
                        parts::NONE => None,
                        _ => Some(&StreamSteps {
                            start: start_run::<E, PARTS>,
                            take: |run, values| {
                                E::INFO.front_end.bind(run);
                                run.take::<PARTS>(values)
                            },
                            finish: |run, features| {
                                E::INFO.front_end.bind(run);
                                run.finish::<PARTS>(features);
                            },
                        }),
                    },
                )
                .with_sizes_of::<E, FRAME_PARTS>()
            },
        }
    }

    #[inline(always)]
    fn predict<E: Embedded, const SCORE_WORDS: usize>(
        features: &[u8],
        out_of_range: bool,
    ) -> Answer<CLASSES> {
        let mut scores = Uncleared::<SCORE_WORDS>::new();
        let scores: &mut [i32] = bytemuck::try_cast_slice_mut(scores.words()).or_bug();
        let novelty = scorer::embedded::<E>(E::INFO, features, out_of_range, scores);
        const { assert!(SCORE_WORDS >= CLASSES, "every class has a score") };
        let real = scores.first_chunk().copied().unwrap_or([0; CLASSES]);
        let junk = scores.get(CLASSES).copied().filter(|_| E::INFO.outputs() > CLASSES);
        Prediction::new(E::INFO, real, junk, novelty)
    }

    /// Classifies a picture of the model's own size, or a sensor row whose values are bytes.
    /// Pixels run row by row from 0 (black) to 255; colour pixels are red, green and blue.
    /// A model of a signal or of sound takes neither, and gives the verdict `unknown`.
    #[inline(always)]
    pub fn classify(&self, sample: &[u8; INPUTS]) -> Prediction<'static, [i32; CLASSES]> {
        (self.classify)(sample)
    }

    /// Classifies a sensor row, in the units of the training file. Values far outside the
    /// training range saturate; NaN and infinity are errors.
    #[inline(always)]
    pub fn classify_row(
        &self,
        row: &[f32; INPUTS],
    ) -> Result<Prediction<'static, [i32; CLASSES]>, InputError> {
        (self.classify_row)(row)
    }

    /// Classifies a whole camera frame of any size, as [`LoadedModel::classify_frame`] does.
    #[inline(always)]
    pub fn classify_frame<'w>(
        &self,
        frame: &Frame,
        bytes: &[u8],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        self.loaded.classify_frame(frame, bytes, work)
    }

    /// Starts a frame that arrives row by row; see [`FrameRows`].
    #[inline(always)]
    pub fn start_frame<'w>(
        &self,
        frame: &Frame,
        work: &'w mut [u32],
    ) -> Result<FrameRows<'w>, InputError> {
        self.loaded.start_frame(frame, work)
    }

    /// Starts a [`Stream`] of a signal or of sound, which keeps all its readings in `work`.
    #[inline(always)]
    pub fn stream<'w>(&self, work: &'w mut [u32]) -> Result<Stream<'w>, InputError> {
        Stream::start(self.info, self.loaded, work, false)
    }

    /// Classifies one whole window, as [`LoadedModel::classify_window`] does.
    #[inline(always)]
    pub fn classify_window<'w, T: Value>(
        &self,
        window: &[T],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        Ok(Stream::of_window(self.info, self.loaded, window, work)?.into_prediction())
    }

    /// The length of the workspace that frames, windows and streams need. It can size an array.
    #[inline(always)]
    pub const fn workspace_words(&self) -> usize {
        self.loaded.workspace_words()
    }

    /// The model's sizes and labels.
    #[inline(always)]
    pub const fn info(&self) -> &'static ModelInfo<'static> {
        self.info
    }

    /// The same model without its sizes in the type, for code that also takes loaded models.
    #[inline(always)]
    pub const fn as_loaded(&self) -> &'static LoadedModel<'static> {
        self.loaded
    }
}

#[inline(always)]
fn start_run<'w, E: Embedded, const PARTS: Parts>(
    front_end: &'w FrontEnd<'w>,
    work: &'w mut [u32],
    single: bool,
) -> Started<'w> {
    let (mut run, features) = front_end.start_run::<PARTS>(work, single)?;
    if PARTS & parts::FILTERS != 0 {
        run.filters().embedded = |run| {
            if let Some((_, _, filters)) = const { E::INFO.front_end.stream() } {
                run.make_columns::<PARTS>(filters);
            }
        };
    }
    Ok((run, features))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::prediction::Verdict;

    struct Digits;

    impl Embedded for Digits {
        const INFO: &'static ModelInfo<'static> =
            &checked(include_bytes!("../../examples/digits.plr"));
    }

    #[test]
    fn a_sample_that_the_front_end_refuses_is_unknown() {
        // The model takes 64 values, so its front end refuses these 63.
        let model = Model::<63, 10>::embed::<Digits, { Parts::MAX }, 0, 512, 11>();
        let prediction = model.classify(&[200; 63]);
        assert_eq!(prediction.verdict(), Verdict::Unknown);
        assert_eq!(prediction.scores(), [0; 10]);
    }
}
