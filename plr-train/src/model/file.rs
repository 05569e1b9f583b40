//! A model file on the host.

use std::io::Read;
use std::path::Path;

use plr_infer::format::{self, Fields, Order, extra};
use plr_infer::{LoadedModel, ModelInfo};
use rayon::prelude::*;

use super::answer::Answer;
use super::evaluation::Evaluation;
use crate::base::error::Error;
use crate::base::output::FileKind;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;
use crate::front_end;
use crate::front_end::sample::Sample;
use crate::front_end::traits::Section;

/// More than the largest model that the format's limits allow.
const MOST_BYTES: u64 = 256 << 20;

/// A checked model file. Its answers come from plr-infer, so they are the device's.
///
/// ```
/// # let (digits, model) = plr_train::unstable::trained()?;
/// let answers = model.predict(&digits)?;
/// assert_eq!(model.labels()[answers[3].class], "3");
/// assert!(model.evaluate(&digits)?.accuracy() > 0.95);
/// # Ok::<(), plr_train::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    bytes: Vec<u8>,
    schema: Schema,
    unsure_below: u8,
    threshold: u8,
}

impl Model {
    /// Reads and checks a model file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = || {
            let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
            // The header comes first, so that a large file of another kind is refused at once.
            file.by_ref().take(format::HEADER_BYTES as u64).read_to_end(&mut bytes)?;
            if format::stated_len(&bytes).is_ok() {
                file.take(MOST_BYTES).read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes =
            read().map_err(|cause| Error::File { action: "read", path: path.into(), cause })?;
        Self::from_bytes(bytes).map_err(|error| match error {
            Error::Model { cause, .. } => Error::Model { path: Some(path.into()), cause },
            other => other,
        })
    }

    /// Checks the bytes of a model file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        let info = ModelInfo::parse(&bytes)?;
        let schema = Schema::from_bytes(info.extra(extra::SCHEMA).unwrap_or_default())?;
        let (unsure_below, threshold) = (info.unsure_below(), info.threshold());
        // A file that was arranged for a core would be slow here.
        let mut in_rows = vec![0; bytes.len()];
        format::reorder(&bytes, Order::Rows, &mut in_rows)?;
        Ok(Self { bytes: in_rows, schema, unsure_below, threshold })
    }

    /// Writes the model file, atomically. It replaces no file but a model.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        FileKind::Model.write(path.as_ref(), &self.bytes)
    }

    /// The model file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The model as firmware would load it.
    #[doc(hidden)]
    pub fn loaded(&self) -> LoadedModel<'_> {
        LoadedModel::load(&self.bytes).expect("bytes that were checked")
    }

    pub(crate) fn fields(&self) -> Fields<'_> {
        ModelInfo::fields(&self.bytes).expect("bytes that were checked")
    }

    /// The format version that the file states, after its four bytes of magic.
    pub(crate) fn version(&self) -> u8 {
        self.bytes[4]
    }

    /// The front end.
    pub(crate) fn section(&self) -> Box<dyn Section> {
        front_end::section(&self.fields())
    }

    /// The names of the classes.
    pub fn labels(&self) -> Vec<String> {
        self.loaded().info().labels().map(String::from).collect()
    }

    /// How the training file was laid out.
    #[doc(hidden)]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// What [`read_like`](crate::data::read_like) needs to read data for this model.
    pub fn expected(&self) -> Expected {
        Expected { classes: self.labels(), ..self.section().expected(self.schema.clone()) }
    }

    /// Judges answers with another threshold for `unsure`. The file keeps its own.
    #[must_use]
    pub(crate) fn with_unsure_below(self, unsure_below: u8) -> Self {
        Self { unsure_below, ..self }
    }

    /// Fires events at another threshold. The file keeps its own.
    pub(crate) fn with_threshold(self, threshold: u8) -> Self {
        Self { threshold, ..self }
    }

    pub(crate) fn threshold(&self) -> u8 {
        self.threshold
    }

    pub(crate) fn unsure_below(&self) -> u8 {
        self.unsure_below
    }

    /// The answer for every sample. Pictures may have any size.
    pub fn predict(&self, data: &Dataset) -> Result<Vec<Answer>, Error> {
        let model = self.loaded();
        let answer = |work: &mut Vec<u32>, index: usize| {
            let prediction = Sample::of(data, index).classify(&model, work)?;
            Ok(Answer::of(&prediction, prediction.verdict_at(self.unsure_below)))
        };
        (0..data.len())
            .into_par_iter()
            .with_min_len(32)
            .map_init(|| vec![0; model.workspace_words()], answer)
            .collect()
    }

    /// What the front end makes of every sample: the bytes that the projection multiplies.
    #[doc(hidden)]
    pub fn features(&self, data: &Dataset) -> Result<Vec<Vec<u8>>, Error> {
        let section = self.section();
        let mut extractor = section.extractor();
        (0..data.len())
            .map(|index| Ok(extractor.features(Sample::of(data, index))?.to_vec()))
            .collect()
    }

    /// Compares the answers with the labels of `data`, which are matched by name.
    pub fn evaluate(&self, data: &Dataset) -> Result<Evaluation, Error> {
        if !data.is_labelled() || data.is_empty() {
            return Err(Error::Unsuitable(
                "the data has no labelled samples to measure accuracy on".into(),
            ));
        }
        let evaluation = Evaluation::new(self.labels(), data, self.predict(data)?);
        // From a model of normal data, `unknown` is an alarm.
        let background = if self.finds_anomalies() { Vec::new() } else { self.background() };
        Ok(evaluation.with_background(&background))
    }
}
