//! Splits records into cells, and finds the separator that does so.

use std::borrow::Cow;

use crate::data::formats::table::number::{Decimal, is_number};
use crate::data::formats::table::text::{Record, closing_quote};

/// The byte between cells. A space stands for any run of spaces and tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Separator(pub u8);

/// The rarer a character is inside cells, the earlier it comes.
const SEPARATORS: [Separator; 5] =
    [Separator(b'\t'), Separator(b';'), Separator(b'|'), Separator(b','), Separator(b' ')];

impl Separator {
    /// The first separator that yields a fair share of the numbers that the best one does.
    pub fn of_numbers(sample: &[Record]) -> Self {
        let share_of_numbers = |cells: Vec<&str>| {
            // A cell such as "5 2" shows that a decimal comma was taken for the separator.
            if cells.iter().any(|cell| holds_two_numbers(cell)) {
                return 0.0;
            }
            cells.iter().filter(|cell| is_number(cell)).count() as f64 / cells.len() as f64
        };
        Self::best(sample, share_of_numbers).unwrap_or_else(|| Self::of_text(sample))
    }

    /// The first separator that splits a fair share of the records that the best one does.
    pub fn of_text(sample: &[Record]) -> Self {
        Self::best(sample, |_| 1.0).unwrap_or(Self(b','))
    }

    fn best(sample: &[Record], worth: impl Fn(Vec<&str>) -> f64) -> Option<Self> {
        let scores = SEPARATORS.map(|separator| {
            let filled = |record: &Record<'_>| -> f64 {
                let cells = separator.cells(record.text).take(100).filter(|cell| !cell.is_empty());
                let cells: Vec<&str> = cells.collect();
                if cells.len() > 1 { worth(cells) } else { 0.0 }
            };
            sample.iter().map(filled).sum::<f64>()
        });
        let best = scores.into_iter().fold(0.0, f64::max);
        let first = scores.iter().position(|&score| score > 0.4 * best)?;
        Some(SEPARATORS[first])
    }

    /// The cells without padding and outer quotes. Quotes inside them are still doubled.
    pub fn cells(self, text: &str) -> Cells<'_> {
        let text = if self.0 == b' ' { text.trim() } else { text };
        Cells { rest: Some(text), separator: self.0 }
    }

    /// The cells up to the last one that holds anything.
    pub fn split(self, text: &str) -> Vec<&str> {
        let mut cells: Vec<&str> = self.cells(text).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}

pub(crate) struct Cells<'a> {
    rest: Option<&'a str>,
    separator: u8,
}

impl Cells<'_> {
    /// Fills `values` from the next cells for as long as those are short, plain numbers before a
    /// separator, and counts them. Nearly all cells of a large table are.
    pub fn take_plain_numbers(&mut self, decimal: Decimal, values: &mut [f32]) -> usize {
        let Some(text) = self.rest else { return 0 };
        let (mut rest, mut count) = (text.as_bytes(), 0);
        for place in values {
            match decimal.parse_start(rest) {
                Some((value, [next, after @ ..])) if *next == self.separator => {
                    (*place, rest, count) = (value, after, count + 1);
                }
                _ => break,
            }
        }
        self.rest = Some(&text[text.len() - rest.len()..]);
        count
    }

    fn end_of_cell(&self, text: &str) -> usize {
        let separates = |byte| byte == self.separator || self.separator == b' ' && byte == b'\t';
        text.bytes().position(separates).unwrap_or(text.len())
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let text = self.rest?;
        let is_padding = |&byte: &u8| byte == b' ' || byte == b'\t' && self.separator != b'\t';
        let text = &text[text.bytes().take_while(is_padding).count()..];
        if let Some(inside) = text.strip_prefix('"')
            && let Some(length) = closing_quote(inside.as_bytes())
        {
            let after = &inside[length + 1..];
            let end = self.end_of_cell(after);
            if after[..end].trim().is_empty() {
                self.rest = after.get(end + 1..);
                return Some(inside[..length].trim());
            }
        }
        let end = self.end_of_cell(text);
        self.rest = text.get(end + 1..);
        Some(text[..end].trim_ascii_end())
    }
}

fn holds_two_numbers(cell: &str) -> bool {
    cell.split_whitespace().take(2).filter(|word| is_number(word)).count() == 2 && !is_number(cell)
}

pub(crate) fn unescaped(cell: &str) -> Cow<'_, str> {
    if cell.contains('"') { cell.replace("\"\"", "\"").into() } else { cell.into() }
}
