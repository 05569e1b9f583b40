//! Tells the titles, the header and the rows of a table apart.

use std::collections::{BTreeMap, HashSet};

use crate::base::data_error::Parsed;
use crate::base::text::{counted, quoted};
use crate::data::formats::table::cells::{Separator, unescaped};
use crate::data::formats::table::names::{is_label_name, same_name};
use crate::data::formats::table::number::{is_missing, is_number};
use crate::data::formats::table::text::Record;
use crate::data::set::labels::tidy;
use crate::data::set::limits;

/// Guesses rest on about this many cells, in rows spread over the whole file.
const SAMPLE_CELLS: usize = 200_000;
/// The header must be among this many records.
const MOST_TITLES: usize = 1000;

pub(crate) struct Sheet<'a> {
    pub separator: Separator,
    pub width: usize,
    /// One name for each column.
    pub header: Option<Vec<String>>,
    pub rows: Vec<Record<'a>>,
    /// The cells of some of the rows, in order.
    pub sample: Vec<Vec<&'a str>>,
    /// The lines that are neither header nor rows.
    pub skipped: Vec<usize>,
}

/// At most `count` records, evenly spread.
pub(crate) fn spread<'a>(records: &[Record<'a>], count: usize) -> Vec<Record<'a>> {
    // The stride is uneven, because classes often take turns.
    let count = count.min(records.len());
    let start = |part: usize| part * records.len() / count;
    let pick = |part: usize| start(part) + part * 7919 / 13 % (start(part + 1) - start(part));
    (0..count).map(|part| records[pick(part)]).collect()
}

fn sample<'a>(records: &[Record<'a>], separator: Separator) -> Vec<Vec<&'a str>> {
    let width =
        records.get(records.len() / 2).map_or(0, |record| separator.cells(record.text).count());
    let count =
        (SAMPLE_CELLS / width.max(1)).clamp(200, 5000).min(8 * limits::CELLS / width.max(1));
    spread(records, count).iter().map(|record| separator.split(record.text)).collect()
}

impl<'a> Sheet<'a> {
    /// `known` are names that mark a row as the header.
    pub fn of(mut records: Vec<Record<'a>>, known: &[&str]) -> Parsed<Self> {
        records.retain(|record| !record.text.starts_with("```"));
        let separator = Separator::of_numbers(&spread(&records, 100));
        let is_too_wide = |record: &&Record| {
            record.text.len() >= limits::CELLS
                && separator.cells(record.text).nth(limits::CELLS).is_some()
        };
        if let Some(Record { line, .. }) = records.iter().find(is_too_wide) {
            return Err(format!(
                "line {line} has more than the limit of {} cells; put each sample on a line of \
                 its own",
                limits::CELLS
            ));
        }
        let body =
            Body::of(sample(&records, separator), known).ok_or_else(|| match records.first() {
                None => "the file is empty".to_owned(),
                Some(first) => format!(
                    "there are no rows of numbers; line {} is {}",
                    first.line,
                    quoted(first.text)
                ),
            })?;
        let top: Vec<Vec<&str>> = (records.iter().take(MOST_TITLES))
            .map(|record| separator.split(uncommented(record.text)))
            .scan(false, |is_over, cells| {
                (!std::mem::replace(is_over, body.is_clean(&cells) && !body.is_header(&cells)))
                    .then_some(cells)
            })
            .collect();
        let (header, start) = body.find_start(&top);
        let mut skipped: Vec<usize> =
            (0..start).filter(|&row| Some(row) != header).map(|row| records[row].line).collect();
        let mut rows = records.split_off(start);
        let header_text = header.map(|row| records[row].text);
        rows.retain(|row| {
            let is_comment =
                row.text.starts_with(['#', '%']) && separator.split(row.text).len() != body.width;
            // Files that were joined end to end repeat their header.
            let is_skipped = is_comment
                || Some(row.text) == header_text && !body.is_clean(&separator.split(row.text));
            skipped.extend(is_skipped.then_some(row.line));
            !is_skipped
        });
        if rows.is_empty() {
            return Err("there is a header, but no rows below it".into());
        }
        let header = header.map(|row| {
            // R leaves out the name of the column that numbers the rows.
            let is_short = top[row].len() < body.width
                && separator.cells(records[row].text).count() < body.width;
            let names = is_short.then_some(&"").into_iter().chain(&top[row]);
            let mut names: Vec<String> = names.map(|name| tidy(&unescaped(name))).collect();
            names.resize(names.len().max(body.width), String::new());
            names
        });
        let width = header.as_ref().map_or(body.width, Vec::len);
        Ok(Self { separator, width, header, sample: sample(&rows, separator), rows, skipped })
    }

    /// The sampled cells of a column.
    pub fn column(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.sample.iter().map(move |cells| cells.get(column).copied().unwrap_or_default())
    }

    pub fn name(&self, column: usize) -> Option<&str> {
        self.header.as_ref().map(|names| names[column].as_str())
    }

    /// The fault in a row that has more cells than the table has columns.
    pub fn overflow(&self, row: &Record) -> Option<String> {
        let count = self.separator.split(row.text).len();
        (count > self.width).then(|| {
            format!(
                "line {}: the row has {count} cells, but the table has {}; look for a separator \
                 inside a value",
                row.line,
                counted(self.width, "column")
            )
        })
    }

    /// Names a column as `column 3`, with its name if it has one.
    pub fn describe(&self, column: usize) -> String {
        match self.name(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("column {} ({})", column + 1, quoted(name)),
            None => format!("column {}", column + 1),
        }
    }
}

/// NumPy writes its header as a comment.
fn uncommented(text: &str) -> &str {
    text.strip_prefix("# ").unwrap_or(text)
}

/// What most rows look like.
struct Body<'a> {
    width: usize,
    rows: Vec<Vec<&'a str>>,
    /// The columns that mostly hold numbers.
    numeric: Vec<usize>,
    known: &'a [&'a str],
}

impl<'a> Body<'a> {
    fn of(mut rows: Vec<Vec<&'a str>>, known: &'a [&'a str]) -> Option<Self> {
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
        Some(Self { width, rows, numeric, known })
    }

    fn numbers(&self, cells: &[&str]) -> usize {
        self.numeric
            .iter()
            .filter(|&&column| cells.get(column).is_some_and(|cell| is_number(cell)))
            .count()
    }

    fn is_clean(&self, cells: &[&str]) -> bool {
        cells.len() == self.width && self.numbers(cells) == self.numeric.len()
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
                && (is_label_name(cell) || self.known.iter().any(|name| same_name(cell, name)))
        })
    }

    /// Whether the row is words, where the rows below have numbers.
    fn is_words(&self, cells: &[&str]) -> bool {
        let is_word = |&column: &usize| {
            cells.get(column).is_some_and(|cell| !is_missing(cell) && !is_number(cell))
        };
        let words = self.numeric.iter().filter(|column| is_word(column)).count();
        words > self.numbers(cells) && !self.has_recurring_text(cells)
    }

    fn is_header(&self, cells: &[&str]) -> bool {
        if cells.len() + 1 < self.width || cells.len() < 2 && self.width > 1 {
            return false;
        }
        self.is_words(cells)
            || (self.has_known_name(cells) || self.counts_columns(cells))
                && !self.has_recurring_text(cells)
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
    fn find_start(&self, top: &[Vec<&str>]) -> (Option<usize>, usize) {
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
