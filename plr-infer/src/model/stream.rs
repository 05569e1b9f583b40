//! Classifies readings as they arrive.

use crate::arch::bugs::OrBug;
use crate::arch::operands::backlog::Backlog;
use crate::error::InputError;
use crate::front_end::readings::{Readings, Value};
use crate::front_end::run::Run;
use crate::model::detector::{Detector, Event};
use crate::model::info::ModelInfo;
use crate::model::loaded::{Finish, LoadedModel, Take, split};
use crate::model::prediction::Prediction;
use crate::model::scorer::Scorer;

/// A model that listens to a signal or to sound. It takes values in blocks of any size, and gives a
/// prediction once it has a window and then at every step. Each has exactly the scores that
/// [`classify_window`](LoadedModel::classify_window) gives for that window alone.
///
/// ```
/// use plr_infer::{Detector, Model};
///
/// static MODEL: Model<96, 3> = plr_infer::include_model!("../../examples/gestures.plr");
/// # let accelerometer = (0..200).map(|at| [0, if at / 40 == 2 { at % 2 * 2000 - 1000 } else { 0 }, 1000]);
///
/// let mut work = [0; MODEL.workspace_words()];
/// let mut stream = MODEL.stream(&mut work)?;
/// stream.set_scale(&[0.001])?; // The model was trained in g, and this sensor counts in mg.
/// let mut detector = Detector::new();
/// for reading in accelerometer {
///     let reading: [i16; 3] = reading;
///     stream.listen(&mut detector, &reading, |event| println!("{}", event.label));
/// }
/// # Ok::<(), plr_infer::InputError>(())
/// ```
pub struct Stream<'w> {
    // Not the model itself, through which firmware would link the code for frames as well.
    pub(crate) info: &'w ModelInfo<'w>,
    scorer: Scorer,
    take: Take,
    finish: Finish,
    run: Run<'w>,
    /// The last values, which the front end has not seen. They complete no window.
    backlog: Backlog<'w>,
    features: &'w mut [u8],
    scores: &'w mut [i32],
    /// The values in a window, and in a step.
    window: usize,
    step: usize,
    /// The values until the next window ends, those in the backlog included.
    missing: usize,
    /// The values until the last one that was out of range has left the window.
    until_clean: usize,
    /// Whether the last whole window was out of range, once there is one.
    out_of_range: Option<bool>,
    /// The novelty of the window that was scored last.
    novelty: u8,
}

impl<'w> Stream<'w> {
    /// `info` is the model's own, but for an embedded model a copy that refers to no code. With
    /// `single`, no window follows the first.
    #[inline(always)]
    pub(super) fn start(
        info: &'w ModelInfo<'w>,
        model: &LoadedModel<'_>,
        work: &'w mut [u32],
        single: bool,
    ) -> Result<Self, InputError> {
        let front_end = &info.front_end;
        let steps = model.stream_steps.ok_or(front_end.wrong_kind())?;
        let (scores, work) = split(info, work)?;
        let (backlog, work) = work.split_at_mut_checked(front_end.backlog_words()).or_bug();
        let (run, features) = (steps.start)(front_end, work, single)?;
        let window = front_end.inputs();
        let step =
            front_end.stream().map_or(1, |(timing, channels, _)| timing.step as usize * channels);
        Ok(Self {
            info,
            scorer: model.scorer,
            take: steps.take,
            finish: steps.finish,
            run,
            backlog: Backlog::new(backlog),
            features,
            scores,
            window,
            step,
            missing: window,
            until_clean: 0,
            out_of_range: None,
            novelty: 0,
        })
    }

