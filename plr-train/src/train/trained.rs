//! What a training run gives.

use std::borrow::Cow;

use super::holdout::Split;
use super::progress::Trial;
use super::threshold::OperatingPoint;
use crate::data::set::dataset::Dataset;
use crate::model::detection::Detection;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;
use crate::solver::solution::Iteration;

/// The result of a run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Trained<'a> {
    /// The exported model.
    pub model: Model,
    /// How it did, unless there was nothing to test on.
    pub test: Option<Test<'a>>,
    /// The number of samples that it learned from.
    #[doc(hidden)]
    pub samples: usize,
    /// The flags that stand for every choice. In place of the limits, they train the same model.
    #[doc(hidden)]
    pub flags: String,
    /// The solver's state at the start and after each iteration.
    #[doc(hidden)]
    pub history: Vec<Iteration>,
    /// The singular values of Z, largest first.
    #[doc(hidden)]
    pub singular_values: Vec<f64>,
    /// The candidates that the search judged.
    #[doc(hidden)]
    pub trials: Vec<Trial>,
    /// How the detector's threshold was chosen, if it was.
    pub(crate) operating_point: Option<OperatingPoint>,
    /// The events in the test set, for a model of events.
    pub(crate) detection: Option<Detection>,
    /// What the user should know.
    pub warnings: Vec<String>,
    /// Whether a class is rare, or all were weighed equally, so that the balanced accuracy comes first.
    pub(crate) is_uneven: bool,
    /// The novelty of the samples that set its threshold, each from a model that had not seen it.
    pub(crate) validation_novelty: Vec<u8>,
}

impl Trained<'_> {
    /// The novelty of familiar samples that the model did not train on: the test set's, if there is one.
    pub(crate) fn familiar_novelty(&self) -> Vec<u8> {
        let tested = self.test.as_ref().map(|test| test.evaluation.familiar_novelty());
        tested.unwrap_or_else(|| self.validation_novelty.clone())
    }
}

/// A trained model's results on samples that played no part in making it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Test<'a> {
    /// The test set that was given, or split off.
    #[doc(hidden)]
    pub data: Cow<'a, Dataset>,
    /// The exported model's answers.
    pub evaluation: Evaluation,
    /// The accuracy before the projection's sums and D became integers.
    #[doc(hidden)]
    pub float_accuracy: f64,
    /// How these samples were kept from training.
    #[doc(hidden)]
    pub split: Split,
    /// The same in a few words, with what was held out.
    pub(crate) split_description: String,
}
