//! What adapting a model gains, measured on samples that it did not learn.

use plr_infer::NormalLearner;
use plr_infer::format::widened;

use super::file::Model;
use crate::base::error::Error;
use crate::base::text::quoted;
use crate::data::set::dataset::Dataset;
use crate::data::split::leaks::leaks;

const FOLDS: usize = 5;
/// No more folds are adapted once this many samples have been held out.
const ENOUGH_SAMPLES: usize = 2000;

/// An adapted model, and how it compares with the one that it came from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Adaptation {
    /// What [`Model::adapt`] gives.
    pub model: Model,
    /// The accuracy of the old model.
    pub before: f64,
    /// The accuracy of the new one on the same samples.
    pub after: f64,
    /// The number of those samples.
    pub samples: usize,
    /// Which samples they are.
    pub basis: Basis,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// The samples on which an [`Adaptation`] was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// A test set of their own.
    Test,
    /// The samples shown, each answered by a model that was adapted without it.
    Folds,
    /// The samples shown, as none could be spared. That flatters the new model.
    Learned,
}

impl Model {
    /// [Adapts](Self::adapt) the model to `data`, and measures the gain on `test`, or else by
    /// holding out each part of `data` in turn.
    pub(crate) fn adapt_and_measure(
        &self,
        data: &Dataset,
        test: Option<&Dataset>,
    ) -> Result<Adaptation, Error> {
        let model = self.adapt(data)?;
        let mut warnings: Vec<String> = self.widening(&model).into_iter().collect();
        warnings.extend(self.respellings(&model));
        let mut tally = Tally::default();
        let mut basis = Basis::Test;
        if let Some(test) = test {
            warnings.extend(leaks(data, test));
            tally.add(self, &model, test)?;
        } else {
            basis = Basis::Folds;
            self.cross_validate(data, &mut tally)?;
        }
        if tally.samples == 0 {
            basis = Basis::Learned;
            tally.add(self, &model, data)?;
            warnings.push(
                "no sample could be held out, so the accuracy after is flattered; give other \
                 samples with --test"
                    .into(),
            );
        }
        let Tally { samples, .. } = tally;
        let [before, after] = tally.right.map(|right| right as f64 / samples as f64);
        Ok(Adaptation { model, before, after, samples, basis, warnings })
    }

    fn cross_validate(&self, data: &Dataset, tally: &mut Tally) -> Result<(), Error> {
        let all: Vec<usize> = (0..data.len()).collect();
        for (rest, held_out) in data.validation_folds(&all, FOLDS, 0) {
            let is_enough =
                !self.finds_anomalies() || rest.len() >= NormalLearner::<0>::MIN_SAMPLES;
            if is_enough && tally.samples < ENOUGH_SAMPLES {
                tally.add(self, &self.adapt(&data.subset(&rest))?, &data.subset(&held_out))?;
            }
        }
        Ok(())
    }

    fn widening(&self, adapted: &Self) -> Option<String> {
        let fences = || self.fields().fences.iter().zip(adapted.fields().fences);
        let suffices =
            |&doublings: &u8| fences().all(|(&old, &new)| widened(old, doublings) == new);
        let doublings = (0..=8).find(suffices).filter(|&doublings| doublings > 0)?;
        Some(format!(
            "some samples lie far outside the training range, so the range beyond which the \
             verdict is unknown was widened {} times; if they are faulty readings, remove them \
             and adapt again",
            1_u32 << doublings
        ))
    }

    fn respellings(&self, adapted: &Self) -> Vec<String> {
        let labels = self.labels();
        let respelling = |new: &String| {
            let old = labels.iter().find(|old| old.to_lowercase() == new.to_lowercase())?;
            Some(format!("{} became a class of its own, beside {}", quoted(new), quoted(old)))
        };
        adapted.labels()[labels.len()..].iter().filter_map(respelling).collect()
    }
}

#[derive(Default)]
struct Tally {
    samples: usize,
    /// The right answers of the old model, and of the new.
    right: [usize; 2],
}

impl Tally {
    fn add(&mut self, old: &Model, new: &Model, data: &Dataset) -> Result<(), Error> {
        for (right, model) in self.right.iter_mut().zip([old, new]) {
            let labels = model.labels();
            let answers = model.predict(data)?.into_iter().enumerate();
            *right +=
                answers.filter(|(at, answer)| labels[answer.class] == data.label_name(*at)).count();
        }
        self.samples += data.len();
        Ok(())
    }
}
