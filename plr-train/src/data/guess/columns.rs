//! Tells the inputs of the first table from its label.

use crate::base::data_error::Parsed;
use crate::data::formats::table::number::hides_number;
use crate::data::rules::clocks::Evidence;
use crate::data::rules::kind::Kind;
use crate::data::rules::label_column::only;
use crate::data::rules::matching;
use crate::data::rules::options::LabelColumn;
use crate::data::rules::table::{Roles, Table};
use crate::data::rules::value::OuterLabel;

pub(crate) fn roles(table: &Table) -> Parsed<Roles> {
    let sheet = table.sheet;
    if table.inputs.is_some() || table.rules.flat_size.is_some() {
        return matching::roles(table);
    }
    let free = table.free(&[]);
    // Without a header, classes that follow each other look like a counter.
    let stated = match table.rules.options.label_column {
        Some(LabelColumn::First) => free.first(),
        Some(LabelColumn::Last) => free.last(),
        _ => None,
    };
    let stated =
        stated.filter(|&&it| matches!(table.kinds[it], Kind::Counter(_)) && sheet.header.is_none());
    let columns = Vec::from_iter(
        free.iter().copied().filter(|it| table.may_be_label(*it) || stated == Some(it)),
    );
    let (texts, numeric) = table.texts_and_numbers(&columns);
    let mut roles = Roles::new(Vec::new(), table.named_label(&columns));
    if roles.label.is_empty() && !table.has_outer_label(texts.is_empty()) {
        let has_classes = |&it: &usize| !table.is_group(it) && table.tally(it).repeats();
        roles = match table.one_hot(&columns).filter(|_| !texts.iter().any(has_classes)) {
            Some(label) => Roles { label, ..roles },
            // A lone recording in which no column is named as a label is labelled by its name.
            None if table.outer_label == OuterLabel::Fallback && texts.is_empty() => {
                Roles::new(Vec::new(), label(table, &texts, &numeric).unwrap_or_default())
            }
            None => Roles::new(Vec::new(), label(table, &texts, &numeric)?),
        };
    }
    // With nothing else that changes, a steady rise is all that there is to learn from.
    let varies =
        |column: usize| sheet.column(column).any(|it| Some(it) != sheet.column(column).next());
    let has_readings = columns
        .iter()
        .any(|&it| !roles.label.contains(&it) && table.kinds[it] == Kind::Readings && varies(it));
    let is_input = |&column: &usize| match table.kinds[column] {
        _ if roles.label.contains(&column) => false,
        Kind::Readings => true,
        Kind::Text => table.has_units(column) || sheet.column(column).all(hides_number),
        Kind::Counter(_) if column == 0 && sheet.rows.len() >= 10 && free.len() > 2 => false,
        Kind::Clock(evidence) | Kind::Counter(evidence) => {
            evidence != Evidence::Name && !has_readings
        }
        _ => false,
    };
    Ok(Roles { inputs: free.iter().copied().filter(is_input).collect(), ..roles })
}

/// The label, judged by the values of the columns.
fn label(table: &Table, texts: &[usize], numeric: &[usize]) -> Parsed<Option<usize>> {
    // Times, file names and remarks do not repeat as classes do.
    let classes = Vec::from_iter(texts.iter().copied().filter(|&it| table.tally(it).repeats()));
    let suggested = table.suggested(numeric);
    let is_idle = |tally: &_| suggested.is_some() && table.tally(*tally).distinct() == 1;
    let lone = only(texts).copied().filter(|it| !table.tally(*it).names_rows() && !is_idle(it));
    match classes[..] {
        [text] if rivals(table, numeric, text) => table.settle(&[text, numeric[numeric.len() - 1]]),
        [text] => Ok(suggested.filter(|_| table.is_group(text)).unwrap_or(text)),
        [] if numeric.is_empty() => return Ok(lone),
        [] => lone.or(suggested).map_or_else(|| table.numeric_label(numeric), Ok),
        _ => table.settle(&classes),
    }
    .map(Some)
}

/// Whether the last of the `numeric` columns is as likely to be the label as the `text` column
/// before it, which might be a measurement such as a sex or a site.
fn rivals(table: &Table, numeric: &[usize], text: usize) -> bool {
    let &[.., neighbour, last] = numeric else {
        return false;
    };
    let [texts, neighbours, lasts] = [text, neighbour, last].map(|column| table.tally(column));
    let is_no_finer = text > numeric[0] || lasts.distinct() <= texts.distinct().max(10);
    text < last && lasts.is_classes() && !neighbours.is_classes() && is_no_finer
}
