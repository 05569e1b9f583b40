//! Learns a new normal, for a model that was trained on normal data alone.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::dsp::log::log2;
use crate::front_end::picture::frame::Frame;
use crate::front_end::readings::Value;
use crate::learn::envelope::{self, ENVELOPE_BYTES, State, Version};
use crate::learn::error::LearnError;
use crate::learn::shown::Shown;
use crate::learn::sums::MAX_LEARNED_SAMPLES;
use crate::model::frame_rows::FrameRows;
use crate::model::loaded::LoadedModel;
use crate::model::stream::Stream;
use crate::novelty::layout::Modes;

/// A residual of one standard deviation, squared. It is a new normal's floor.
const UNIT_SQUARE: u16 = 256;

/// Adds to what a model of `train --normal --adaptable` calls normal, as after a sensor is mounted
/// anew. What was normal before stays so.
///
/// It has room for `FEATURES` features and `NORMALS` new normals, in about
/// `(8 + 2·NORMALS)·FEATURES` bytes. A new normal is one steady state: a centre, and each feature's
/// spread around it. For a machine with several speeds, add one for each.
///
/// ```
/// use plr_infer::{LoadedModel, NormalLearner};
///
/// # let file = include_bytes!("../../examples/normal.plr");
/// let factory = LoadedModel::load(file)?; // Three columns, each normally near 0.
/// let mut learner = NormalLearner::<3>::new(&factory)?;
/// let mut work = vec![0; factory.workspace_words()];
/// assert_eq!(factory.classify_row(&[5.0, 0.0, 0.0], &mut work)?.label(), "anomaly");
///
/// for sample in 0..60 {
///     let noise = |period: i32| (sample % period - period / 2) as f32 / 4.0;
///     learner.learn_row(&[5.0 + noise(5), noise(7), noise(3)], &mut work)?;
/// }
/// learner.add_normal()?;
/// assert_eq!(learner.model().classify_row(&[5.0, 0.0, 0.0], &mut work)?.label(), "normal");
///
/// let mut page = [0xFF; 256];
/// learner.save(&mut page)?;
/// learner.reset();
/// learner.restore(&page)?;
/// assert_eq!(learner.normals(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct NormalLearner<'m, const FEATURES: usize, const NORMALS: usize = 1> {
    factory: &'m LoadedModel<'m>,
    /// The samples shown since the last normal was added.
    samples: usize,
    /// Each feature's sum over them, and the sum of its squares.
    sums: [[u32; 2]; FEATURES],
    /// How many times the sensor fences must double to take in all samples, and those of the normals.
    shown_widening: u8,
    widening: u8,
    normals: usize,
    heads: [[u8; 4]; NORMALS],
    vectors: [[[u8; FEATURES]; 2]; NORMALS],
}

impl<'m, const FEATURES: usize, const NORMALS: usize> NormalLearner<'m, FEATURES, NORMALS> {
    /// The fewest samples that a new normal needs. About 60 give it the factory's rate of false alarms.
    pub const MIN_SAMPLES: usize = 10;
    /// A buffer of this length holds any state of this type of learner.
    pub const STATE_BYTES: usize = ENVELOPE_BYTES + NORMALS * (4 + 2 * FEATURES);

    /// Starts from the factory's model. In a `const`, a model that does not fit fails the build.
    #[inline(always)]
    pub const fn new(factory: &'m LoadedModel<'m>) -> Result<Self, LearnError> {
        let info = factory.info();
        if !info.finds_anomalies() {
            return Err(LearnError::OtherLearner);
        }
        if !matches!(info.novelty.head.learning, f32::MIN_POSITIVE..=f32::MAX) {
            return Err(LearnError::NotAdaptable);
        }
        if info.features() > FEATURES {
            return Err(LearnError::NoRoomForNormal { features: info.features(), normals: 1 });
        }
        Ok(Self {
            factory,
            samples: 0,
            sums: [[0; 2]; FEATURES],
            shown_widening: 0,
            widening: 0,
            normals: 0,
            heads: [[0; 4]; NORMALS],
            vectors: [[[0; FEATURES]; 2]; NORMALS],
        })
    }

