//! Sorts a table's rows into those that are kept and those that are left out, and says why.

use crate::base::data_error::Parsed;
use crate::base::text::{counted, listed};
use crate::data::formats::table::number::is_missing;
use crate::data::formats::table::rows::{Fault, Rows};
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text_rows::missing_label;
use crate::data::rules::table::{Roles, Table};
use crate::data::rules::value::OuterLabel;

/// Leaves only the values of the kept rows in `parsed`, and gives those rows and their labels.
pub(super) fn sift(
    Table { sheet, rules, outer_label, .. }: &Table,
    roles: &Roles,
    Rows { values, labels, .. }: &mut Rows,
    is_ended: bool,
    notes: &mut Vec<String>,
) -> Parsed<(Vec<usize>, Option<Vec<String>>)> {
    // Among class numbers, `NaN` is how a missing label is saved. Among names, it may be one.
    let are_numbers = labels.iter().flatten().all(|it| it.parse::<f64>().is_ok() || is_missing(it));
    let is_open = |label: &&mut String| *label == "?" || are_numbers && is_missing(label);
    labels.iter_mut().flatten().filter(is_open).for_each(String::clear);
    let (width, valid) = (roles.inputs.len(), labels.iter().flatten().count());
    let is_labelled = labels.iter().flatten().any(|label| !label.is_empty());
    // In a recording, the rows between labelled stretches stay, for windows around short ones.
    let needs_label = is_labelled && !rules.is_for_answers() && !rules.are_recordings;
    let is_cut = !is_ended && ends_in_half_a_label(labels);
    let (mut kept, mut kept_labels, mut fault) = (Vec::new(), Vec::new(), None);
    let [mut torn, mut bad, mut unlabelled] = [const { Vec::new() }; 3];
    for (row, outcome) in std::mem::take(labels).into_iter().enumerate() {
        match outcome {
            Err(_) if valid > 1 && is_torn(sheet, row, is_ended) => torn.push(row),
            Err(found) => {
                fault.get_or_insert(found);
                bad.push(row);
            }
            Ok(_) if is_cut && row + 1 == sheet.rows.len() => torn.push(row),
            Ok(label) if label.is_empty() && needs_label => unlabelled.push(row),
            Ok(label) => {
                if row != kept.len() {
                    values.copy_within(row * width..(row + 1) * width, kept.len() * width);
                }
                kept.push(row);
                kept_labels.push(label);
            }
        }
    }
    if let Some(fault) = fault.filter(|_| !rules.schema.skips_bad_rows || kept.is_empty()) {
        let mut problem = fault.text + "; correct it";
        if !kept.is_empty() {
            problem += &format!(
                ", or pass --skip-bad-rows to leave out {}",
                counted(bad.len(), "such row")
            );
        }
        let is_common = 10 * bad.len() > kept.len() && bad.len() > 1;
        if let Some(column) = fault.column.filter(|_| is_common) {
            let flag = if rules.options.columns.is_some() {
                "--columns without"
            } else {
                "--ignore-column"
            };
            problem += &format!(", or train with {flag} {} to leave out the column", column + 1);
        }
        return Err(problem);
    } else if !roles.label.is_empty()
        && !is_labelled
        && rules.needs_labels()
        && *outer_label == OuterLabel::Absent
    {
        return Err(missing_label(sheet.rows[0].line, roles.label.start));
    }
    let reasons = ["cut short", "with a missing or unreadable value", "with no label"];
    for (rows, reason) in [torn, bad, unlabelled].iter().zip(reasons).filter(|it| !it.0.is_empty())
    {
        let lines = listed(rows.iter().map(|&row| format!("line {}", sheet.rows[row].line)));
        notes.push(format!("left out {} {reason}: {lines}", counted(rows.len(), "row")));
    }
    values.truncate(kept.len() * width);
    let is_whole =
        is_labelled && (rules.are_recordings || !kept_labels.iter().any(String::is_empty));
    Ok((kept, is_whole.then_some(kept_labels)))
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
