//! Sorts a table's rows into those that are kept and those that are left out, and says why.

use crate::base::data_error::Parsed;
use crate::base::text::{counted, listed};
use crate::data::assemble::context::Context;
use crate::data::formats::table::number::is_missing;
use crate::data::formats::table::rows::{Fault, Rows};
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text_rows::missing_label;

/// The rows that are kept.
#[derive(Default)]
pub(super) struct Sifted {
    /// Their places among the sheet's rows.
    pub rows: Vec<usize>,
    pub values: Vec<f32>,
    pub labels: Option<Vec<String>>,
    pub notes: Vec<String>,
}

/// Whether a label cell leaves the class open.
fn is_open(label: &str) -> bool {
    label.is_empty() || label == "?"
}

/// Among class numbers, `NaN` is how a missing label is saved. Among names, it may be one.
fn clear_missing_numbers(labels: &mut [Result<String, Box<Fault>>]) {
    let mut found = labels.iter().flatten();
    if found.all(|label| label.parse::<f64>().is_ok() || is_missing(label)) {
        labels.iter_mut().flatten().filter(|label| is_missing(label)).for_each(String::clear);
    }
}

/// `label` is the label's first column, and `is_ended` whether the last line has a line end.
pub(super) fn sift(
    sheet: &Sheet,
    parsed: Rows,
    label: Option<usize>,
    is_ended: bool,
    context: &Context,
) -> Parsed<Sifted> {
    let Rows { mut values, mut labels, .. } = parsed;
    clear_missing_numbers(&mut labels);
    let width = values.len() / labels.len();
    let sound = labels.iter().flatten().count();
    let is_labelled = labels.iter().flatten().any(|label| !is_open(label));
    let needs_label = is_labelled && !context.keeps_unlabelled();
    let is_cut = !is_ended && ends_in_half_a_label(&labels);
    let mut sifted = Sifted::default();
    let mut kept_labels = Vec::new();
    let mut torn = Vec::new();
    let mut bad = Vec::new();
    let mut unlabelled = Vec::new();
    for (row, outcome) in labels.into_iter().enumerate() {
        let line = sheet.rows[row].line;
        match outcome {
            Err(_) if sound > 1 && is_torn(sheet, row, is_ended) => torn.push(line),
            Err(fault) => bad.push((line, *fault)),
            Ok(_) if is_cut && row + 1 == sheet.rows.len() => torn.push(line),
            Ok(label) if needs_label && is_open(&label) => unlabelled.push(line),
            Ok(label) => {
                if row != sifted.rows.len() {
                    values.copy_within(row * width..(row + 1) * width, sifted.rows.len() * width);
                }
                sifted.rows.push(row);
                kept_labels.push(label);
            }
        }
    }
    if !bad.is_empty() && (!context.skips_bad_rows() || sifted.rows.is_empty()) {
        return Err(refusal(&bad, sifted.rows.len(), context));
    } else if let Some(label) = label.filter(|_| !is_labelled && context.needs_labels()) {
        return Err(missing_label(sheet.rows[0].line, label));
    }
    let bad = bad.into_iter().map(|(line, _)| line).collect();
    for (lines, what) in [
        (torn, "cut short"),
        (bad, "with a missing or unreadable value"),
        (unlabelled, "with no label"),
    ] {
        if !lines.is_empty() {
            let rows = counted(lines.len(), "row");
            let lines = listed(lines.iter().map(|line| format!("line {line}")));
            sifted.notes.push(format!("left out {rows} {what}: {lines}"));
        }
    }
    values.truncate(sifted.rows.len() * width);
    let is_whole = is_labelled && !kept_labels.iter().any(|label| is_open(label));
    Ok(Sifted { values, labels: is_whole.then_some(kept_labels), ..sifted })
}

/// Whether a bad row is only the part of a line that a capture's start or end, or a restart, left.
fn is_torn(sheet: &Sheet, row: usize, is_ended: bool) -> bool {
    let record = sheet.rows[row];
    let is_last = row + 1 == sheet.rows.len();
    let is_at_restart = [record.line - 1, record.line + 1]
        .iter()
        .any(|line| sheet.skipped.binary_search(line).is_ok());
    let cells: Vec<&str> = sheet.separator.cells(record.text).collect();
    let stops_early = is_last && !is_ended && matches!(cells[..], [.., "" | "-"]);
    // The first line may also be the stale end of one line, run together with the next.
    // A row of pairs has a cell for every name, also for those that were cut off.
    let starts_late = row == 0
        && sheet.separator.0 == b'\t'
        && matches!(cells[..], ["", .., last] if !last.is_empty());
    let is_misshapen = cells.len() < sheet.width || row == 0 && sheet.overflow(&record).is_some();
    (row == 0 || is_last || is_at_restart) && is_misshapen || stops_early || starts_late
}

/// Whether the last label occurs nowhere else, and is the start of one that recurs.
fn ends_in_half_a_label(labels: &[Result<String, Box<Fault>>]) -> bool {
    let [others @ .., Ok(last)] = labels else {
        return false;
    };
    let longer = others.iter().flatten().filter(|label| label.starts_with(last));
    !last.is_empty() && longer.clone().all(|label| label != last) && longer.count() > 1
}

fn refusal(bad: &[(usize, Fault)], kept: usize, context: &Context) -> String {
    let Fault { column, text } = &bad[0].1;
    let mut remedies = Vec::new();
    if kept > 0 {
        remedies.push(format!("--skip-bad-rows to leave out {}", counted(bad.len(), "such row")));
    }
    if let Some(column) =
        column.filter(|_| 10 * bad.len() > kept && bad.len() > 1 && context.expected.is_none())
    {
        let flag =
            if context.options.columns.is_some() { "--columns without" } else { "--ignore-column" };
        remedies.push(format!("{flag} {} to leave out the column", column + 1));
    }
    let remedies = remedies.iter().map(|remedy| format!(", or pass {remedy}"));
    format!("{text}; correct it{}", remedies.collect::<String>())
}
