//! An evaluation as text: its accuracy, and the tables behind it.

use std::io::{self, Write};

use plr_infer::Verdict;

use crate::base::text::printable;
use crate::data::set::dataset::Dataset;
use crate::model::evaluation::Evaluation;

/// The values of `--unsure-below` for which coverage is shown.
pub const THRESHOLDS: [u8; 7] = [0, 50, 70, 80, 90, 95, 99];
/// With more classes the confusion matrix is wider than a terminal.
const MATRIX_CLASSES: usize = 20;
/// The mistakes that `eval` names.
const NAMED_MISTAKES: usize = 10;

pub fn foreign_labels_warning(evaluation: &Evaluation) -> Option<String> {
    let names = evaluation.foreign_labels().join(", ");
    (!names.is_empty())
        .then(|| format!("samples count as mistakes because the model lacks their labels: {names}"))
}

pub fn accuracy_line(evaluation: &Evaluation) -> String {
    let (low, high) = evaluation.interval();
    let [accuracy, low, high] =
        [evaluation.accuracy(), low, high].map(|share| percent(Some(share)));
    let samples = evaluation.samples();
    let worth = match evaluation.independent_samples() {
        independent if 10 * independent < 9 * samples => {
            format!(", as they count as {independent} independent")
        }
        _ => String::new(),
    };
    format!("accuracy   {accuracy} on {samples} samples (95% interval {low} to {high}{worth})")
}

pub fn balance_line(evaluation: &Evaluation) -> String {
    let balanced = percent(Some(evaluation.balanced_accuracy()));
    let (worst, recall) = evaluation.worst_class();
    format!(
        "balanced   {balanced}; the worst class is {}, at {}",
        printable(worst),
        percent(Some(recall))
    )
}

pub fn write_mistakes(
    out: &mut impl Write,
    evaluation: &Evaluation,
    data: &Dataset,
) -> io::Result<()> {
    let mistakes = evaluation.mistakes();
    match mistakes.len() {
        0 => {}
        1..=NAMED_MISTAKES => writeln!(out, "\nmistakes")?,
        all => writeln!(out, "\nthe most confident of {all} mistakes (--mistakes writes all)")?,
    }
    let (names, _) = names(evaluation);
    mistakes.into_iter().take(NAMED_MISTAKES).try_for_each(|at| {
        let answer = &evaluation.answers()[at];
        let [truth, given] = [evaluation.truths()[at], answer.class].map(|class| &names[class]);
        writeln!(out, "{:4}%  {}: {truth} taken for {given}", answer.confidence, data.origin(at))
    })
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.2}%", 100.0 * share))
}

/// The labels as they are printed, and the width of a column of them.
fn names(evaluation: &Evaluation) -> (Vec<String>, usize) {
    let names: Vec<String> = evaluation.labels().iter().map(|label| printable(label)).collect();
    let width = names.iter().map(|name| name.chars().count()).fold(5, usize::max);
    (names, width)
}

pub fn write_classes(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let (names, width) = names(evaluation);
    writeln!(out, "\n{:width$}  samples   recall  precision", "class")?;
    for (name, class) in names.iter().zip(evaluation.classes()) {
        let recall = percent(class.recall);
        let precision = percent(class.precision);
        writeln!(out, "{name:width$}  {:7}  {recall:>7}  {precision:>9}", class.samples)?;
    }
    Ok(())
}

pub fn write_confusion(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    let (names, width) = names(evaluation);
    let confusion = evaluation.confusion();
    if names.len() > MATRIX_CLASSES {
        let mut mistakes = Vec::new();
        for (truth, row) in confusion.iter().enumerate() {
            let wrong =
                row.iter().enumerate().filter(|&(answer, &count)| answer != truth && count > 0);
            mistakes.extend(wrong.map(|(answer, &count)| (count, truth, answer)));
        }
        mistakes.sort_by_key(|&(count, ..)| std::cmp::Reverse(count));
        writeln!(out, "\nmost common confusions (--json has the whole matrix)")?;
        return mistakes.iter().take(MATRIX_CLASSES).try_for_each(|&(count, truth, answer)| {
            writeln!(out, "{count:6}  {} taken for {}", names[truth], names[answer])
        });
    }
    write!(out, "\nconfusion: true classes down, answers across\n{:width$}", "")?;
    names[..confusion[0].len()].iter().try_for_each(|name| write!(out, " {name:>6.6}"))?;
    for (name, row) in names.iter().zip(&confusion) {
        write!(out, "\n{name:width$}")?;
        row.iter().try_for_each(|count| write!(out, " {count:6}"))?;
    }
    writeln!(out)
}

pub fn write_coverage(out: &mut impl Write, evaluation: &Evaluation) -> io::Result<()> {
    writeln!(out, "\nunsure below  answered  accuracy")?;
    for threshold in THRESHOLDS {
        let coverage = evaluation.coverage(threshold);
        writeln!(
            out,
            "{threshold:11}%  {:>8}  {:>8}",
            percent(Some(coverage.answered)),
            percent(coverage.accuracy)
        )?;
    }
    let [unsure, unknown] = [Verdict::Unsure, Verdict::Unknown]
        .map(|verdict| percent(Some(evaluation.share_of(verdict))));
    writeln!(
        out,
        "\nunsure {unsure}, unknown {unknown}, calibration error {:.3}",
        evaluation.calibration_error()
    )
}
