//! How often familiar samples and strangers get the verdict `unknown`, as text and as JSON.

use std::io::{self, Write};

use plr_infer::Verdict;
use serde::Serialize;

use super::evaluation::percent;
use crate::model::evaluation::Evaluation;
use crate::model::file::Model;
use crate::model::strangers::Strangers;

/// The keys that `--test-unknown` adds.
#[derive(Serialize)]
pub struct StrangersJson {
    unknown_caught: f64,
    unknown_answered: f64,
    unknown_samples: usize,
    auc: Option<f64>,
}

impl StrangersJson {
    pub fn of(strangers: &Strangers<'_>) -> Self {
        Self {
            unknown_caught: strangers.share_of(Verdict::Unknown),
            unknown_answered: strangers.share_of(Verdict::Class),
            unknown_samples: strangers.answers.len(),
            auc: strangers.auc(),
        }
    }
}

/// What a model of normal data has in place of an accuracy.
pub fn flagged_line(evaluation: &Evaluation) -> String {
    let (low, high) = evaluation.interval();
    let [flagged, low, high] =
        [evaluation.accuracy(), high, low].map(|share| percent(Some(1.0 - share)));
    let samples = evaluation.samples();
    format!("flagged    {flagged} of {samples} normal samples (95% interval {low} to {high})")
}

pub fn verdicts_line(evaluation: &Evaluation) -> String {
    let [answered, unsure, unknown] = [Verdict::Class, Verdict::Unsure, Verdict::Unknown]
        .map(|verdict| percent(Some(evaluation.share_of(verdict))));
    format!("answered   {answered}; {unsure} are unsure and {unknown} unknown")
}

pub fn write_strangers(
    out: &mut impl Write,
    model: &Model,
    strangers: Option<&Strangers<'_>>,
) -> io::Result<()> {
    let Some(strangers) = strangers else { return Ok(()) };
    let [caught, answered] = [Verdict::Unknown, Verdict::Class]
        .map(|verdict| percent(Some(strangers.share_of(verdict))));
    let samples = strangers.answers.len();
    let auc = strangers.auc().map_or(String::new(), |auc| format!("; AUC {auc:.3}"));
    if model.finds_anomalies() {
        writeln!(out, "caught     {caught} of {samples} faults{auc}")
    } else {
        writeln!(out, "strangers  {caught} of {samples} are unknown, and {answered} answered{auc}")
    }
}
