//! Lines such as `ax:1.2,ay:0.4`, `ax=1.2 ay=0.4` and `ax 1.2 ay 0.4`.

use std::collections::HashMap;

use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::is_in;
use crate::data::formats::table::number::{is_number, is_quantity};

/// A value's name, and how many values after that name it stands, as in `acc:1,2,3`.
type Key<'a> = (&'a str, usize);
type Cells<'a> = Vec<(Key<'a>, &'a str)>;

/// A header and a row for each line, if nearly all lines with pairs start alike.
pub(super) fn table(lines: &[(usize, String)]) -> Option<Vec<(usize, String)>> {
    let paired = |parse: fn(&str) -> Option<Cells<'_>>| {
        let rows: Vec<Cells> =
            lines.iter().map(|(_, text)| parse(text).unwrap_or_default()).collect();
        Some((usual_keys(&rows)?, rows))
    };
    let (keys, rows) = paired(marked).or_else(|| paired(after_label)).or_else(|| paired(spaced))?;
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
        let row = cells.join("\t");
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

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'>".contains(c))
}

/// Pairs with `:` or `=`. Where semicolons or tabs part them, a comma is a decimal mark.
fn marked(text: &str) -> Option<Cells<'_>> {
    if !text.contains([':', '=']) {
        return None;
    }
    let ends: &[char] = if text.contains([';', '\t']) { &[';', '\t', '|'] } else { &[',', '|'] };
    let mut cells = Cells::new();
    let mut pending = None;
    for mut rest in text.split(ends).map(bare) {
        let is_time = rest.split_whitespace().count() < 6 && is_moment(rest) && rest.contains(' ');
        while let Some((name, after)) = rest.split_once([':', '='])
            && bare(after_unit(name)).starts_with(char::is_alphabetic)
            && !is_time
        {
            let name = if cells.is_empty() { name } else { after_unit(name) };
            let after = after.trim_start();
            let (value, more) = match after.split_once(' ') {
                Some((value, more)) if is_number(value) || more.contains([':', '=']) => {
                    (value, more)
                }
                _ => (after, ""),
            };
            // In "x:<tab>1.2", the value is in the next cell.
            pending = value.is_empty().then_some(bare(name));
            cells.extend(pending.is_none().then(|| ((bare(name), 0), without_unit(value))));
            rest = more;
        }
        if !rest.is_empty() {
            let (name, after) = cells.last().map_or(("value", 0), |&((name, n), _)| (name, n + 1));
            let key = pending.take().map_or((name, after), |name| (name, 0));
            cells.push((key, bare(rest)));
        }
    }
    let named = cells.iter().filter(|&&((name, after), _)| after == 0 && name != "value");
    let starts_named =
        cells.first().is_some_and(|&((name, _), value)| name != "value" && is_number(value));
    let has_number = named.clone().any(|(_, value)| is_number(value));
    (starts_named || has_number && 2 * named.count() >= cells.len()).then_some(cells)
}

/// Pairs behind a bare word, as in `walk ax:1.2 ay:0.4`.
fn after_label(text: &str) -> Option<Cells<'_>> {
    let (word, rest) = text.split_once(' ').filter(|(word, _)| !word.contains([':', '=', ',']))?;
    let pairs = marked(rest).filter(|pairs| pairs.iter().all(|((_, after), _)| *after == 0))?;
    Some([vec![(("value", 0), word)], pairs].concat())
}

/// The name in `hPa  Temp`, which starts with the unit of the value before it.
fn after_unit(name: &str) -> &str {
    const UNITS: &str = "C F K g V mV A mA Pa hPa kPa lx lux ppm ppb dps uT cm mm m ms deg";
    let is_unit = |word: &str| is_in(word, UNITS) || word.contains(['%', '°', '*', '/']);
    name.split_once(' ').filter(|(word, _)| is_unit(word)).map_or(name, |(_, name)| name)
}

fn without_unit(value: &str) -> &str {
    let value = bare(value).trim_end_matches(',');
    let number = value.trim_end_matches(|c: char| c.is_alphabetic() || "%°/".contains(c));
    if is_quantity(value) && !is_number(value) { number } else { value }
}

/// Pairs with a space between the name and the value.
fn spaced(text: &str) -> Option<Cells<'_>> {
    if !text.starts_with(char::is_alphabetic) {
        return None;
    }
    let mut cells = Cells::new();
    for cell in text.split([',', ';', '\t']) {
        let words: Vec<&str> = cell.split_whitespace().collect();
        for pair in words.chunks(2) {
            match *pair {
                [name, value] if !is_number(name) => cells.push(((name, 0), value)),
                [word] if !is_number(word) => cells.push(((cells.last()?.0.0, 1), word)),
                _ => return None,
            }
        }
    }
    (cells.iter().filter(|(_, value)| is_number(value)).count() > 1).then_some(cells)
}
