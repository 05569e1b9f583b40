//! Text tables, in whatever dialect they were saved.

mod cells;
mod guess;
mod names;
mod number;
mod roles;
mod rows;
mod sheet;
mod text;

use std::path::Path;

use self::cells::{Separator, unescaped};
pub(super) use self::names::{is_index_name, is_label_name, same_name};

use self::roles::Roles;
use self::sheet::Sheet;
pub(super) use self::text::{Record, decode, records};
use super::error::{Parsed, counted, listed};
use super::part::{Content, Part, Reading, Values};
use super::schema::Columns;
use super::{LabelColumn, Labels};

/// A row of a table that holds text, not measurements.
pub(super) struct TextRow {
    pub line: usize,
    pub cells: Vec<String>,
}

pub(super) fn text_rows(bytes: Vec<u8>) -> Parsed<Vec<TextRow>> {
    let text = decode(bytes)?;
    let mut records = records(&text);
    records.retain(|record| !record.text.starts_with("```") && !record.text.starts_with("sep="));
    let sample = sheet::spread(&records, 100);
    let mut separator = Separator::of_text(&sample);
    // In a list of labels, "big cat" is one cell.
    let width = |record: &Record| separator.split(record.text).len();
    if separator.0 == b' ' && sample.iter().any(|record| width(record) == 1) {
        separator = Separator(b'\t');
    }
    let row = |record: &Record| TextRow {
        line: record.line,
        cells: separator.split(record.text).into_iter().map(unescaped).collect(),
    };
    Ok(records.iter().map(row).collect())
}

pub(super) fn missing_label(line: usize, column: usize) -> String {
    format!(
        "line {line}, column {}: the label is missing; fill it in or remove the row",
        column + 1
    )
}

pub(super) fn read(
    path: &Path,
    records: Vec<Record>,
    has_labels_apart: bool,
    reading: &mut Reading,
) -> Parsed<Part> {
    let stated = match &reading.options.label_column {
        Some(LabelColumn::Named(name)) => Some(name),
        _ => None,
    };
    let trained = reading.schema().and_then(|schema| schema.label_name.as_ref());
    let known: Vec<&str> = stated.into_iter().chain(trained).map(String::as_str).collect();
    let sheet = Sheet::of(records, &known)?;
    let Roles { features, label, mut notes } = roles::choose(&sheet, has_labels_apart, reading)
        .map_err(|problem| {
            // A stray cell misleads every guess, so it is the likelier cause.
            sheet.rows.iter().find_map(|row| sheet.overflow(row)).unwrap_or(problem)
        })?;

    let (values, labels) = rows::parse(&sheet, &features, label, &mut notes)?;
    if let Some(label) = label
        && let Some(row) = labels.iter().position(|label| label.is_empty() || label == "?")
        && reading.labels == Labels::Required
    {
        return Err(missing_label(sheet.rows[row].line, label));
    }
    if !sheet.skipped.is_empty() {
        let (count, lines) =
            (counted(sheet.skipped.len(), "line"), sheet.skipped.iter().map(usize::to_string));
        reading
            .note(path, format!("skipped {count} of titles, units or comments: {}", listed(lines)));
    }
    notes.iter().for_each(|note| reading.note(path, note));
    let is_labelled =
        label.is_some() && labels.iter().all(|label| !label.is_empty() && label != "?");
    let content = Content::Rows(features.len(), Values::Floats(values));
    let mut part = Part::new(path, content, is_labelled.then_some(labels));
    part.lines = sheet.rows.iter().map(|row| row.line).collect();
    part.schema.label_position =
        label.map(|label| features.iter().filter(|&&column| column < label).count());
    if let Some(header) = &sheet.header {
        part.schema.columns =
            Columns::Names(features.iter().map(|&column| header[column].clone()).collect());
        part.schema.label_name =
            label.map(|label| header[label].clone()).filter(|name| !name.is_empty());
    }
    Ok(part)
}
