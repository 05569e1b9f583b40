//! The grammar of a serial line, live or saved: values, each perhaps behind its name.
//!
//! It takes `1,2`, `1 2`, `0,5;1,5`, `(1, 2)`, `x:1g,y:0x2`, `acc: 1 2 3`, `x 1 y 2 label walk`,
//! `Accel X = 1 g, Y = 2 g` and `{"x": 1, "y": 2}`.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::is_in;
use crate::data::formats::table::number::{is_missing, is_number, is_quantity};

/// What ties a name to its value, if a space does not.
const TIES: [char; 2] = [':', '='];
const UNITS: &str = "C F K g V mV A mA Pa hPa kPa lx lux ppm ppb dps uT cm mm m ms deg";

pub(super) struct Field<'a> {
    /// Empty if the value has none, as the last two in `acc:1,2,3` have.
    pub name: Cow<'a, str>,
    pub value: Cow<'a, str>,
}

pub(super) fn fields(text: &str) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    if let Some(Ok(object)) = text.starts_with('{').then(|| serde_json::from_str(text)) {
        add_object(&mut fields, object, text);
        return fields;
    }
    let ends: &[char] = if keeps_commas(text) { &[';', '\t', '|'] } else { &[';', '\t', '|', ','] };
    let has_ties = has_ties(text);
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
            fields.push(Field { name: std::mem::take(&mut name).into(), value: value.into() });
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

/// The members in the order in which `text` has them.
fn add_object(fields: &mut Vec<Field>, object: Map<String, Value>, text: &str) {
    let mut members = Vec::from_iter(object);
    members.sort_by_cached_key(|(name, _)| text.find(&format!("\"{name}\":")));
    members.into_iter().for_each(|(name, value)| add_value(fields, name, value, text));
}

fn add_value(fields: &mut Vec<Field>, mut name: String, value: Value, text: &str) {
    let value = match value {
        Value::Object(members) => {
            let first = fields.len();
            add_object(fields, members, text);
            let named = fields[first..].iter_mut().filter(|field| !field.name.is_empty());
            return named.for_each(|field| field.name = format!("{name} {}", field.name).into());
        }
        Value::Array(items) => {
            let add = |item| add_value(fields, std::mem::take(&mut name), item, text);
            return items.into_iter().for_each(add);
        }
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    fields.push(Field { name: name.into(), value: value.into() });
}

pub(super) fn has_ties(text: &str) -> bool {
    text.split([',', ';', '\t', '|', ' ']).any(|word| word.contains(TIES) && !is_time(word))
}

/// Whether something else parts the values, and a comma occurs only inside a number.
fn keeps_commas(text: &str) -> bool {
    let is_end = |c: char| ";\t|".contains(c) || c == ' ' && !text.contains(TIES);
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
    let (opening, closing) = (['(', '['], [')', ']']);
    let (is_open, is_closed) = (text.contains(opening), text.contains(closing));
    text.trim_matches(|c: char| {
        let is_lone = opening.contains(&c) && !is_closed || closing.contains(&c) && !is_open;
        c.is_whitespace() || "\"',<>{}".contains(c) || is_lone
    })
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
    !text.contains('=')
        && text.split_once(':').map_or(text.contains(' '), is_clock)
        && is_moment(text)
}

fn is_unit(word: &str) -> bool {
    !word.contains(TIES) && (is_in(word, UNITS) || word.contains(['%', '°', '*', '/']))
}

/// The name in `Sensor 1: 2.5` or `Accel: x=2.5`, and what follows it.
fn tied_name(text: &str) -> Option<(&str, &str)> {
    let is_name = |it: &str| it.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let (name, rest) = text.split_once(TIES).filter(|it| is_name(it.0) && !is_time(text))?;
    let inner = rest.split_once(TIES).filter(|it| is_name(bare(it.0)) && !bare(it.0).contains(' '));
    let rest = inner.map_or(rest, |(_, rest)| rest);
    let has_values = name.split(' ').filter(|word| is_number(word)).count() > 1;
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
    if is_time(text) {
        (text, "")
    } else if let Some((number, rest)) = text.split_once(TIES).filter(is_cut) {
        (number, bare(rest))
    } else if !has_ties || is_number(word) || is_quantity(word) || rest.contains(TIES) {
        (word, rest)
    } else {
        (text, "")
    }
}
