//! Joins the parts that the readers made into one data set.

use super::dataset::check_columns;
use super::error::InFile;
use super::options::Form;
use super::origin::{Origin, Source};
use super::part::{Content, Part, Reading, Values};
use super::{DataError, Dataset, Labels, Samples, Schema, gallery, labels, libsvm, limits, scale};

/// The labels and origins of the samples joined so far.
#[derive(Default)]
pub(super) struct Register {
    pub labels: Vec<String>,
    pub origins: Vec<Origin>,
}

pub(super) fn join(mut parts: Vec<Part>, reading: &mut Reading) -> Result<Dataset, DataError> {
    let mut schema = reading.expected.map_or(&parts[0].schema, |expected| &expected.schema).clone();
    libsvm::fill_in(&mut parts, &mut schema, reading)?;
    let is_table = match reading.expected.map(|expected| expected.form) {
        Some(form) => matches!(form, Form::Table { .. }),
        None => reading.flat_size().is_none() && holds_measurements(&parts[0].content),
    };
    let mut register = Register::default();
    let samples = if is_table {
        table(parts, &mut register, reading)?
    } else {
        gallery::join(parts, &mut schema, &mut register, reading)?
    };
    finish(samples, register, schema, reading.labels)
}

/// Windows of sensor readings have two axes too, but do not look like brightness.
fn holds_measurements(content: &Content) -> bool {
    match content {
        Content::Rows(..) => true,
        Content::Pictures(shape, values @ Values::Floats(_)) if shape.channels == 1 => {
            shape.width == 1 || shape.height == 1 || scale::extremes([values]).0 < -1.02
        }
        _ => false,
    }
}

fn finish(
    samples: Samples,
    register: Register,
    schema: Schema,
    need: Labels,
) -> Result<Dataset, DataError> {
    let Register { mut labels, origins } = register;
    if need == Labels::Ignored && (labels.len() != origins.len() || labels::index(&labels).is_err())
    {
        labels.clear();
    }
    Dataset::new(samples, &labels, origins, schema)
}

fn table(
    parts: Vec<Part>,
    register: &mut Register,
    reading: &Reading,
) -> Result<Samples, DataError> {
    if reading.options.column_major && reading.expected.is_none() {
        return Err(DataError::file(
            &parts[0].path,
            "--column-major is about pictures; give their size with --shape WxH",
        ));
    }
    let mut wanted = reading.widths().first().copied();
    let mut all = Vec::new();
    for Part { path, content, labels, lines, .. } in parts {
        let count = content.len();
        let (columns, values) = match content {
            Content::Rows(columns, values) => (columns, values),
            Content::Pictures(shape, values @ Values::Floats(_)) => (shape.values(), values),
            _ => {
                return Err(DataError::file(
                    &path,
                    "it holds pictures, but the training data is rows of a table",
                ));
            }
        };
        check_columns(columns).in_file(&path)?;
        if *wanted.get_or_insert(columns) != columns {
            return Err(DataError::file(&path, reading.wrong_width(columns)));
        }
        limits::bytes_of([all.len() + values.len(), size_of::<f32>()]).in_file(&path)?;
        append(&mut all, Values::into_floats(values));
        register.labels.extend(labels.into_iter().flatten());
        register.origins.extend(Source { path, lines, ..Source::default() }.origins(count));
    }
    Ok(Samples::Table { columns: wanted.unwrap_or(1), values: all })
}

/// Appends without a copy if `more` is all there is.
pub(super) fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.is_empty() {
        *all = more;
    } else {
        all.append(&mut more);
    }
}
