//! Text tables, in whatever dialect they were saved.

mod cells;
mod guess;
mod names;
mod number;
mod roles;
mod sheet;
mod text;

use std::path::Path;

use rayon::prelude::*;

use self::cells::{Separator, unescaped};
pub(super) use self::names::{is_index_name, is_label_name, same_name};
use self::number::{Decimal, is_missing, is_number};
use self::roles::Roles;
use self::sheet::Sheet;
pub(super) use self::text::{Record, decode, records};
use super::error::{Parsed, counted, listed, quoted};
use super::part::{Content, Part, Reading, Values};
use super::schema::Columns;
use super::{LabelColumn, Labels, labels, limits};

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
    let Roles { features, label, mut notes } = roles::choose(&sheet, has_labels_apart, reading)?;
    let decimal = decimal_mark(&sheet, &features, &mut notes)?;
    let (values, labels) = Parser::new(&sheet, &features, label, decimal).parse_all()?;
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

/// The mark that the first telling cell proves. Every other cell must then agree with it.
fn decimal_mark(sheet: &Sheet, features: &[usize], notes: &mut Vec<String>) -> Parsed<Decimal> {
    let telltale = if sheet.separator.0 == b',' { '"' } else { ',' };
    let is_plain = !sheet.rows.iter().any(|row| row.text.contains(telltale));
    if is_plain && sheet.separator.0 != b';' {
        return Ok(Decimal::Point);
    }
    let mut doubtful = None;
    for row in sheet.rows.iter().filter(|row| row.text.contains(['.', telltale])) {
        let cells = sheet.separator.split(row.text);
        for (column, &cell) in
            features.iter().filter_map(|&column| Some((column, cells.get(column)?)))
        {
            if let Some(mark) = Decimal::proved_by(cell) {
                return Ok(mark);
            } else if cell.contains(['.', ','])
                && is_number(cell)
                && doubtful.is_none_or(|(_, _, seen): (_, _, &str)| !seen.contains(','))
            {
                doubtful = Some((row.line, column, cell));
            }
        }
    }
    let Some((line, column, cell)) = doubtful else {
        return Ok(Decimal::Point);
    };
    let place = format!("line {line}, {}", sheet.describe(column));
    if sheet.separator.0 == b';' {
        notes.push(format!(
            "{place}: took {} as a decimal fraction, not as thousands",
            quoted(cell)
        ));
    } else if cell.contains(',') {
        return Err(format!(
            "{place}: the comma in {} may mark decimals or thousands; save the file with decimal \
             points and without thousands separators",
            quoted(cell)
        ));
    }
    Ok(if cell.contains(',') { Decimal::Comma } else { Decimal::Point })
}

#[derive(Clone, Copy)]
enum Role {
    Feature(usize),
    Label,
    Unused,
}

struct Parser<'a> {
    sheet: &'a Sheet<'a>,
    roles: Vec<Role>,
    features: usize,
    decimal: Decimal,
}

impl<'a> Parser<'a> {
    fn new(
        sheet: &'a Sheet<'a>,
        features: &[usize],
        label: Option<usize>,
        decimal: Decimal,
    ) -> Self {
        let mut roles = vec![Role::Unused; sheet.width];
        label.into_iter().for_each(|column| roles[column] = Role::Label);
        for (place, &column) in features.iter().enumerate() {
            roles[column] = Role::Feature(place);
        }
        Self { sheet, roles, features: features.len(), decimal }
    }

    fn parse_all(&self) -> Parsed<(Vec<f32>, Vec<String>)> {
        let rows = &self.sheet.rows;
        // A row too short for its values is an error; stop there, before memory is set aside for more.
        let short = rows.iter().position(|row| row.text.len() < self.features);
        let rows = &rows[..short.map_or(rows.len(), |row| row + 1)];
        let mut values = limits::zeroed(rows.len(), self.features)?;
        let labels: Vec<Parsed<String>> =
            (rows.par_iter().zip(values.par_chunks_mut(self.features)))
                .map(|(row, values)| self.parse_row(row, values))
                .collect();
        Ok((values, labels.into_iter().collect::<Parsed<_>>()?))
    }

    /// Fills in the row's values and returns its label, which is empty if it has none.
    fn parse_row(&self, row: &Record, values: &mut [f32]) -> Parsed<String> {
        let mut cells = self.sheet.separator.cells(row.text);
        let mut label = String::new();
        for (column, role) in self.roles.iter().enumerate() {
            let cell = cells.next().unwrap_or_default();
            match *role {
                Role::Feature(place) => match self.decimal.parse(cell) {
                    // Adding zero turns -0 into 0, so that equal rows have equal bytes.
                    Some(value) if value.is_finite() => values[place] = value + 0.0,
                    _ => return Err(self.bad_cell(row, column, cell)),
                },
                Role::Label => label = self.label(cell),
                Role::Unused => {}
            }
        }
        if cells.any(|cell| !cell.is_empty()) {
            return Err(format!(
                "line {}: the row has {} cells, but the table has {}; look for a separator inside a value",
                row.line,
                self.sheet.separator.split(row.text).len(),
                counted(self.sheet.width, "column")
            ));
        }
        Ok(label)
    }

    fn label(&self, cell: &str) -> String {
        let plain = (cell.contains(',') || !cell.is_ascii()).then(|| {
            // A label such as 1,0 may be the only cell that shows the decimal comma.
            Decimal::proved_by(cell)
                .unwrap_or(self.decimal)
                .undress(cell)
                .filter(|plain| is_number(plain))
        });
        labels::canonical(&plain.flatten().unwrap_or_else(|| unescaped(cell)))
    }

    #[cold]
    fn bad_cell(&self, row: &Record, column: usize, cell: &str) -> String {
        let count = self.sheet.separator.cells(row.text).count();
        let problem = if count < self.sheet.width {
            format!(
                "the row has {}, but the table has {}",
                counted(count, "cell"),
                counted(self.sheet.width, "column")
            )
        } else if cell.is_empty() {
            "the value is missing".into()
        } else if is_missing(cell) || self.decimal.parse(cell).is_some() {
            format!("{} is a missing or non-finite value", quoted(cell))
        } else if is_number(cell) {
            format!("{} has another decimal mark than the numbers before it", quoted(cell))
        } else {
            format!("{} is not a number", quoted(cell))
        };
        format!(
            "line {}, {}: {problem}; correct it or remove the row",
            row.line,
            self.sheet.describe(column)
        )
    }
}
