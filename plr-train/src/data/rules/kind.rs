//! What a column holds, judged by its own name and values.

use std::collections::HashSet;

use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::{
    has_word, is_group_name, is_identifier_name, is_in, is_index_name, is_label_name, words,
};
use crate::data::formats::table::number::{any_number, hexadecimal, is_missing, is_number};
use crate::data::formats::table::sheet::Sheet;
use crate::data::rules::clocks::{self, Evidence};

/// Fewer rows than this can count upwards by chance.
pub(super) const FEWEST_COUNTED_ROWS: usize = 10;
/// A table wider than this has its clocks near an edge, and the rest is spared the search.
const EDGE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Readings,
    Text,
    Empty,
    /// Dates or times of day.
    Moments,
    Clock(Evidence),
    Counter(Evidence),
    /// It names the rows, in any order.
    Index,
    /// Whole numbers for people, devices or takes.
    Group,
    /// A logger's own bookkeeping, such as flags or the time since the last row.
    Status,
}

impl Kind {
    pub fn of(sheet: &Sheet, column: usize, is_recording: bool) -> Self {
        let name = sheet.name(column);
        let cells = sheet.column(column).filter(|cell| !is_missing(cell));
        let is_inner = (EDGE..sheet.width.saturating_sub(EDGE)).contains(&column);
        if is_inner
            && !name.is_some_and(is_index_name)
            && cells.clone().take(5).filter(|cell| is_number(cell)).count() == 5
        {
            return Self::Readings;
        }
        let count = cells.clone().count();
        let values: Vec<f64> = cells.clone().filter_map(any_number).collect();
        // The sample may have missed the few cells that are filled.
        let mut all =
            sheet.rows.iter().filter_map(|row| sheet.separator.cells(row.text).nth(column));
        let is_log = || is_recording || cells.clone().all(|cell| hexadecimal(cell).is_some());
        let is_index = name.is_some_and(|name| is_index_name(name) || is_identifier_name(name));
        if name == Some("") && column + 1 < sheet.width {
            // A last column without a name is a label that the header forgot.
            Self::Index
        } else if count == 0 && all.all(is_missing) {
            Self::Empty
        } else if 2 * values.len() < count {
            let is_unique = || cells.clone().collect::<HashSet<_>>().len() == sheet.sample.len();
            match name {
                _ if 2 * cells.clone().filter(|it| is_moment(it)).count() > count => Self::Moments,
                Some(name) if is_index_name(name) => Self::Index,
                Some(name) if is_index && !is_label_name(name) && is_unique() => Self::Index,
                _ => Self::Text,
            }
        } else if name.is_some_and(is_label_name) || values.is_empty() {
            Self::Readings
        } else if name.is_some_and(is_status_name) && is_log() {
            Self::Status
        } else if let Some(evidence) = clocks::evidence(sheet, column, &values) {
            match name {
                _ if is_index => Self::Counter(Evidence::Name),
                // It would pass for a clock that has the newest row first.
                Some(name) if is_countdown(name, &values) => Self::Counter(evidence),
                _ if clocks::counts(sheet, column) => Self::Counter(evidence),
                _ => Self::Clock(evidence),
            }
        } else if is_recording && name.is_some_and(|name| is_interval(name, &values)) {
            Self::Status
        } else if clocks::counts_down(sheet, column) {
            Self::Counter(Evidence::EvenSteps)
        } else if values.iter().any(|value| value.fract() != 0.0 || *value < 0.0) {
            Self::Readings
        } else if name.is_some_and(|name| is_index && identifies(sheet, column, name, &values)) {
            Self::Index
        } else if name.is_some_and(is_group_name) || has_gaps_and_counts_up(sheet, &values) {
            Self::Group
        } else {
            Self::Readings
        }
    }

    /// Whether such a column is not the label, unless the caller says so.
    pub fn is_never_label(self) -> bool {
        match self {
            Self::Clock(evidence) | Self::Counter(evidence) => evidence != Evidence::Cycles,
            _ => matches!(self, Self::Empty | Self::Moments | Self::Index),
        }
    }

    pub fn is_clock(self) -> bool {
        matches!(self, Self::Moments | Self::Clock(_))
    }

    /// Why such a column is no input.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Readings => "as no input of the training file",
            Self::Text => "as text",
            Self::Empty => "as empty",
            Self::Moments | Self::Clock(Evidence::Name) => "as a clock",
            Self::Clock(_) => "as a clock; if it is a sensor, list it in --columns",
            Self::Counter(_) => "as a counter; if it is a sensor, list it in --columns",
            Self::Index => "as an index; if it is a sensor, list it in --columns",
            Self::Status => "as the logger's own; if it is a sensor, list it in --columns",
            Self::Group => {
                "as the number of a group; --group-column keeps each on one side of a split"
            }
        }
    }
}

fn is_countdown(name: &str, values: &[f64]) -> bool {
    let falls = values.windows(2).filter(|pair| pair[1] < pair[0]).count();
    has_word(name, "remaining left countdown")
        || has_word(name, "timer to until till") && 2 * falls > values.len()
}

/// A name such as `flags`, `crc16`, `dt_ms` or `time since last`.
pub(crate) fn is_status_name(name: &str) -> bool {
    const FILLERS: &str = "t time s ms us sec millis micros last sample row reg byte bits code \
        fifo int irq imu";
    const MARKS: &str = "flag flags status crc checksum overflow overrun dropped error err \
        accuracy dt delta deltat deltatime diff interval period since";
    let words = words(name);
    let is_change = matches!(&words[..], [word] if is_in(word, "delta diff error"));
    has_word(name, MARKS)
        && !is_change
        && words.iter().all(|it| is_in(it, MARKS) || is_in(it, FILLERS))
}

/// Whether a column such as `delta` or `elapsed_ms` is steady, as the time between rows is.
fn is_interval(name: &str, values: &[f64]) -> bool {
    let is_time = |word: &String| is_in(word, "delta diff elapsed duration loop time s ms us");
    let usual = values[values.len() / 2];
    let near = values.iter().filter(|&&value| (value / usual - 1.0).abs() < 0.3).count();
    has_word(name, "delta diff elapsed duration loop")
        && words(name).iter().all(is_time)
        && 10 * near >= 9 * values.len()
}

/// A finger named `index` or a current named `Id` does not count up, and its values repeat.
fn identifies(sheet: &Sheet, column: usize, name: &str, values: &[f64]) -> bool {
    let is_unique =
        values.iter().map(|it| it.to_bits()).collect::<HashSet<_>>().len() == values.len();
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
    (FEWEST_COUNTED_ROWS..=4 * sheet.sample.len() / 5).contains(&values.len())
        && values.is_sorted()
        && values[values.len() - 1] <= values.chunk_by(|a, b| a == b).count() as f64
}
