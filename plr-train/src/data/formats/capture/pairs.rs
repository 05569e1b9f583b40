//! Makes a table of lines that name their values, such as `ax:1.2,ay:0.4`.

use std::borrow::Cow;
use std::collections::HashMap;

use super::fields::{Field, fields, has_ties};
use crate::data::formats::table::number::{is_number, is_quantity};

/// A value's name, and how many values after that name it stands, as in `acc:1,2,3`.
type Key<'a> = (&'a str, usize);
type Cells<'a> = Vec<(Key<'a>, &'a str)>;

/// A header and a row for each line, if nearly all lines with pairs start alike.
pub(super) fn table(lines: &[(usize, String)]) -> Option<Vec<(usize, String)>> {
    let fields = Vec::from_iter(lines.iter().map(|(_, text)| pairs(text).unwrap_or_default()));
    let paired = |has_label: bool| {
        let rows = Vec::from_iter(fields.iter().map(|fields| cells(fields, has_label)));
        Some((usual_keys(&rows)?, rows))
    };
    let (keys, rows) = paired(false).or_else(|| paired(true))?;
    let places: HashMap<Key, usize> = keys.iter().copied().zip(0..).collect();
    let name = |&(name, after): &Key| match after {
        0 => name.to_owned(),
        _ => format!("{name} {}", after + 1),
    };
    let mut table = vec![(0, keys.iter().map(name).collect::<Vec<_>>().join("\t"))];
    for ((line, text), row) in lines.iter().zip(&rows) {
        let mut cells = vec![""; keys.len()];
        let mut strays = Vec::new();
        for (key, value) in row {
            match places.get(key) {
                Some(&place) if cells[place].is_empty() => cells[place] = value,
                // Two lines have run together, and the row must not pass for a sound one.
                Some(_) => strays.push(*value),
                None => {}
            }
        }
        cells.extend(strays);
        let row = Vec::from_iter(cells.into_iter().map(escaped)).join("\t");
        let row = if row.trim().is_empty() { format!("# {text}").replace('\t', " ") } else { row };
        table.push((*line, row.trim_end().to_owned()));
    }
    Some(table)
}

/// The keys that are not just those of a banner or a torn line, in their order.
fn usual_keys<'a>(rows: &[Cells<'a>]) -> Option<Vec<Key<'a>>> {
    let paired: Vec<&Cells> = rows.iter().filter(|row| !row.is_empty()).collect();
    let mut counts: HashMap<Key, usize> = HashMap::new();
    paired.iter().copied().flatten().for_each(|(key, _)| *counts.entry(*key).or_default() += 1);
    let is_common = |key: &Key| 3 * counts[key] >= 2 * paired.len();
    let whole = paired.iter().filter(|row| is_common(&row[0].0));
    if 2 * whole.clone().count() <= rows.len() {
        return None;
    }
    let mut keys = Vec::new();
    let fewest = 1 + paired.len() / 20;
    for (key, _) in whole.copied().flatten() {
        if counts[key] >= fewest.max(2).min(paired.len()) && !keys.contains(key) {
            keys.push(*key);
        }
    }
    Some(keys)
}

/// The line's fields, unless it is a row of a plain table, as `walk 1 2` and `1,2,3,note: hot` are.
fn pairs(text: &str) -> Option<Vec<Field<'_>>> {
    let has_ties = has_ties(text);
    let fields = (has_ties || text.starts_with(char::is_alphabetic)).then(|| fields(text))?;
    let is_reading = |field: &&Field| is_number(without_unit(&field.value));
    let named = || fields.iter().filter(|field| !field.name.is_empty());
    let starts_named = fields.first().is_some_and(|it| !it.name.is_empty() && is_reading(&it));
    let readings = || named().filter(is_reading).count();
    let are_pairs = if has_ties {
        starts_named || readings() > 0 && 2 * named().count() >= fields.len()
    } else {
        readings() > 1 && readings() == fields.iter().filter(is_reading).count()
    };
    are_pairs.then_some(fields)
}

/// With `has_label`, the first word is a value of its own, as in `walk ax:1.2 ay:0.4`.
fn cells<'a>(fields: &'a [Field], has_label: bool) -> Cells<'a> {
    let mut cells = Cells::new();
    for Field { name, value } in fields {
        let mut name = &**name;
        if let Some((label, rest)) = name.split_once(' ').filter(|_| has_label && cells.is_empty())
        {
            cells.push((("value", 0), label.trim_end_matches(':')));
            name = rest.trim_start();
        }
        let next = cells.last().map_or(("value", 0), |&((name, after), _)| (name, after + 1));
        cells.push(if name.is_empty() { (next, value) } else { ((name, 0), without_unit(value)) });
    }
    cells
}

fn without_unit(value: &str) -> &str {
    let number = value.trim_end_matches(|c: char| c.is_alphabetic() || "%°/".contains(c));
    if is_quantity(value) && !is_number(value) { number } else { value }
}

fn escaped(cell: &str) -> Cow<'_, str> {
    if cell.contains(['\t', '"']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell.into()
    }
}
