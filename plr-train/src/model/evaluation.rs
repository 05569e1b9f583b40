//! How a model's answers compare with the labels.

use plr_infer::Verdict;

use super::answer::Answer;
use crate::data::set::dataset::Dataset;

/// A model's answers on labelled data. Accuracy covers the real classes, whatever the verdict.
/// Only background is also right if it gets `unknown`.
///
/// ```
/// # let (digits, model) = plr_train::unstable::trained()?;
/// let evaluation = model.evaluate(&digits)?;
/// let (low, high) = evaluation.interval();
/// assert!(low < evaluation.accuracy() && evaluation.accuracy() < high);
/// # Ok::<(), plr_train::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Evaluation {
    labels: Vec<String>,
    model_classes: usize,
    truths: Vec<usize>,
    answers: Vec<Answer>,
    independent: f64,
    /// The samples of background that got the verdict `unknown`.
    pub(super) unknown_background: usize,
}

/// The figures of one class.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassFigures {
    /// The samples that carry this label.
    pub samples: usize,
    /// The share of them that got it, if there are any.
    pub recall: Option<f64>,
    /// The share of the answers with this label that are right, if there are any.
    pub precision: Option<f64>,
}

/// What is answered when `unknown` and everything below one confidence are withheld.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The share of all samples that get an answer.
    pub answered: f64,
    /// The share of those answers that are right, if there are any.
    pub accuracy: Option<f64>,
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// The 95% confidence interval of a share of `count` samples.
pub(super) fn wilson(share: f64, count: f64) -> (f64, f64) {
    let weight = 1.96 * 1.96 / count;
    let reach = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
    let bound = |reach: f64| ((share + weight / 2.0 + reach) / (1.0 + weight)).clamp(0.0, 1.0);
    (bound(-reach), bound(reach))
}

impl Evaluation {
    pub(crate) fn new(labels: Vec<String>, data: &Dataset, answers: Vec<Answer>) -> Self {
        Self::worth(data.independent_samples(), labels, data, answers)
    }

    /// For samples that are known to be worth this many independent ones.
    pub(crate) fn worth(
        independent: f64,
        mut labels: Vec<String>,
        data: &Dataset,
        answers: Vec<Answer>,
    ) -> Self {
        let model_classes = labels.len();
        let mut place_of = vec![None; data.classes().len()];
        let mut truth = |&class: &usize| {
            *place_of[class].get_or_insert_with(|| {
                let name = &data.classes()[class];
                labels.iter().position(|label| label == name).unwrap_or_else(|| {
                    labels.push(name.clone());
                    labels.len() - 1
                })
            })
        };
        let truths = data.labels().iter().map(&mut truth).collect();
        Self { labels, model_classes, truths, answers, independent, unknown_background: 0 }
    }

    /// Counts the verdict `unknown` as the right answer for these labels, since it fires nothing.
    pub(crate) fn with_background(mut self, background: &[String]) -> Self {
        for (answer, &truth) in self.answers.iter_mut().zip(&self.truths) {
            if answer.verdict == Verdict::Unknown && background.contains(&self.labels[truth]) {
                answer.class = truth;
                self.unknown_background += 1;
            }
        }
        self
    }

    /// The model's labels, followed by the [`foreign`](Self::foreign_labels) ones.
    #[doc(hidden)]
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Labels in the data that the model does not have. Their samples count as mistakes.
    pub(crate) fn foreign_labels(&self) -> &[String] {
        &self.labels[self.model_classes..]
    }

    /// Each sample's index into [`labels`](Self::labels).
    pub(crate) fn truths(&self) -> &[usize] {
        &self.truths
    }

    /// Each sample's answer.
    pub(crate) fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// The number of samples.
    #[doc(hidden)]
    pub fn samples(&self) -> usize {
        self.answers.len()
    }

    /// The novelty of each sample whose label the model has.
    pub(crate) fn familiar_novelty(&self) -> Vec<u8> {
        let pairs = self.answers.iter().zip(&self.truths);
        pairs
            .filter(|pair| *pair.1 < self.model_classes)
            .map(|(answer, _)| answer.novelty)
            .collect()
    }

    /// How many of the answers that `chosen` picks are right, and how many it picks.
    fn tally(&self, chosen: impl Fn(&Answer) -> bool) -> (usize, usize) {
        let pairs = self.answers.iter().zip(&self.truths).filter(|(answer, _)| chosen(answer));
        pairs.fold((0, 0), |(right, all), (answer, &truth)| {
            (right + usize::from(answer.class == truth), all + 1)
        })
    }

    /// The share of right answers, from 0 to 1.
    pub fn accuracy(&self) -> f64 {
        self.tally(|_| true).0 as f64 / self.samples() as f64
    }

    /// How many independent samples these are worth. Copies of one sample count once, and so does
    /// a run of a log, a recording or a group.
    #[doc(hidden)]
    pub fn independent_samples(&self) -> usize {
        self.independent.round() as usize
    }

    /// Wilson's 95% confidence interval of the accuracy, over the independent samples. Copies of
    /// one sample count once, and so does a run of a log, a recording or a group.
    pub fn interval(&self) -> (f64, f64) {
        wilson(self.accuracy(), self.independent)
    }

    /// A row for each true label, which counts the answers that its samples got.
    pub(crate) fn confusion(&self) -> Vec<Vec<usize>> {
        let mut counts = vec![vec![0; self.model_classes]; self.labels.len()];
        self.answers
            .iter()
            .zip(&self.truths)
            .for_each(|(answer, &truth)| counts[truth][answer.class] += 1);
        counts
    }

    /// The figures of each of the [`labels`](Self::labels).
    #[doc(hidden)]
    pub fn classes(&self) -> Vec<ClassFigures> {
        let confusion = self.confusion();
        let figures = |(class, row): (usize, &Vec<usize>)| {
            let (right, samples) = (row.get(class).copied().unwrap_or(0), row.iter().sum());
            let answered = confusion.iter().filter_map(|row| row.get(class)).sum();
            ClassFigures {
                samples,
                recall: share(right, samples),
                precision: share(right, answered),
            }
        };
        confusion.iter().enumerate().map(figures).collect()
    }

    /// The share of samples with this verdict.
    #[doc(hidden)]
    pub fn share_of(&self, verdict: Verdict) -> f64 {
        self.tally(|answer| answer.verdict == verdict).1 as f64 / self.samples() as f64
    }

    /// Accuracy against the share answered, at one threshold for `unsure`.
    #[doc(hidden)]
    pub fn coverage(&self, unsure_below: u8) -> Coverage {
        let (right, answered) = self.tally(|answer| {
            answer.verdict != Verdict::Unknown && answer.confidence >= unsure_below
        });
        Coverage {
            answered: answered as f64 / self.samples() as f64,
            accuracy: share(right, answered),
        }
    }

    /// The expected calibration error: how far confidence lies from accuracy, over 15 equal bins.
    #[doc(hidden)]
    pub fn calibration_error(&self) -> f64 {
        let mut excess = [0.0; 15];
        for (answer, &truth) in self.answers.iter().zip(&self.truths) {
            let bin = (usize::from(answer.confidence) * excess.len() / 100).min(excess.len() - 1);
            excess[bin] +=
                f64::from(answer.confidence) / 100.0 - f64::from(u8::from(answer.class == truth));
        }
        excess.iter().map(|excess: &f64| excess.abs()).sum::<f64>() / self.samples() as f64
    }
}
