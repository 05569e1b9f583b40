//! What a column holds, judged by its own name and values.

use std::collections::HashSet;

use crate::data::assemble::table::clocks::{self, Sign};
use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::{
    has_word, is_group_name, is_identifier_name, is_index_name, is_label_name,
};
use crate::data::formats::table::number::{any_number, is_missing, is_number};
use crate::data::formats::table::sheet::Sheet;

/// Fewer rows than this can count upwards by chance.
pub(super) const FEWEST_COUNTED_ROWS: usize = 10;

/// A table wider than this has its clocks near an edge, and the rest is spared the search.
const EDGE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Readings,
    Text,
    Empty,
    /// Dates or times of day.
    Moments,
    Clock(Sign),
    Counter(Sign),
    /// It names the rows, in any order.
    Index,
    /// Whole numbers for people, devices or takes.
    Group,
}

impl Kind {
    pub fn of(sheet: &Sheet, column: usize) -> Self {
        let name = sheet.name(column);
        let cells = sheet.column(column).filter(|cell| !is_missing(cell));
        let is_inner = name.is_none_or(|name| !is_index_name(name))
            && (EDGE..sheet.width.saturating_sub(EDGE)).contains(&column);
        if is_inner && cells.clone().take(5).filter(|cell| is_number(cell)).count() == 5 {
            return Self::Readings;
        }
        let count = cells.clone().count();
        let values: Vec<f64> = cells.clone().filter_map(any_number).collect();
        if name == Some("") && column + 1 < sheet.width {
            // A last column without a name is a label that the header forgot.
            Self::Index
        } else if count == 0 && is_empty(sheet, column) {
            Self::Empty
        } else if 2 * values.len() < count {
            match name {
                _ if 2 * cells.clone().filter(|cell| is_moment(cell)).count() > count => {
                    Self::Moments
                }
                Some(name) if is_old_index(sheet, column, name) => Self::Index,
                _ => Self::Text,
            }
        } else if name.is_some_and(is_label_name) || values.is_empty() {
            Self::Readings
        } else if let Some(sign) = clocks::sign(sheet, column, &values) {
            let is_named = name.is_some_and(|name| is_index_name(name) || is_identifier_name(name));
            let sign = if is_named { Sign::Named } else { sign };
            if is_named || clocks::counts(sheet, column) {
                Self::Counter(sign)
            } else {
                Self::Clock(sign)
            }
        } else if values.iter().any(|value| value.fract() != 0.0 || *value < 0.0) {
            Self::Readings
        } else if name.is_some_and(|name| identifies(sheet, column, name, &values)) {
            Self::Index
        } else if name.is_some_and(is_group_name) || has_gaps_and_counts_up(sheet, &values) {
            Self::Group
        } else if clocks::counts_down(sheet, column) {
            // As a clock, it would set a recording's time back in every row.
            Self::Counter(Sign::Steady)
        } else {
            Self::Readings
        }
    }

    /// Whether such a column is not the label, unless the caller says so.
    pub fn is_never_label(self) -> bool {
        !matches!(
            self,
            Self::Readings
                | Self::Text
                | Self::Group
                | Self::Clock(Sign::Cyclic)
                | Self::Counter(Sign::Cyclic)
        )
    }

    /// Whether nothing but an even rise speaks against the column.
    pub fn is_only_steady(self) -> bool {
        matches!(self, Self::Clock(sign) | Self::Counter(sign) if sign != Sign::Named)
    }

    pub fn is_clock(self) -> bool {
        matches!(self, Self::Moments | Self::Clock(_))
    }

    /// Why such a column is no input.
    pub fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Readings => return None,
            Self::Text => "as text",
            Self::Empty => "as empty",
            Self::Moments => "as a clock",
            Self::Clock(_) => "as a clock; if it is a sensor, list it in --columns",
            Self::Counter(_) => "as a counter; if it is a sensor, list it in --columns",
            Self::Index => "as an index; if it is a sensor, list it in --columns",
            Self::Group => {
                "as the number of a group; --group-column keeps each group on one side of a split"
            }
        })
    }
}

/// The sample may have missed the few cells that are filled.
fn is_empty(sheet: &Sheet, column: usize) -> bool {
    sheet.rows.iter().all(|row| sheet.separator.cells(row.text).nth(column).is_none_or(is_missing))
}

/// A finger named `index` or a current named `Id` does not count up, and its values repeat.
fn identifies(sheet: &Sheet, column: usize, name: &str, values: &[f64]) -> bool {
    if !is_index_name(name) && !is_identifier_name(name) {
        return false;
    }
    let distinct: HashSet<u64> = values.iter().map(|value| value.to_bits()).collect();
    let is_unique = distinct.len() == values.len();
    let highest = values.iter().copied().fold(0.0, f64::max);
    let is_bare = ["id", "no"].contains(&&*name.to_lowercase()) || has_word(name, "index");
    if values.len() < FEWEST_COUNTED_ROWS {
        return is_unique && (column == 0 || !is_bare);
    }
    // A sensor with this range would have given some value twice.
    let is_crowded = (values.len() * values.len()) as f64 > 12.0 * highest;
    is_index_name(name) && (values.is_sorted() || !is_bare)
        || is_unique && (!is_bare || is_crowded || highest > 65_535.0 || sheet.rows.len() > 5000)
}

/// A number that is filled in only now and then, and never falls, marks takes.
fn has_gaps_and_counts_up(sheet: &Sheet, values: &[f64]) -> bool {
    let distinct = values.chunk_by(|a, b| a == b).count();
    5 * values.len() <= 4 * sheet.sample.len()
        && values.len() >= FEWEST_COUNTED_ROWS
        && values.is_sorted()
        && values[values.len() - 1] <= distinct as f64
}

/// An index by its name alone. Models that store no layout were trained without such columns.
pub(super) fn is_old_index(sheet: &Sheet, column: usize, name: &str) -> bool {
    let cells = sheet.column(column);
    let is_whole = || cells.clone().filter_map(any_number).all(|value| value.fract() == 0.0);
    let is_unique = || cells.clone().collect::<HashSet<_>>().len() == sheet.sample.len();
    match name {
        "" => column + 1 < sheet.width,
        _ if is_index_name(name) => is_whole(),
        _ => is_identifier_name(name) && !is_label_name(name) && is_whole() && is_unique(),
    }
}
