//! The learner, and its refit.

use crate::arch::bugs::OrBug;
use crate::error::attempt;
use crate::format::fields::Fields;
use crate::format::limits::MAX_CLASSES;
use crate::learn::classifier::FittedClassifier;
use crate::learn::error::LearnError;
use crate::learn::record::Record;
use crate::learn::regression::{Regression, Scratch};
use crate::learn::sums::Sums;
use crate::model::loaded::LoadedModel;

/// Learns from labelled samples, for a model that was trained with `--adaptable`.
///
/// It has room for `HIDDEN` hidden units and `CLASSES` classes. `LABEL_BYTES` is the room for all
/// labels and a byte between each two; it is used only once a class is added. The learner holds
/// everything that a refit needs, in about `4·HIDDEN² + 6·HIDDEN·CLASSES` bytes.
///
/// ```
/// use plr_infer::{Learner, Model};
///
/// static MODEL: Model<64, 10> = plr_infer::include_model!("../../examples/adaptable.plr");
///
/// let mut learner = Learner::<32, 12>::new(MODEL.as_loaded())?;
/// let mut work = [0; MODEL.workspace_words() + 12];
///
/// let mut minus = [0; 64];
/// minus[24..40].fill(255);
/// learner.learn("minus", &minus, &mut work)?;
/// learner.refit()?;
/// assert_eq!(learner.model().classify(&minus, &mut work)?.label(), "minus");
///
/// let mut page = [0xFF; 4096];
/// learner.save(&mut page)?;
/// learner.reset();
/// assert_eq!(learner.model().info().classes(), 10);
/// learner.restore(&page)?;
/// assert_eq!(learner.model().info().label(10), Some("minus"));
/// # Ok::<(), plr_infer::LearnError>(())
/// ```
pub struct Learner<'m, const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize = 256> {
    pub(super) factory: &'m LoadedModel<'m>,
    pub(super) record: Record<'m>,
    classifier: FittedClassifier<HIDDEN, CLASSES>,
    pub(super) sums: Sums<HIDDEN, CLASSES>,
    scratch: Scratch<HIDDEN>,
    /// All labels as the model file would hold them, or nothing until a class is added.
    pub(super) labels: heapless::String<LABEL_BYTES>,
    pub(super) classes: usize,
    /// How many times the sensor fences must double to take in the rows that were shown.
    pub(super) widening: u8,
    /// A byte for each class, which is 1 if it had been shown samples at the last refit.
    taught: [u8; CLASSES],
    refitted: Option<Refitted>,
}

/// The learner's extent at the last refit. Later samples do not show until the next one.
#[derive(Clone, Copy)]
struct Refitted {
    classes: usize,
    label_bytes: usize,
    widening: u8,
}

