//! Makes a part of a text table, by giving each column its role.

mod guess;
mod roles;
mod trained;

pub(super) use trained::find_trained;

use std::path::Path;

use crate::base::data_error::Parsed;
use crate::base::text::{counted, listed};
use crate::data::assemble::context::Context;
use crate::data::assemble::options::{LabelColumn, Labels};
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::table::roles::Roles;
use crate::data::formats::table::rows;
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text::Record;
use crate::data::formats::table::text_rows::missing_label;
use crate::data::formats::values::Values;
use crate::data::set::schema::Columns;

pub(super) fn read(
    path: &Path,
    records: Vec<Record>,
    has_labels_apart: bool,
    context: &mut Context,
) -> Parsed<Part> {
    let stated = match &context.options.label_column {
        Some(LabelColumn::Named(name)) => Some(name),
        _ => None,
    };
    let trained = context.schema().and_then(|schema| schema.label_name.as_ref());
    let known: Vec<&str> = stated.into_iter().chain(trained).map(String::as_str).collect();
    let sheet = Sheet::of(records, &known)?;
    let Roles { inputs, label, mut notes } = roles::choose(&sheet, has_labels_apart, context)
        .map_err(|problem| {
            // A stray cell misleads every guess, so it is the likelier cause.
            sheet.rows.iter().find_map(|row| sheet.overflow(row)).unwrap_or(problem)
        })?;

    let (values, labels) = rows::parse(&sheet, &inputs, label, &mut notes)?;
    if let Some(label) = label
        && let Some(row) = labels.iter().position(|label| is_open(label))
        && context.labels == Labels::Required
    {
        return Err(missing_label(sheet.rows[row].line, label));
    }
    if !sheet.skipped.is_empty() {
        let count = counted(sheet.skipped.len(), "line");
        let lines = listed(sheet.skipped.iter().map(usize::to_string));
        context.note(path, format!("skipped {count} of titles, units or comments: {lines}"));
    }
    notes.iter().for_each(|note| context.note(path, note));
    let is_labelled = label.is_some() && !labels.iter().any(|label| is_open(label));
    let content = Content::Rows(inputs.len(), Values::Floats(values));
    let mut part = Part::new(path, content, is_labelled.then_some(labels));
    part.lines = sheet.rows.iter().map(|row| row.line).collect();
    part.schema.label_position =
        label.map(|label| inputs.iter().filter(|&&column| column < label).count());
    if let Some(header) = &sheet.header {
        part.schema.columns =
            Columns::Names(inputs.iter().map(|&column| header[column].clone()).collect());
        part.schema.label_name =
            label.map(|label| header[label].clone()).filter(|name| !name.is_empty());
    }
    Ok(part)
}

/// Whether a label cell leaves the class open.
fn is_open(label: &str) -> bool {
    label.is_empty() || label == "?"
}
