//! Makes readings of the lines that a board prints, live or saved, whatever its sketch.

use std::collections::HashMap;

use super::fields::{Field, fields, is_time};
use super::prefix::{self, python_bytes, without_colours};
use crate::data::formats::table::number::hexadecimal;

pub(crate) const TWO_SENSORS: &str = "the lines seem to come from two sensors in turn, and nothing \
    tells which is which; print both on one line, or start each line with its sensor's name";

/// What a line of numbers is told from others by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LineLayout {
    /// One for each number, or none.
    pub names: Vec<String>,
    pub width: usize,
    /// The part of the firmware that a log's prefix names.
    tag: String,
}

/// What one line holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Line {
    Values(LineLayout, Vec<f64>),
    /// Words with no number among them, which may name the columns.
    Words(Vec<String>),
    /// A banner, a comment, or the remains of a reading.
    Other {
        is_torn: bool,
    },
}

impl Line {
    pub fn layout(&self) -> Option<&LineLayout> {
        if let Self::Values(layout, _) = self { Some(layout) } else { None }
    }
}

/// The numbers among the line's [`fields`], behind any prefix.
pub(crate) fn parse(text: &str) -> Line {
    let whole = without_colours(python_bytes(text).unwrap_or(text));
    let split =
        prefix::split(&whole).filter(|it| prefix::is_surely_there(&whole) && !it.1.is_empty());
    let text = split.map_or(&*whole, |(_, rest)| rest);
    let mut tags = whole[..whole.len() - text.len()].split([' ', ':']);
    let tag = tags.rfind(|word| word.len() > 2 && is_word(word)).unwrap_or_default().to_owned();
    if text.starts_with('#') || text.starts_with("//") {
        return Line::Other { is_torn: false };
    }
    // For each number, the word before it, if no other number lies between them.
    let (mut numbers, mut leaders, mut words) = (Vec::new(), Vec::new(), Vec::new());
    // A title tells `Rotation X: 1` from `Acceleration X: 1` on the line before.
    let mut title = None;
    let is_mark = |c: char| c.is_whitespace() || ":=()[]\"'>".contains(c);
    let fields = fields(text);
    for Field { name, value } in fields.iter().filter(|field| !is_time(&field.value)) {
        if name.contains(is_noise) {
            return Line::Other { is_torn: true };
        }
        words.extend(name.split(is_mark).filter(|word| !word.is_empty()));
        for word in value.split(is_mark).filter(|word| !word.is_empty()) {
            if let Some(number) = number(&word.replace(',', ".")) {
                numbers.push(number);
                leaders.push(words.pop());
                title.get_or_insert_with(|| {
                    String::from_iter(words.iter().map(|it| format!("{it}_")))
                });
                words.clear();
            } else if is_word(word.trim_start_matches('*')) {
                words.push(word);
            } else {
                return Line::Other { is_torn: text.contains(|c: char| c.is_ascii_digit()) };
            }
        }
    }
    let Some(title) = title else {
        return Line::Words(words.into_iter().map(String::from).collect());
    };
    let names = if leaders.iter().any(Option::is_some) { names(&leaders) } else { Vec::new() };
    let names = names.iter().map(|name| format!("{title}{name}")).collect();
    Line::Values(LineLayout { names, width: numbers.len(), tag }, numbers)
}

/// The value of `-1.5`, `0x1F` or `0.25g`.
fn number(token: &str) -> Option<f64> {
    let before_unit = || {
        let mut cuts = (1..token.len().min(32)).rev().filter_map(|at| token.split_at_checked(at));
        let (number, unit) = cuts.find_map(|it| Some((it.0.parse().ok()?, it.1)))?;
        // What follows the number may as well be the rest of a damaged one.
        (is_word(unit) && !unit.contains(['.', '-']) && !unit.starts_with('x')).then_some(number)
    };
    let value = token.parse().ok().or(hexadecimal(token).map(f64::from)).or_else(before_unit);
    value.filter(|&value| (value as f32).is_finite())
}

/// Whether it is a name or a unit, and neither a damaged number nor noise.
fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || "_%°".contains(c))
        && !token.contains(is_noise)
        && !["nan", "inf", "infinity", "ovf"].contains(&token.to_lowercase().as_str())
}

fn is_noise(c: char) -> bool {
    c.is_control() || c == char::REPLACEMENT_CHARACTER
}

/// A word that leads several numbers gives them `accel1`, `accel2` and so on.
fn names(leaders: &[Option<&str>]) -> Vec<String> {
    let named = |run: &[Option<&str>]| match (run[0].unwrap_or("channel"), run.len()) {
        (word, 1) => vec![word.to_owned()],
        (word, count) => (1..=count).map(|number| format!("{word}{number}")).collect(),
    };
    leaders.chunk_by(|_, next| next.is_none()).flat_map(named).collect()
}

/// The layouts of the lines that make up one reading, in the order in which they first come. That is
/// the commonest, and all that mostly come before it does again, as `x:1`, `y:2` and `z:3` do.
pub(crate) fn cycle<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<&'a LineLayout> {
    let layouts: Vec<&LineLayout> = lines.filter_map(Line::layout).collect();
    let mut counts: HashMap<&LineLayout, usize> = HashMap::new();
    layouts.iter().for_each(|&layout| *counts.entry(layout).or_default() += 1);
    let usual = layouts.iter().copied().max_by_key(|layout| (counts[layout], layout.width));
    // For each layout: the rounds that it came in, and the last of them.
    let mut rounds: HashMap<&LineLayout, (usize, usize)> = HashMap::new();
    for (round, number) in layouts.split_inclusive(|&layout| Some(layout) == usual).zip(1..) {
        for layout in round {
            let (count, last) = rounds.entry(layout).or_default();
            (*count, *last) = (*count + usize::from(*last != number), number);
        }
    }
    let most = usual.map_or(0, |usual| counts[usual]);
    let is_part =
        |layout: &&'a LineLayout| rounds.remove(layout).is_some_and(|it| 3 * it.0 > 2 * most);
    layouts.iter().copied().filter(is_part).collect()
}

/// The names of a reading's values. Lines of a cycle that have none take those of their tags.
pub(crate) fn column_names(cycle: &[&LineLayout]) -> Vec<String> {
    let has_tags = cycle.iter().any(|layout| layout.tag != cycle[0].tag);
    let names = |layout: &&LineLayout| {
        let tag = if has_tags { format!("{}_", layout.tag) } else { String::new() };
        let name = |at: usize| match layout.names.get(at) {
            Some(name) => Some(format!("{tag}{name}")),
            None => (cycle.len() > 1).then(|| format!("{tag}channel{}", at + 1)),
        };
        (0..layout.width).filter_map(name).collect::<Vec<_>>()
    };
    cycle.iter().flat_map(names).collect()
}

/// Puts the lines of a cycle together.
#[derive(Default)]
pub(crate) struct Reading {
    values: Vec<f64>,
    next: usize,
    /// The readings that were begun and lacked a line.
    pub torn: usize,
}

impl Reading {
    /// Adds the line at place `part` of a cycle of `parts`, and gives the reading that it ends.
    pub fn push(&mut self, part: usize, parts: usize, numbers: &[f64]) -> Option<Vec<f64>> {
        if part != self.next {
            *self = Self { torn: self.torn + usize::from(self.next > 0), ..Self::default() };
        }
        (part == self.next).then(|| self.values.extend(numbers))?;
        self.next = (part + 1) % parts;
        (self.next == 0).then(|| std::mem::take(&mut self.values))
    }
}
