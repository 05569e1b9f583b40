//! Fallbacks for models that store too little to tell how their training file was read.
//!
//! The first release stored no layout, and read neither clocks nor serial captures as such. Its
//! models must read later files as they did, which tests/golden/reading pins.

use std::collections::HashSet;

use crate::base::data_error::Parsed;
use crate::data::formats::table::names::{is_identifier_name, is_index_name, is_label_name};
use crate::data::formats::table::number::{any_number, hexadecimal};
use crate::data::formats::table::sheet::Sheet;
use crate::data::rules::kind::{FEWEST_COUNTED_ROWS, Kind};
use crate::data::rules::table::{Roles, Table};
use crate::data::rules::value::Rules;
use crate::data::set::schema::Columns;

/// An index by its name alone. Models that store no layout were trained without such columns.
pub(crate) fn is_index(sheet: &Sheet, column: usize) -> bool {
    let cells = sheet.column(column);
    let is_whole = || cells.clone().filter_map(any_number).all(|value| value.fract() == 0.0);
    let is_unique = || cells.clone().collect::<HashSet<_>>().len() == sheet.sample.len();
    sheet.name(column).is_some_and(|name| match name {
        "" => column + 1 < sheet.width,
        _ if is_index_name(name) => is_whole(),
        _ => is_identifier_name(name) && !is_label_name(name) && is_whole() && is_unique(),
    })
}

/// The columns that may be inputs or the label. Only as many are left out as it takes to reach the
/// known width, since a model may have been trained on a clock.
pub(super) fn within_width(table: &Table, may_have_label: bool) -> Vec<usize> {
    let Table { sheet, kinds, rules, .. } = table;
    let is_margin = |&it: &usize| kinds[it] == Kind::Empty && sheet.column(it).all(str::is_empty);
    let mut columns: Vec<usize> = table.free(&[]).into_iter().skip_while(is_margin).collect();
    columns.retain(|&column| !is_index(sheet, column) && kinds[column] != Kind::Moments);
    let numbers = columns.iter().filter(|&&column| !table.is_text(column)).count();
    let label = usize::from(numbers == columns.len() && table.label.is_none() && may_have_label);
    let width = *rules.widths.iter().rfind(|&&width| width <= numbers).unwrap_or(&rules.widths[0]);
    let is_long = sheet.rows.len() >= FEWEST_COUNTED_ROWS;
    // Rows to be predicted may have an index and no label.
    let place = rules.schema.label_position;
    let has_index = is_long
        && !rules.needs_labels()
        && place != Some(0)
        && columns.len() == width + 1
        && matches!(kinds[columns[0]], Kind::Counter(_))
        && !place.and_then(|at| columns.get(at)).is_some_and(|&it| table.tally(it).is_classes());
    let mut spare = numbers.saturating_sub(width + label).max(usize::from(has_index));
    let counts_from =
        |start: usize| sheet.column(0).zip(start..).all(|(it, row)| it.parse() == Ok(row));
    columns.retain(|&column| {
        let is_dropped = spare > 0
            && !table.is_text(column)
            && (kinds[column].is_never_label()
                || sheet.column(column).all(|cell| hexadecimal(cell).is_some())
                || column == 0 && !is_long && (counts_from(0) || counts_from(1)));
        spare -= usize::from(is_dropped);
        !is_dropped
    });
    columns
}

/// Whether the model may have been trained on a capture's lines as they stand: with a reading lost
/// in a prefix, or with punctuation in its labels.
pub(crate) fn may_need_raw_lines(rules: &Rules, labels: Option<&[String]>) -> bool {
    let are_unknown = |labels: &[String]| 2 * known(rules, labels) < labels.len();
    !rules.schema.is_capture && !rules.classes.is_empty() && labels.is_none_or(are_unknown)
}

/// Whether the labels in the lines as they stand fit the model better than those `rewritten`.
pub(crate) fn fits_raw_lines(rules: &Rules, raw: Option<&[String]>, rewritten: &[String]) -> bool {
    match raw {
        Some(raw) => known(rules, raw) > known(rules, rewritten),
        // What passed for the label is then the last reading.
        None => {
            let is_by_place =
                rules.schema.columns == Columns::Unnamed && rules.schema.layout.is_none();
            is_by_place && rules.is_for_answers()
        }
    }
}

/// Whether the model was trained on the largest sheet of workbooks that have one for each sensor.
/// `joined` gives the channels of all those sheets together, if they can be joined.
pub(crate) fn takes_one_sheet(rules: &Rules, joined: impl Fn() -> Option<usize>) -> bool {
    let is_bare = |names: &[String]| names.iter().all(|name| !name.contains('.'));
    !rules.classes.is_empty()
        && joined().map_or(rules.schema.column_names().is_some_and(is_bare), |it| {
            !rules.widths.contains(&it)
        })
}

fn known(rules: &Rules, labels: &[String]) -> usize {
    labels.iter().filter(|label| rules.classes.contains(label)).count()
}

/// Refuses to take a reading that a capture's prefix had hidden from the model for the label.
pub(crate) fn check_hidden_reading(table: &Table, roles: &Roles) -> Parsed<()> {
    let Table { sheet, rules, kinds, .. } = table;
    let is_reading = |label: usize| {
        let has_fractions = sheet.column(label).filter_map(any_number).any(|it| it.fract() != 0.0);
        !table.is_text(label) && (has_fractions || kinds.contains(&Kind::Text))
    };
    let is_by_place =
        !rules.checks_columns && sheet.header.is_none() && rules.schema.layout.is_none();
    if is_by_place && roles.label_column().is_some_and(is_reading) {
        return Err(rules.wrong_width(roles.inputs.len() + 1));
    }
    Ok(())
}
