//! What a model says of one sample.

use plr_infer::{Prediction, Verdict};

/// A model's answer for one sample.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The index of the best class in [`Model::labels`](crate::Model::labels).
    pub class: usize,
    /// The score of every real class.
    pub scores: Vec<i32>,
    /// The chance that the class is right, in percent.
    pub confidence: u8,
    /// How unlike the training data the sample is, from 0 to 255. From 128 on, the verdict is `unknown`.
    pub novelty: u8,
    /// Whether to trust it.
    pub verdict: Verdict,
}

impl Answer {
    pub(crate) fn of(prediction: &Prediction<'_, &[i32]>, verdict: Verdict) -> Self {
        Self {
            class: prediction.class(),
            scores: prediction.scores().to_vec(),
            confidence: prediction.confidence(),
            novelty: prediction.novelty(),
            verdict,
        }
    }
}