    /// The model to classify with: the factory's, with the normals that were added.
    pub fn model(&self) -> LoadedModel<'_> {
        let mut info = *self.factory.info();
        info.front_end.widen_fences(self.widening);
        info.novelty.learned = self.added();
        self.factory.with_info(info)
    }

    /// The number of samples shown since the last normal was added.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The number of normals that were added.
    pub fn normals(&self) -> usize {
        self.normals
    }

    /// Takes in a picture of the model's own size, or a sensor row whose values are bytes.
    ///
    /// Answers change at the next [`add_normal`](Self::add_normal). A sample that is refused changes
    /// nothing.
    pub fn learn(&mut self, sample: &[u8], work: &mut [u32]) -> Result<(), LearnError> {
        self.add(Shown::of_bytes(self.factory.info(), sample, work)?)
    }

    /// Takes in a sensor row, in the units of the training file.
    pub fn learn_row(&mut self, row: &[f32], work: &mut [u32]) -> Result<(), LearnError> {
        self.add(Shown::of_row(self.factory.info(), row, work)?)
    }

    /// Takes in a whole camera frame of any size.
    pub fn learn_frame(
        &mut self,
        frame: &Frame,
        bytes: &[u8],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        self.add(Shown::of_frame(self.factory, frame, bytes, work)?)
    }

    /// Takes in a frame that has arrived row by row. Start it on the factory's model.
    pub fn learn_rows(&mut self, rows: FrameRows<'_>) -> Result<(), LearnError> {
        self.add(Shown::of_rows(self.factory.info(), rows)?)
    }

    /// Takes in one whole window of a signal or of sound.
    pub fn learn_window<T: Value>(
        &mut self,
        window: &[T],
        work: &mut [u32],
    ) -> Result<(), LearnError> {
        self.learn_stream(&Stream::of_window(self.factory.info(), self.factory, window, work)?)
    }

    /// Takes in the window of a stream's [`latest`](Stream::latest) prediction. Start the stream on
    /// the factory's model.
    pub fn learn_stream(&mut self, stream: &Stream<'_>) -> Result<(), LearnError> {
        self.add(Shown::of_stream(self.factory.info(), stream)?)
    }

    fn add(&mut self, Shown { features, widening }: Shown<'_>) -> Result<(), LearnError> {
        if self.samples >= MAX_LEARNED_SAMPLES {
            return Err(LearnError::TooManySamples);
        }
        for ([sum, squares], &x) in opaque_slice(&mut self.sums).iter_mut().zip(features) {
            *sum += u32::from(x);
            *squares += u32::from(x) * u32::from(x);
            keep_rolled();
        }
        self.samples += 1;
        self.shown_widening = self.shown_widening.max(widening);
        Ok(())
    }

    /// Makes the samples shown since the last call a new normal. If it fails, nothing changes.
    /// The same samples give the same normal, in any order and on any core.
    pub fn add_normal(&mut self) -> Result<(), LearnError> {
        let (info, found) = (self.factory.info(), self.samples);
        let features = info.features();
        let vectors = self.vectors.as_flattened_mut().as_flattened_mut();
        let (Some(head), Some(vectors)) =
            (self.heads.get_mut(self.normals), vectors.get_mut(2 * features * self.normals..))
        else {
            return Err(LearnError::NoRoomForNormal { features, normals: self.normals + 1 });
        };
        if found < Self::MIN_SAMPLES {
            return Err(LearnError::TooFewSamples { expected: Self::MIN_SAMPLES, found });
        }
        let (scales, centre) = vectors.split_at_mut_checked(features).or_bug();
        fit(self.sums.get(..features).or_bug(), found as u32, scales, centre);

        // Means and variances from few samples leave new ones further out, by this much on average.
        let inflation = (found + 1) as f32 / (found - 3) as f32;
        let weights = &info.novelty.head;
        let limit = f32::from(UNIT_SQUARE) * (weights.learning * inflation + 1.0) * features as f32;
        let threshold = weights.bias as f32 / f32::from(weights.distance_weight);
        let offset = (threshold - log2(limit as u32) as f32) as i16;
        let ([a, b], [c, d]) = (UNIT_SQUARE.to_le_bytes(), offset.to_le_bytes());
        *head = [a, b, c, d];
        self.normals += 1;
        self.widening = self.shown_widening;
        self.discard_samples();
        Ok(())
    }

    /// Forgets the samples shown since the last normal was added, as when the machine was disturbed.
    pub fn discard_samples(&mut self) {
        self.sums.as_flattened_mut().fill(0);
        self.samples = 0;
        self.shown_widening = self.widening;
    }

    /// Forgets every sample and added normal, and returns to the factory's model.
    pub fn reset(&mut self) {
        (self.normals, self.widening) = (0, 0);
        self.discard_samples();
    }

    /// Writes the normals that were added at the start of `out`, and returns that part. Samples that
    /// are not yet part of one are not saved. The bytes are the same on every core and for every capacity.
    pub fn save<'o>(&self, out: &'o mut [u8]) -> Result<&'o mut [u8], LearnError> {
        let Modes { heads, vectors } = self.added();
        let (first, second) = (heads.as_flattened(), vectors.iter().copied());
        let state = State { widening: self.widening, first, second };
        state.save(Version::Normals, self.factory.info(), vectors.len(), out)
    }

    /// Replaces all that was learned with a saved state. Bytes after the state are ignored, so `saved`
    /// may be a whole page of flash. A state that is refused changes nothing.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), LearnError> {
        let info = self.factory.info();
        let State { widening, first, second } = envelope::open(saved, Version::Normals, info)?;
        let (features, normals) = (info.features(), first.len() / 4);
        if normals > NORMALS {
            return Err(LearnError::NoRoomForNormal { features, normals });
        }
        if first.len() != 4 * normals || second.len() != 2 * features * normals {
            return Err(LearnError::DamagedState);
        }
        copy(first, self.heads.as_flattened_mut());
        copy(second, self.vectors.as_flattened_mut().as_flattened_mut());
        (self.normals, self.widening) = (normals, widening);
        self.discard_samples();
        Ok(())
    }

    /// How many times the fences doubled.
    #[doc(hidden)]
    pub fn widening(&self) -> u8 {
        self.widening
    }

    fn added(&self) -> Modes<'_> {
        let bytes = 2 * self.factory.info().features() * self.normals;
        let vectors = self.vectors.as_flattened().as_flattened().get(..bytes).or_bug();
        Modes { heads: self.heads.get(..self.normals).or_bug(), vectors }
    }
}

