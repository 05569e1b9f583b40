//! The samples that a model got wrong, as a list and as CSV.

use std::cmp::Reverse;
use std::io;

use super::evaluation::Evaluation;
use crate::base::output::MISTAKES_HEADER;
use crate::data::set::dataset::Dataset;
use crate::data::set::to_csv::harmless;

impl Evaluation {
    /// The indices of the samples with a wrong answer, the most confident first.
    pub(crate) fn mistakes(&self) -> Vec<usize> {
        let answers = self.answers();
        let mut wrong: Vec<usize> =
            (0..answers.len()).filter(|&at| answers[at].class != self.truths()[at]).collect();
        wrong.sort_by_key(|&at| Reverse(answers[at].confidence));
        wrong
    }

    /// Writes a header, and a line for each of the [`mistakes`](Self::mistakes) on `data`. Text
    /// that a spreadsheet would take for a formula gets an apostrophe in front.
    ///
    /// # Panics
    /// If `data` has fewer samples than the set that was evaluated.
    pub(crate) fn write_mistakes(&self, data: &Dataset, out: impl io::Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(MISTAKES_HEADER.split(','))?;
        for at in self.mistakes() {
            let answer = &self.answers()[at];
            writer.write_record([
                harmless(&data.origin(at)),
                harmless(&self.labels()[self.truths()[at]]),
                harmless(&self.labels()[answer.class]),
                answer.confidence.to_string(),
                answer.verdict.as_str().into(),
            ])?;
        }
        writer.flush()
    }
}
