//! Matches the columns of a table with those of the training file.

use std::collections::HashMap;
use std::collections::VecDeque;
use std::hash::Hash;

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::assemble::context::Apart;
use crate::data::assemble::options::Labels;
use crate::data::assemble::table::asked::Asked;
use crate::data::assemble::table::kind::{FEWEST_COUNTED_ROWS, Kind, is_old_index};
use crate::data::assemble::table::label::Table;
use crate::data::formats::table::number::hexadecimal;
use crate::data::set::schema::{Columns, digest, short_hash};

/// The place in `header` of each column of the training file, or none if no name is shared.
pub(in crate::data::assemble) fn find_trained(
    trained: &Columns,
    header: &[String],
) -> Parsed<Option<Vec<usize>>> {
    let (places, names) = match trained {
        Columns::Names(names) => {
            let lower = |names: &[String]| names.iter().map(|name| name.to_lowercase()).collect();
            (places(lower(names), lower(header)), Some(names))
        }
        Columns::Hashes(salt, hashes) => {
            let found = header.iter().map(|name| short_hash(*salt, name)).collect();
            (places(hashes.clone(), found), None)
        }
        Columns::Unnamed | Columns::Digest(_) => return Ok(None),
    };
    let missing = (0..places.len()).filter(|&column| places[column].is_none());
    // Among many short hashes, a few match by chance.
    let by_chance = if names.is_some() { 0 } else { places.len() / 20 };
    match places.len() - missing.clone().count() {
        found if found <= by_chance => Ok(None),
        found if found == places.len() => Ok(places.into_iter().collect()),
        _ => {
            let name = |column: usize| {
                names.map_or(format!("number {}", column + 1), |names| quoted(&names[column]))
            };
            Err(format!(
                "the header lacks these columns of the training file: {}; add or rename them",
                listed(missing.map(name))
            ))
        }
    }
}

/// Equal names pair up in their order.
fn places<T: Eq + Hash>(wanted: Vec<T>, found: Vec<T>) -> Vec<Option<usize>> {
    let mut places: HashMap<T, VecDeque<usize>> = HashMap::new();
    for (place, name) in found.into_iter().enumerate() {
        places.entry(name).or_default().push_back(place);
    }
    wanted.iter().map(|name| places.get_mut(name)?.pop_front()).collect()
}

/// Refuses the training file's names in another order, if the model cannot sort them back.
pub(super) fn check_order(trained: &Columns, names: &[String]) -> Parsed<()> {
    match (trained, digest(names)) {
        (Columns::Digest(stored), found) if stored[..2] == found[..2] && *stored != found => {
            Err("the columns are in another order than in the training file, and the model had no \
             room for their names; save them in that order"
                .into())
        }
        _ => Ok(()),
    }
}

/// The inputs and the label, if the table has the training file's columns, or all but the label.
pub(super) fn laid_out(table: &Table, asked: &Asked) -> Option<(Vec<usize>, Option<usize>)> {
    let layout = table.context.schema()?.layout.as_ref()?;
    let is_moved = asked.label.is_some_and(|label| Some(label) != layout.label);
    let (inputs, label) = match layout.label {
        _ if is_moved => return None,
        label if table.sheet.width == layout.width => (layout.inputs.clone(), label),
        Some(label) if table.sheet.width + 1 == layout.width && asked.label.is_none() => {
            let shifted = layout.inputs.iter().map(|&column| column - usize::from(column > label));
            let inputs: Vec<usize> = shifted.collect();
            // One column to spare may as well be the label, with the left-out one gone.
            let mut spare = (0..table.sheet.width).filter(|column| !inputs.contains(column));
            if let (Some(spare), None) = (spare.next(), spare.next())
                && !table.kinds[spare].is_never_label()
                && table.context.labels == Labels::Required
                && table.apart == Apart::No
            {
                return None;
            }
            (inputs, None)
        }
        _ => return None,
    };
    let label = label.filter(|_| table.apart != Apart::Stated);
    (!inputs.iter().any(|&column| table.is_text(column))).then_some((inputs, label))
}

/// Leaves out only as many of the `columns` as it takes to reach the known width, since a model
/// may well have been trained on a clock.
pub(super) fn fit_width(table: &Table, mut columns: Vec<usize>, has_label: bool) -> Vec<usize> {
    let Table { sheet, kinds, widths, context, .. } = table;
    let is_index =
        |column| sheet.name(column).is_some_and(|name| is_old_index(sheet, column, name));
    let margin = columns.iter().take_while(|&&column| {
        kinds[column] == Kind::Empty && sheet.column(column).all(str::is_empty)
    });
    columns.drain(..margin.count());
    columns.retain(|&column| !is_index(column) && kinds[column] != Kind::Moments);
    let texts = columns.iter().filter(|&&column| table.is_text(column)).count();
    let label =
        usize::from(texts == 0 && !has_label && matches!(table.apart, Apart::No | Apart::Perhaps));
    let width =
        widths.iter().rev().find(|&&width| width + texts <= columns.len()).unwrap_or(&widths[0]);
    // Rows to be predicted may have an index and no label.
    let may_be_bare = sheet.rows.len() >= FEWEST_COUNTED_ROWS
        && context.labels == Labels::Ignored
        && context.schema().is_none_or(|schema| schema.label_position != Some(0))
        && columns.len() == width + 1
        && matches!(kinds[columns[0]], Kind::Counter(_))
        && !table.has_label_in_place(&columns);
    let mut spare =
        (columns.len() - texts).saturating_sub(width + label).max(usize::from(may_be_bare));
    let is_hexadecimal = |column| sheet.column(column).all(|cell| hexadecimal(cell).is_some());
    let counts_rows = |column| {
        let first = sheet.column(column).next().and_then(|cell| cell.parse::<usize>().ok());
        let start = first
            .filter(|&start| start < 2 && column == 0 && sheet.rows.len() < FEWEST_COUNTED_ROWS);
        start.is_some_and(|start| {
            sheet.column(column).zip(start..).all(|(cell, row)| cell.parse() == Ok(row))
        })
    };
    columns.retain(|&column| {
        let is_dropped = spare > 0
            && !table.is_text(column)
            && (kinds[column].is_never_label() || is_hexadecimal(column) || counts_rows(column));
        spare -= usize::from(is_dropped);
        !is_dropped
    });
    columns
}
