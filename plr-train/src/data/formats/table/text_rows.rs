//! Tables that hold text, such as lists of labels.

use crate::data::formats::table::cells::{Separator, unescaped};
use crate::data::formats::table::sheet::spread;
use crate::data::formats::table::text;
use crate::data::formats::table::text::Record;

/// A row of a table that holds text, not measurements.
pub(crate) struct TextRow {
    pub line: usize,
    pub cells: Vec<String>,
}

pub(crate) fn text_rows(text: &str) -> Vec<TextRow> {
    let mut records = text::records(text);
    records.retain(|record| !record.text.starts_with("```") && !record.text.starts_with("sep="));
    let sample = spread(&records, 100);
    let mut separator = Separator::of_text(&sample);
    // In a list of labels, "big cat" is one cell.
    let width = |record: &Record| separator.split(record.text).len();
    if separator.0 == b' ' && sample.iter().any(|record| width(record) == 1) {
        separator = Separator(b'\t');
    }
    let ends_all = |mark: &u8| sample.iter().all(|record| record.text.ends_with(char::from(*mark)));
    let separator = [b',', b';'].into_iter().find(ends_all).map_or(separator, Separator);
    let row = |record: &Record| TextRow {
        line: record.line,
        cells: separator.split(record.text).into_iter().map(|it| unescaped(it).into()).collect(),
    };
    records.iter().map(row).collect()
}

/// Says that a cell lacks its label. `column` counts from 0.
pub(crate) fn missing_label(line: usize, column: usize) -> String {
    format!(
        "line {line}, column {}: the label is missing; fill it in or remove the row",
        column + 1
    )
}
