//! What plain accuracy can hide: a class that is seldom found, and answers that are withheld.

use plr_infer::Verdict;

use super::evaluation::{Evaluation, wilson};
use crate::base::text::quoted;

/// Accuracy hides a class if it lies this far above the balanced accuracy, or above the whole
/// interval of that class's recall.
const HIDING: f64 = 0.1;
const HIDING_ONE: f64 = 0.15;
/// The share of `unknown` from which accuracy no longer tells what a device will answer.
const MANY_UNKNOWN: f64 = 0.2;

impl Evaluation {
    /// The mean recall of the classes that have samples, so that a rare class counts in full.
    pub(crate) fn balanced_accuracy(&self) -> f64 {
        let recalls: Vec<f64> = self.classes().iter().filter_map(|class| class.recall).collect();
        recalls.iter().sum::<f64>() / recalls.len() as f64
    }

    /// The label with the least recall, and that recall. Of equals it is the first.
    pub(crate) fn worst_class(&self) -> (&str, f64) {
        let recalls = self.labels().iter().zip(self.classes());
        let recalls = recalls.filter_map(|(label, class)| Some((label.as_str(), class.recall?)));
        recalls.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(("", 0.0))
    }

    /// Says what the accuracy hides, if anything.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        self.hidden_class().into_iter().chain(self.withheld()).collect()
    }

    fn hidden_class(&self) -> Option<String> {
        let accuracy = self.accuracy();
        let is_skewed = accuracy - self.balanced_accuracy() >= HIDING;
        // Labels that the model lacks get a warning of their own.
        let known = self.labels().len() - self.foreign_labels().len();
        let classes = self.labels()[..known].iter().zip(self.classes());
        let classes =
            classes.filter_map(|(label, class)| Some((label, class.recall?, class.samples)));
        let is_hidden = |&(_, recall, samples): &(&String, f64, usize)| {
            let at_best = if is_skewed { recall } else { wilson(recall, samples as f64).1 };
            at_best < accuracy - HIDING_ONE
        };
        let (label, recall, samples) =
            classes.filter(is_hidden).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_rare = 2 * samples * known < self.samples();
        Some(format!(
            "the accuracy of {:.1}% hides the class {}: {:.0} of its {samples} samples are \
             found; {}",
            100.0 * accuracy,
            quoted(label),
            recall * samples as f64,
            if is_rare {
                "add samples of it, or train with --balance if you have not"
            } else {
                "check its labels, and add samples of it"
            }
        ))
    }

    fn withheld(&self) -> Option<String> {
        let excused = self.unknown_background as f64 / self.samples() as f64;
        let share = self.share_of(Verdict::Unknown) - excused;
        (share >= MANY_UNKNOWN).then(|| {
            format!(
                "{:.0}% of the samples get the verdict unknown, which accuracy does not count; \
                 train on more data like them, and check any --unknown",
                100.0 * share
            )
        })
    }
}
