//! How well novelty tells strangers, or faults, from familiar samples.

use plr_infer::Verdict;

use super::answer::Answer;
use super::file::Model;
use crate::base::error::Error;
use crate::data::set::dataset::Dataset;

/// A model's answers on samples of no trained class, beside the novelty of familiar ones.
#[derive(Debug)]
pub(crate) struct Strangers<'a> {
    pub data: &'a Dataset,
    pub answers: Vec<Answer>,
    /// The novelty of familiar samples that the model did not train on. May be empty.
    pub familiar: Vec<u8>,
}

impl<'a> Strangers<'a> {
    pub fn measure(model: &Model, data: &'a Dataset, familiar: Vec<u8>) -> Result<Self, Error> {
        if data.is_empty() {
            return Err(Error::setting("--test-unknown", "holds no samples"));
        }
        Ok(Self { data, answers: model.predict(data)?, familiar })
    }

    /// The share of the strangers with this verdict.
    pub fn share_of(&self, verdict: Verdict) -> f64 {
        let count = self.answers.iter().filter(|answer| answer.verdict == verdict).count();
        count as f64 / self.answers.len() as f64
    }

    /// The area under the ROC curve: the chance that a stranger's novelty is above a familiar
    /// sample's, with a tie counted as half.
    pub fn auc(&self) -> Option<f64> {
        let counts = histogram(self.familiar.iter().copied());
        let wins = |answer: &Answer| {
            let novelty = usize::from(answer.novelty);
            counts[..novelty].iter().sum::<usize>() as f64 + counts[novelty] as f64 / 2.0
        };
        let pairs = self.familiar.len() * self.answers.len();
        (pairs > 0).then(|| self.answers.iter().map(wins).sum::<f64>() / pairs as f64)
    }
}

/// How often each novelty occurs.
pub(crate) fn histogram(novelties: impl Iterator<Item = u8>) -> [usize; 256] {
    let mut counts = [0; 256];
    novelties.for_each(|novelty| counts[usize::from(novelty)] += 1);
    counts
}