impl<'m, const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize>
    Learner<'m, HIDDEN, CLASSES, LABEL_BYTES>
{
    /// Starts from the factory's model. In a `const`, a model that does not fit fails the build.
    // Inlined, with constants for the zeros, so that the learner is made in place and not copied.
    #[inline(always)]
    pub const fn new(factory: &'m LoadedModel<'m>) -> Result<Self, LearnError> {
        const { assert!(CLASSES <= MAX_CLASSES, "a model has at most 1,024 classes") };
        let record = attempt!(Record::of(factory.info()));
        let (hidden, classes) = (factory.info().hidden(), factory.info().classes());
        if hidden > HIDDEN || classes > CLASSES {
            return Err(LearnError::ModelTooLarge { hidden, classes });
        }
        Ok(Self {
            factory,
            record,
            classifier: const { FittedClassifier::new() },
            sums: const { Sums::new() },
            scratch: const { Scratch::new() },
            labels: heapless::String::new(),
            classes,
            widening: 0,
            taught: [0; CLASSES],
            refitted: None,
        })
    }

    /// The model to classify with: the factory's, with the D and the labels of the last refit.
    /// A class that was shown samples is never called a stranger, as its centre knows nothing of them.
    /// It runs on the same kernel. Its workspace is a word longer for each class that was added.
    pub fn model(&self) -> LoadedModel<'_> {
        let mut info = *self.factory.info();
        if let Some(Refitted { classes, label_bytes, widening }) = self.refitted {
            let outputs = info.layers.outputs() + classes - info.classes;
            info.classes = classes;
            if label_bytes > 0 {
                info.labels = self.labels.get(..label_bytes).or_bug();
            }
            info.front_end.widen_fences(widening);
            info.novelty.taught = self.taught.get(..classes).or_bug();
            self.classifier.install(outputs, &mut info);
        }
        self.factory.with_info(info)
    }

    /// The number of samples shown since the learner was made or reset, restored ones included.
    pub fn samples(&self) -> usize {
        self.sums.samples() as usize
    }

    /// Fits D to the factory's record and all samples shown. If it fails, the old D stays.
    /// With no samples it does nothing.
    pub fn refit(&mut self) -> Result<(), LearnError> {
        if self.samples() == 0 {
            return Ok(());
        }
        let record = self.record;
        let classes = self.classes;
        let layers = &self.factory.info().layers;
        let mut regression =
            Regression::new(&record, layers.hidden(), classes, &mut self.sums, &mut self.scratch)?;
        self.classifier.fit(&mut regression, &layers.projection, &record)?;
        let earlier = self.factory.info().novelty();
        for (class, (taught, sums)) in self.taught.iter_mut().zip(&self.sums.classes).enumerate() {
            *taught = u8::from(sums.0 > 0 || earlier.is_taught(class));
        }
        self.refitted =
            Some(Refitted { classes, label_bytes: self.labels.len(), widening: self.widening });
        Ok(())
    }

    /// Forgets every sample and added class, and returns to the factory's model.
    pub fn reset(&mut self) {
        self.sums.clear();
        self.labels.clear();
        self.classes = self.factory.info().classes();
        self.widening = 0;
        self.refitted = None;
    }

    /// Shows `visit` each output's weights and intercept as a refit finds them, before rounding.
    #[doc(hidden)]
    pub fn solve(&mut self, mut visit: impl FnMut(&[f32], f32)) -> Result<(), LearnError> {
        let (hidden, classes) = (self.factory.info().hidden(), self.classes);
        let mut regression =
            Regression::new(&self.record, hidden, classes, &mut self.sums, &mut self.scratch)?;
        for output in 0..regression.outputs() {
            let fit = regression.solve(output);
            visit(fit.weights, fit.intercept(1.0, |weight| weight));
        }
        Ok(())
    }

    /// The words of [`Record::learned`] for a model that includes all samples.
    #[doc(hidden)]
    pub fn learned(&self) -> impl Iterator<Item = u32> {
        let words = self.sums.words(self.factory.info().hidden(), self.classes).enumerate();
        words.map(|(at, word)| word.wrapping_add(self.record.learned_word(at)))
    }

    /// Sets the fields that a refit changes, apart from the tables. It returns the intercepts and
    /// D, and how many times the fences doubled.
    #[doc(hidden)]
    pub fn describe<'s>(&'s self, fields: &mut Fields<'s>) -> (&'s [u8], &'s [u8], u8) {
        let info = *self.model().info();
        fields.classes = info.classes as u32;
        fields.labels = info.labels.as_bytes();
        fields.confidence = info.calibration.curve;
        fields.margin_shift = info.calibration.margin_shift.into();
        let widening = self.refitted.map_or(0, |refitted| refitted.widening);
        (info.layers.classifier.intercepts(), info.layers.classifier.entries(), widening)
    }
}

impl<const HIDDEN: usize, const CLASSES: usize, const LABEL_BYTES: usize> core::fmt::Debug
    for Learner<'_, HIDDEN, CLASSES, LABEL_BYTES>
{
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = f.debug_struct("Learner");
        fields.field("classes", &self.classes).field("samples", &self.samples());
        fields.finish_non_exhaustive()
    }
}
