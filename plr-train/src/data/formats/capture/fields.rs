//! The grammar of a serial line, live or saved: values, each perhaps behind its name.
//!
//! It takes `1,2`, `1 2`, `0,5;1,5`, `(1, 2)`, `x:1g,y:0x2`, `acc: 1 2 3`, `x 1 y 2 label walk`,
//! `Accel X = 1 g, Y = 2 g` and `{"x": 1, "y": 2}`.

use std::borrow::Cow;
use std::mem::take;

use ciborium::Value;

use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::is_in;
use crate::data::formats::table::number::{is_missing, is_number, is_quantity};

/// What ties a name to its value, if a space does not.
const TIES: [char; 2] = [':', '='];
/// A tie or a bracket is sought no further than this, so that a long line takes no more than its share of time.
const LONGEST_NAME: usize = 200;
const UNITS: &str = "C F K g V mV A mA Pa hPa kPa lx lux ppm ppb dps uT cm mm m ms deg";

pub(super) struct Field<'a> {
    /// Empty if the value has none, as the last two in `acc:1,2,3` have.
    pub name: Cow<'a, str>,
    pub value: Cow<'a, str>,
}

pub(super) fn fields(text: &str) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    // ciborium's value keeps the members in their order, and serde_json's does not.
    if let Some(Ok(object)) = text.starts_with('{').then(|| serde_json::from_str(text)) {
        add_json(&mut fields, String::new(), object);
        return fields;
    }
    let has_ties = has_ties(text);
    let ends: &[char] =
        if keeps_commas(text, has_ties) { &[';', '\t', '|'] } else { &[';', '\t', '|', ','] };
    // In "x:<tab>1.2", the name waits for the next cell.
    let mut name = "";
    for mut rest in text.split(ends).map(bare) {
        while !rest.is_empty() {
            let found = if has_ties { tied_name(rest) } else { spaced_name(rest) };
            if let Some(found) = found.filter(|_| has_ties || name.is_empty()) {
                (name, rest) = found;
                if rest.is_empty() {
                    break;
                }
            }
            let (value, more) = first_value(rest, has_ties);
            fields.push(Field { name: take(&mut name).into(), value: value.into() });
            rest = match first_word(more) {
                (unit, after) if has_ties && is_unit(unit) && !after.is_empty() => {
                    if after.starts_with(TIES) { more } else { after }
                }
                _ => more,
            };
        }
    }
    fields
}

fn add_json(fields: &mut Vec<Field>, mut name: String, value: Value) {
    let value = match value {
        Value::Map(members) => {
            return members.into_iter().for_each(|(key, value)| {
                let name = format!("{name} {}", key.as_text().unwrap_or_default());
                add_json(fields, name.trim().into(), value)
            });
        }
        Value::Array(items) => {
            return items.into_iter().for_each(|it| add_json(fields, take(&mut name), it));
        }
        Value::Text(text) => text,
        Value::Null => String::new(),
        other => serde_json::to_string(&other).unwrap_or_default(),
    };
    fields.push(Field { name: name.into(), value: value.into() });
}

pub(super) fn has_ties(text: &str) -> bool {
    text.split([',', ';', '\t', '|', ' ']).any(|word| word.contains(TIES) && !is_time(word))
}

/// Whether something else parts the values, and a comma occurs only inside a number.
fn keeps_commas(text: &str, has_ties: bool) -> bool {
    let is_end = |c: char| matches!(c, ';' | '\t' | '|') || c == ' ' && !has_ties;
    let cells = || {
        text.split(is_end)
            .filter(|it| it.contains(|c: char| c.is_ascii_digit() || TIES.contains(&c)))
    };
    let is_inside = |word: &str| {
        let word = bare(word);
        word.matches(',').count() == 1 && (is_number(word) || is_quantity(word))
    };
    let mut words =
        cells().filter(|it| it.contains(char::is_numeric)).flat_map(|it| it.split([' ', ':', '=']));
    cells().nth(1).is_some() && words.all(|word| !word.contains(',') || is_inside(word))
}

/// Without padding, quotes, and the bracket at either end of a list.
fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| match c {
        '(' | '[' => !near(text).contains([')', ']']),
        ')' | ']' => !near(text).contains(['(', '[']),
        _ => c.is_whitespace() || matches!(c, '"' | '\'' | ',' | '<' | '>' | '{' | '}'),
    })
}

fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_NAME)]
}

/// What stands before and behind the first tie.
fn untied(text: &str) -> Option<(&str, &str)> {
    near(text).find(TIES).map(|at| (&text[..at], &text[at + 1..]))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(word, rest)| (bare(word), bare(rest)))
}

/// A date or a time of day, as `512:300:7` and `t:12` are not.
pub(super) fn is_time(text: &str) -> bool {
    let digits = |it: &mut dyn Iterator<Item = char>| it.take_while(char::is_ascii_digit).count();
    let is_clock = |(hours, rest): (&str, &str)| {
        matches!([digits(&mut hours.chars().rev()), digits(&mut rest.chars())], [1 | 2, 2])
    };
    let has_shape = near(text).split_once(':').map_or_else(|| near(text).contains(' '), is_clock);
    has_shape && is_moment(text) && !text.contains('=')
}

fn is_unit(word: &str) -> bool {
    !word.contains(TIES) && (is_in(word, UNITS) || word.contains(['%', '°', '*', '/']))
}

/// The name in `Sensor 1: 2.5` or `Accel: x=2.5`, and what follows it.
fn tied_name(text: &str) -> Option<(&str, &str)> {
    let is_name = |it: &str| it.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let (name, rest) = untied(text).filter(|it| is_name(it.0) && !is_time(text))?;
    let inner = untied(rest).filter(|it| is_name(bare(it.0)) && !bare(it.0).contains(' '));
    let rest = inner.map_or(rest, |(_, rest)| rest);
    let has_values =
        name.contains(' ') && name.split(' ').filter(|word| is_number(word)).count() > 1;
    (!has_values).then(|| (bare(&text[..text.len() - rest.len() - 1]), bare(rest)))
}

/// The name in `x 2.5` or `acc(1, 2)`, and what follows it.
fn spaced_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once([' ', '(', '['])?;
    (name.starts_with(char::is_alphabetic) && !is_missing(name) && !is_time(text))
        .then(|| (name, bare(rest)))
}

/// Among names with ties, a value of text reaches to the end of its cell, as in `label: big cat`.
fn first_value(text: &str, has_ties: bool) -> (&str, &str) {
    let (word, rest) = first_word(text);
    let is_cut = |(number, _): &(&str, &str)| is_number(number) && !is_time(word);
    if rest.is_empty() && !text.contains(TIES) || is_time(text) {
        (text, "")
    } else if let Some((number, rest)) = untied(text).filter(is_cut) {
        (number, bare(rest))
    } else if !has_ties || is_number(word) || is_quantity(word) || untied(rest).is_some() {
        (word, rest)
    } else {
        (text, "")
    }
}
