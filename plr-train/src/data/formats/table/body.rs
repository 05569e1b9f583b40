//! What most rows of a table look like, and so which lines are something else.

use std::collections::{BTreeMap, HashSet};

use crate::data::formats::table::names::{is_label_name, same_name};
use crate::data::formats::table::number::{any_number, is_missing, is_number};

/// What the caller knows that helps to find the header.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known<'a> {
    /// Names that the label's column may have.
    pub labels: &'a [&'a str],
    /// The names of the training file's inputs.
    pub inputs: &'a [String],
    /// The pixels in a row, if the table may be a picture.
    pub picture_width: Option<usize>,
}

/// What most rows look like.
pub(super) struct Body<'a> {
    pub width: usize,
    rows: Vec<Vec<&'a str>>,
    /// The columns that mostly hold numbers.
    numeric: Vec<usize>,
    /// The texts that start several rows, as labels do.
    starts: HashSet<&'a str>,
    known: Known<'a>,
}

impl<'a> Body<'a> {
    pub fn of(mut rows: Vec<Vec<&'a str>>, known: Known<'a>) -> Option<Self> {
        rows.retain(|cells| cells.iter().any(|cell| is_number(cell)));
        // Weighing by width keeps many short lines of export details from outvoting a few rows.
        let mut votes = BTreeMap::new();
        rows.iter().for_each(|cells| *votes.entry(cells.len()).or_insert(0) += cells.len());
        let (width, _) = votes.into_iter().max_by_key(|&(_, votes)| votes)?;
        rows.retain(|cells| cells.len() == width);
        let is_numeric = |&column: &usize| {
            2 * rows.iter().filter(|cells| is_number(cells[column])).count() >= rows.len()
        };
        let numeric = (0..width).filter(is_numeric).collect();
        let mut seen = HashSet::new();
        let firsts = rows.iter().map(|cells| cells[0]).filter(|first| !is_number(first));
        let starts = firsts.filter(|first| !seen.insert(*first)).collect();
        Some(Self { width, rows, numeric, starts, known })
    }

    pub fn starts_rows(&self, cell: &str) -> bool {
        self.starts.contains(cell)
    }

    fn numbers(&self, cells: &[&str]) -> usize {
        self.numeric
            .iter()
            .filter(|&&column| cells.get(column).is_some_and(|cell| is_number(cell)))
            .count()
    }

    pub fn is_clean(&self, cells: &[&str]) -> bool {
        cells.len() == self.width && self.numbers(cells) == self.numeric.len()
    }

    /// Whether names run into a row, as when a logger's buffer was too small for its header.
    pub fn is_joined_header(&self, cells: &[&str]) -> bool {
        let (names, row) = cells.split_at(cells.len().saturating_sub(self.width));
        let is_reading = |&column: &usize| column == 0 || is_number(row[column]);
        !names.is_empty()
            && names.iter().all(|name| name.contains(char::is_alphabetic) && !is_number(name))
            && self.numeric.len() > 2
            && self.numeric[0] == 0
            && row[0].ends_with(|c: char| c.is_ascii_digit())
            && self.numeric.iter().all(is_reading)
    }

