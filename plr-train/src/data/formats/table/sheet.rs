//! Tells the titles, the header and the rows of a table apart.

use crate::base::data_error::Parsed;
use crate::base::text::{counted, listed, quoted};
use crate::data::formats::table::body::{Body, Known};
use crate::data::formats::table::cells::{Separator, unescaped};
use crate::data::formats::table::names::same_name;
use crate::data::formats::table::text::Record;
use crate::data::set::labels::tidy;
use crate::data::set::limits;

/// Guesses rest on about this many cells, in rows spread over the whole file.
const SAMPLE_CELLS: usize = 200_000;
/// The header must be among this many records.
const MOST_TITLES: usize = 1000;
/// A board that restarts as its port opens sends at most this many rows before its header.
const MOST_STALE_ROWS: usize = 100;
/// The rows in one of the [`Sheet::stretches`].
const STRETCH: usize = 300;

pub(crate) struct Sheet<'a> {
    pub separator: Separator,
    pub width: usize,
    /// One name for each column.
    pub header: Option<Vec<String>>,
    pub rows: Vec<Record<'a>>,
    /// The cells of some of the rows, in order.
    pub sample: Vec<Vec<&'a str>>,
    /// The cells of neighbouring rows, from the start and from the middle.
    pub stretches: Vec<Vec<Vec<&'a str>>>,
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

fn stretches<'a>(
    rows: &[Record<'a>],
    separator: Separator,
    width: usize,
) -> Vec<Vec<Vec<&'a str>>> {
    let length = (SAMPLE_CELLS / 4 / width).clamp(12, STRETCH);
    let chunks: Vec<&[Record]> = match rows.len() / length {
        0 | 1 => vec![rows],
        _ => vec![&rows[..length], &rows[rows.len() / 2..][..length]],
    };
    chunks.iter().map(|rows| rows.iter().map(|row| separator.split(row.text)).collect()).collect()
}

/// The header that follows a few rows from before a restart.
fn late_header(records: &[Record], separator: Separator, body: &Body) -> Option<usize> {
    records.iter().take(MOST_STALE_ROWS.min(records.len() / 2)).position(|record| {
        let cells = separator.split(record.text);
        let is_varied = cells.windows(2).all(|pair| pair[0] != pair[1]);
        separator.0 != b' ' && cells.len() == body.width && is_varied && body.is_message(&cells)
    })
}

fn names(header: &str, separator: Separator, width: usize) -> Vec<String> {
    let cells = separator.split(uncommented(header));
    // R leaves out the name of the column that numbers the rows.
    let is_short = cells.len() < width && separator.cells(header).count() < width;
    let names = is_short.then_some(&"").into_iter().chain(&cells);
    let mut names: Vec<String> = names.map(|name| tidy(&unescaped(name))).collect();
    names.resize(names.len().max(width), String::new());
    names
}

/// Whether the cells hold some of the header's names, but are not just that header again.
fn shares_names(header: &[String], cells: &[&str]) -> bool {
    let is_same = header.iter().zip(cells).all(|(name, cell)| same_name(name, cell));
    !is_same && cells.iter().any(|cell| header.iter().take(64).any(|name| same_name(name, cell)))
}

impl<'a> Sheet<'a> {
    pub fn of(mut records: Vec<Record<'a>>, known: Known) -> Parsed<Self> {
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
                Some(first) => {
                    format!(
                        "there are no rows of numbers; line {} is {}",
                        first.line,
                        quoted(first.text)
                    )
                }
            })?;
        let top: Vec<Vec<&str>> = (records.iter().take(MOST_TITLES))
            .map(|record| separator.split(uncommented(record.text)))
            .scan(false, |is_over, cells| {
                (!std::mem::replace(is_over, body.is_clean(&cells) && !body.is_header(&cells)))
                    .then_some(cells)
            })
            .collect();
        let (header, start) = match body.find_start(&top) {
            // Line 0 is no line of the file, but the names that a capture's lines gave.
            (header, _) if records[0].line == 0 && header != Some(0) => (Some(0), 1),
            found => found,
        };
        let header = header.or_else(|| late_header(&records, separator, &body));
        let first = records.get(header.unwrap_or(start)).filter(|_| separator.0 != b' ');
        if let Some(first) = first.filter(|it| body.is_joined_header(&separator.split(it.text))) {
            return Err(format!(
                "line {}: the header is cut short or lacks its line end, and is joined to the \
                 first row; give it a line of its own, with a name for each column",
                first.line
            ));
        }
        let mut skipped: Vec<usize> =
            (0..start).filter(|&row| Some(row) != header).map(|row| records[row].line).collect();
        let header_text = header.map(|row| records[row].text);
        let header = header_text.map(|text| names(text, separator, body.width));
        let mut rows = records.split_off(start);
        rows.retain(|row| {
            // Nearly every row starts with a number, and need not be split for this.
            let first = separator.cells(row.text).next().unwrap_or_default();
            let is_header = Some(row.text) == header_text;
            if !is_header && (first.parse::<f32>().is_ok() || body.starts_rows(first)) {
                return true;
            }
            let cells = separator.split(row.text);
            let is_comment = row.text.starts_with(['#', '%']) && cells.len() != body.width;
            // Another header with some of the same names may have moved the columns.
            let is_other_header = cells.len() == body.width
                && header.as_ref().is_some_and(|header| shares_names(header, &cells));
            let is_skipped = is_comment
                || is_header && (body.is_header(&cells) || !body.is_clean(&cells))
                || body.is_message(&cells) && !is_other_header;
            skipped.extend(is_skipped.then_some(row.line));
            !is_skipped
        });
        if rows.is_empty() {
            return Err("there is a header, but no rows below it".into());
        }
        skipped.sort_unstable();
        let width = header.as_ref().map_or(body.width, Vec::len);
        // A torn line at either end would mislead the guesses.
        let is_torn =
            |row: &Record| rows.len() > 2 && separator.cells(row.text).count() < body.width;
        let whole = usize::from(is_torn(&rows[0]))
            ..rows.len() - usize::from(is_torn(&rows[rows.len() - 1]));
        let sample = sample(&rows[whole.clone()], separator);
        let stretches = stretches(&rows[whole], separator, width);
        Ok(Self { separator, width, header, sample, stretches, rows, skipped })
    }

    /// The column with this name, or else with this number, counted from 1.
    pub fn find(&self, name: &str) -> Option<usize> {
        let names = self.header.as_deref().unwrap_or_default();
        let exact = names.iter().position(|found| found == name);
        let numbered =
            name.parse::<usize>().ok().filter(|number| (1..=self.width).contains(number));
        (exact.or_else(|| names.iter().position(|found| same_name(found, name))))
            .or(numbered.map(|number| number - 1))
    }

    /// Says that `flag` names a column that is not there.
    pub fn lacks(&self, name: &str, flag: &str) -> String {
        let found = match &self.header {
            Some(names) => {
                format!("the header has {}", listed(names.iter().map(|name| quoted(name))))
            }
            None => "there is no header".into(),
        };
        format!(
            "no column is named {}: {found}; give {flag} a name from the header, or a number from \
             1 to {}",
            quoted(name),
            self.width
        )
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
                "line {}: the row has {count} cells, but the table has {}, as if a value \
                 held a separator",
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