    /// Takes the next values, and calls `on_prediction` for each window that they complete.
    ///
    /// A reading has a value for each channel, in the order of the training data. A block may end
    /// in the middle of one. A signal's values are in the units of the training data, unless
    /// [`set_scale`](Self::set_scale) says otherwise. Sound is 16-bit samples, or floats from −1
    /// to 1. A window that holds NaN, infinity or a value far outside the training range gets the
    /// verdict [`Unknown`](crate::Verdict::Unknown).
    #[inline(always)]
    pub fn push<T: Value>(
        &mut self,
        values: &[T],
        on_prediction: impl FnMut(Prediction<'_, &[i32]>),
    ) {
        if !self.backlog.hold(values) {
            self.push_block(values, on_prediction);
        }
    }

    /// Apart from `push`, so that values that are only held back save no registers.
    #[inline(never)]
    fn push_block<T: Value>(
        &mut self,
        mut values: &[T],
        mut on_prediction: impl FnMut(Prediction<'_, &[i32]>),
    ) {
        self.catch_up();
        loop {
            self.backlog.open::<T>(self.missing - 1);
            if self.backlog.hold(values) {
                return;
            }
            if self.take(&mut values) {
                on_prediction(self.predict());
            }
        }
    }

    /// Takes the next values as [`push`](Self::push) does, and calls `on_event` for each event that
    /// `detector` finds in them.
    pub fn listen<T: Value>(
        &mut self,
        detector: &mut Detector,
        values: &[T],
        mut on_event: impl FnMut(Event<'_>),
    ) {
        self.push(values, |prediction| {
            if let Some(event) = detector.update(&prediction) {
                on_event(event);
            }
        });
    }

    /// Gives the front end the backlog, which is then closed.
    #[inline(never)]
    fn catch_up(&mut self) {
        let values = match self.backlog.values() {
            [] => Readings::Integers(self.backlog.values()),
            floats => Readings::Floats(floats),
        };
        if values.len() > 0 {
            let outlier = (self.take)(&mut self.run, values);
            self.count(values.len(), outlier);
        }
        self.backlog.close();
    }

    /// Counts values that the front end has taken, of which the one at `outlier` was out of range.
    #[inline(always)]
    fn count(&mut self, values: usize, outlier: Option<usize>) {
        if let Some(outlier) = outlier {
            self.until_clean = outlier + 1 + self.window;
        }
        self.until_clean = self.until_clean.saturating_sub(values);
        self.missing -= values;
    }

    /// The number of values that complete the next window. Pushing fewer makes no prediction.
    pub fn missing(&self) -> usize {
        self.missing - self.backlog.values::<f32>().len() - self.backlog.values::<i16>().len()
    }

    /// The prediction for the last whole window, or `None` until there is one.
    pub fn latest(&self) -> Option<Prediction<'_, &[i32]>> {
        self.out_of_range.map(|_| self.prediction())
    }

    /// Forgets every value, as is right after a gap in the readings. The scale stays.
    pub fn reset(&mut self) {
        self.run.reset();
        self.backlog.close();
        self.missing = self.window;
        self.until_clean = 0;
        self.out_of_range = None;
    }

    /// Says what a pushed value of 1 is in the units of the training data: one scale for all
    /// channels, or one for each. A negative one turns its axis around. Sound takes no scale.
    ///
    /// For a model that was trained in m/s² and a sensor with 16,384 counts to the g, that is
    /// `9.81 / 16384.0`. It is rounded to 15 bits, and adds no time to a push.
    pub fn set_scale(&mut self, scales: &[f32]) -> Result<(), InputError> {
        self.catch_up();
        self.run.set_scale(scales)
    }

    /// The features of the last whole window, and whether it was out of range.
    #[cfg(feature = "learn")]
    pub(crate) fn window(&self) -> Result<(&[u8], bool), InputError> {
        let expected = self.window;
        let found = expected.wrapping_sub(self.missing());
        let out_of_range = self.out_of_range.ok_or(InputError::WrongLength { expected, found })?;
        Ok((self.features, out_of_range))
    }

    /// A stream that has taken just this window, which it has not scored.
    #[inline(always)]
    pub(crate) fn of_window<T: Value>(
        info: &'w ModelInfo<'w>,
        model: &LoadedModel<'_>,
        mut window: &[T],
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
        let mut stream = Self::start(info, model, work, true)?;
        if window.len() != stream.missing {
            return Err(InputError::WrongLength { expected: stream.missing, found: window.len() });
        }
        let whole = window;
        stream.take(&mut window);
        // NaN is out of range, so a window in range needs no second look.
        if stream.out_of_range == Some(true)
            && let Some(column) = whole.iter().position(|value| !value.is_number())
        {
            return Err(InputError::NotFinite { column });
        }
        Ok(stream)
    }

    /// Scores the window that [`of_window`](Self::of_window) took.
    #[inline(always)]
    pub(super) fn into_prediction(mut self) -> Prediction<'w, &'w [i32]> {
        self.score();
        Prediction::of_outputs(self.info, self.scores, self.novelty)
    }

    /// Takes values up to the end of the window, and says whether they reached it.
    #[inline(always)]
    fn take<T: Value>(&mut self, values: &mut &[T]) -> bool {
        let count = values.len().min(self.missing);
        self.take_all(T::readings(values.split_off(..count).or_bug()))
    }

    /// Both types of value share this code.
    #[inline(never)]
    fn take_all(&mut self, values: Readings<'_>) -> bool {
        let outlier = (self.take)(&mut self.run, values);
        self.count(values.len(), outlier);
        if self.missing > 0 {
            return false;
        }
        (self.finish)(&mut self.run, self.features);
        self.out_of_range = Some(self.until_clean > 0);
        self.missing = self.step;
        true
    }

    #[inline(always)]
    fn score(&mut self) {
        let out_of_range = self.out_of_range == Some(true);
        self.novelty = (self.scorer)(self.info, self.features, out_of_range, self.scores);
    }

    #[inline(never)]
    fn predict(&mut self) -> Prediction<'_, &[i32]> {
        self.score();
        self.prediction()
    }

    fn prediction(&self) -> Prediction<'_, &[i32]> {
        Prediction::of_outputs(self.info, self.scores, self.novelty)
    }
}

impl core::fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Stream").field("missing", &self.missing).finish_non_exhaustive()
    }
}

impl LoadedModel<'_> {
    /// Starts a [`Stream`], which keeps all its readings in `work`.
    #[inline(always)]
    pub fn stream<'w>(&'w self, work: &'w mut [u32]) -> Result<Stream<'w>, InputError> {
        Stream::start(self.info(), self, work, false)
    }

    /// Classifies one whole window of a signal or of sound, whose values are as for
    /// [`Stream::push`]. NaN and infinity are errors.
    pub fn classify_window<'w, T: Value>(
        &'w self,
        window: &[T],
        work: &'w mut [u32],
    ) -> Result<Prediction<'w, &'w [i32]>, InputError> {
        Ok(Stream::of_window(self.info(), self, window, work)?.into_prediction())
    }
}