    /// Whether the cell's text is also found in another row's cell of that column.
    fn recurs(&self, cells: &[&str], column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column) == Some(&cells[column]) && row != cells)
    }

    fn has_recurring_text(&self, cells: &[&str]) -> bool {
        let is_text = |cell: &str| !cell.is_empty() && !is_number(cell);
        (0..cells.len()).any(|column| is_text(cells[column]) && self.recurs(cells, column))
    }

    fn has_known_name(&self, cells: &[&str]) -> bool {
        cells.iter().any(|cell| {
            !is_number(cell)
                && (is_label_name(cell)
                    || self.known.labels.iter().any(|name| same_name(cell, name)))
        })
    }

    /// Whether the row is words, where the rows below have numbers.
    pub fn is_words(&self, cells: &[&str]) -> bool {
        let is_word = |&column: &usize| {
            cells.get(column).is_some_and(|cell| !is_missing(cell) && !is_number(cell))
        };
        let words = self.numeric.iter().filter(|column| is_word(column)).count();
        words > self.numbers(cells) && !self.has_recurring_text(cells)
    }

    pub fn is_header(&self, cells: &[&str]) -> bool {
        if cells.len() + 1 < self.width || cells.len() < 2 && self.width > 1 {
            return false;
        }
        self.is_words(cells)
            || self.has_trained_names(cells)
            || (self.has_known_name(cells) || self.counts_columns(cells) || self.is_axis(cells))
                && !self.has_recurring_text(cells)
    }

    fn has_trained_names(&self, cells: &[&str]) -> bool {
        let names = self.known.inputs;
        names.len() > 1 && cells.windows(names.len()).any(|cells| cells == names)
    }

    /// Whether the row is numbers that name the columns, as wavelengths do. They rise or fall all
    /// the way, and show two more signs.
    fn is_axis(&self, cells: &[&str]) -> bool {
        let numbers = |cells: &[&str]| -> Vec<f64> {
            self.numeric.iter().filter_map(|&column| any_number(cells.get(column)?)).collect()
        };
        let is_ordered =
            |row: &[f64]| row.is_sorted_by(|a, b| a < b) || row.is_sorted_by(|a, b| a > b);
        let names = numbers(cells);
        let is_picture = self.known.picture_width == Some(self.width);
        if names.len() < 3 || !is_ordered(&names) || self.rows.len() < 6 || is_picture {
            return false;
        }
        let others = self.rows.iter().filter(|row| *row != cells).take(200);
        let rows: Vec<Vec<f64>> = others.map(|row| numbers(row)).collect();
        let mostly = |count: usize, of: usize| 10 * count > 9 * of;
        let is_far = |&place: &usize| {
            let column = rows.iter().filter_map(|row| row.get(place).copied());
            let low = column.clone().fold(f64::INFINITY, f64::min);
            let high = column.fold(f64::NEG_INFINITY, f64::max);
            !(low - (high - low) / 2.0..=high + (high - low) / 2.0).contains(&names[place])
        };
        let is_whole = |row: &[f64]| row.iter().all(|number| number.fract() == 0.0);
        let has_lone_word = |column: usize| {
            let is_word = !is_number(cells[column]) && !is_missing(cells[column]);
            let kinds: HashSet<_> = self.rows.iter().map(|row| row[column]).collect();
            is_word && 3 * kinds.len() <= self.rows.len()
        };
        let gaps = || names.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        let is_even = gaps().fold(0.0, f64::max) <= 2.5 * gaps().fold(f64::INFINITY, f64::min);
        let is_spectrum = names.iter().all(|name| (200.0..=4000.0).contains(name));
        let signs = [
            is_spectrum && (is_even || names.len() > 9),
            (0..cells.len().min(self.width)).any(has_lone_word),
            2 * (0..names.len()).filter(is_far).count() > names.len(),
            is_whole(&names) && !rows.iter().any(|row| is_whole(row)),
            names.len() > 5
                && mostly(rows.iter().filter(|row| !is_ordered(row)).count(), rows.len()),
        ];
        signs.into_iter().filter(|&sign| sign).count() > 1
    }

    /// Whether the line is something that a board said between its rows, and no damaged row.
    pub fn is_message(&self, cells: &[&str]) -> bool {
        let starts_as_row = cells.first().is_some_and(|cell| is_number(cell) || is_missing(cell));
        let is_unlike = if cells.len() == self.width {
            self.numbers(cells) == 0 && self.width > 1 && !cells.iter().any(|cell| is_missing(cell))
        } else {
            2 * self.numbers(cells) < self.numeric.len().max(2)
        };
        !starts_as_row && is_unlike && !self.has_recurring_text(cells)
    }

    /// pandas names columns 0, 1, 2 and so on when it has no other names.
    fn counts_columns(&self, cells: &[&str]) -> bool {
        let names = cells.strip_prefix(&[""]).unwrap_or(cells);
        let count =
            names.iter().zip(0..).take_while(|&(name, number)| name.parse() == Ok(number)).count();
        let has_fractions = || {
            let others = self.rows.iter().filter(|row| *row != cells);
            self.rows.len() > 1
                && others.clone().all(|row| row.iter().any(|cell| cell.contains('.')))
        };
        count >= 2
            && count + 1 >= names.len()
            && (count >= 5 || names.len() < cells.len() || has_fractions())
    }

    /// The header's row if there is one, and the first row of data.
    pub fn find_start(&self, top: &[Vec<&str>]) -> (Option<usize>, usize) {
        // Group names above the header and units below it have gaps and repeats.
        let worth = |row: usize| {
            let names =
                top[row].iter().filter(|name| !name.is_empty() && !name.starts_with(['(', '[']));
            (self.has_known_name(&top[row]), names.collect::<HashSet<_>>().len())
        };
        let headers = (0..top.len()).filter(|&row| self.is_header(&top[row]));
        if let Some(header) = headers.rev().max_by_key(|&row| worth(row)) {
            let is_units = |cells: &&Vec<&str>| self.is_words(cells);
            return (
                Some(header),
                header + 1 + top[header + 1..].iter().take_while(is_units).count(),
            );
        }
        // A row that might be damaged data is not a title: it must raise an error.
        let is_title = |cells: &&Vec<&str>| {
            let is_narrow =
                cells.len() < self.width && cells.first().is_none_or(|cell| !is_number(cell));
            let is_pair = cells.len() <= 2 || 2 * self.numbers(cells) < self.numeric.len();
            is_narrow && is_pair && !self.has_recurring_text(cells)
        };
        (None, top.iter().take_while(is_title).count())
    }
}