/// Writes each feature's scale and mean, from its sums over `samples`.
fn fit(sums: &[[u32; 2]], samples: u32, scales: &mut [u8], centre: &mut [u8]) {
    let variance = |&[sum, squares]: &[u32; 2]| {
        let spread = u64::from(samples) * u64::from(squares) - u64::from(sum) * u64::from(sum);
        spread as f32 / (samples as f32 * samples as f32)
    };
    // As in training, no feature counts as far steadier than the others, or than a byte can tell.
    let floor = 1.0 + 0.01 * sums.iter().map(variance).sum::<f32>() / sums.len() as f32;
    for ((sums, scale), mean) in sums.iter().zip(scales).zip(centre) {
        *scale = (256.0 / libm::sqrtf(variance(sums) + floor) + 0.5) as u8;
        *mean = Native::quotient(sums[0] + samples / 2, samples) as u8;
        keep_rolled();
    }
}

#[inline(never)]
fn copy(from: &[u8], to: &mut [u8]) {
    to.iter_mut().zip(from).for_each(|(place, &byte)| *place = byte);
}

impl<const FEATURES: usize, const NORMALS: usize> core::fmt::Debug
    for NormalLearner<'_, FEATURES, NORMALS>
{
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("NormalLearner");
        fields.field("normals", &self.normals).field("samples", &self.samples);
        fields.finish_non_exhaustive()
    }
}
