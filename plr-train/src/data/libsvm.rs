//! LIBSVM's text format: a label, then `column:value` for each value that is not zero.

use std::path::Path;

use rayon::prelude::*;

use super::dataset::check_columns;
use super::error::{InFile, Parsed, quoted};
use super::part::{Content, Part, Reading, Values};
use super::table::{self, Record};
use super::{DataError, Schema, labels, limits};

/// The words of a line, without its comment and its query id.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split('#').next().unwrap_or_default();
    text.split_whitespace().filter(|word| !word.starts_with("qid:"))
}

/// Whether most of the first lines have the form of LIBSVM. A table with a time of day has not.
pub(super) fn is_libsvm(records: &[Record]) -> bool {
    let is_pair = |word: &str| {
        word.split_once(':').is_some_and(|(column, value)| {
            column.parse::<u64>().is_ok() && value.parse::<f64>().is_ok()
        })
    };
    let votes = records.iter().take(50).map(|record| {
        let mut words = words(record.text).take(20).peekable();
        words.next_if(|word| !is_pair(word) && !word.contains(','));
        let (pairs, others): (Vec<_>, Vec<_>) = words.partition(|word| is_pair(word));
        (pairs.len() as isize - others.len() as isize).signum()
    });
    votes.sum::<isize>() > 0
}

type Row = (Option<String>, Vec<(u32, f32)>);

pub(super) fn read(path: &Path, mut records: Vec<Record>, reading: &mut Reading) -> Parsed<Part> {
    // scikit-learn says so in a comment; otherwise only a column 0 gives it away.
    let is_zero_based =
        records.iter().take(10).any(|record| record.text.contains("indices are zero-based"));
    records.retain(|record| words(record.text).next().is_some() && !record.text.starts_with("```"));
    let rows: Vec<Parsed<Row>> = records.par_iter().map(row).collect();
    let (labels, rows): (Vec<_>, Vec<_>) = rows.into_iter().collect::<Parsed<_>>()?;
    if let Some(bare) = labels.iter().position(Option::is_none)
        && labels.iter().any(Option::is_some)
    {
        return Err(table::missing_label(records[bare].line, 0));
    }
    reading.note(path, "read as LIBSVM, with the label first on each line");
    let mut part = Part::new(path, Content::Sparse(rows), labels.into_iter().collect());
    part.lines = records.iter().map(|record| record.line).collect();
    part.schema.first_index = is_zero_based.then_some(0);
    Ok(part)
}

fn row(record: &Record) -> Parsed<Row> {
    let line = record.line;
    let mut words = words(record.text).peekable();
    let label = words.next_if(|word| !word.contains(':'));
    if label.is_some_and(|label| label.contains(',')) {
        return Err(format!("line {line}: there are several labels; keep one a sample"));
    }
    let entry = |word: &str| {
        let (column, value) = word.split_once(':')?;
        let value = value.parse().ok().filter(|value: &f32| value.is_finite())?;
        Some((column.parse().ok()?, value + 0.0))
    };
    let mut entries = words
        .map(|word| {
            entry(word).ok_or_else(|| {
                format!(
                    "line {line}: {} is not a column number, a colon and a finite number such as \
                     3:0.5; correct it or remove the line",
                    quoted(word)
                )
            })
        })
        .collect::<Parsed<Vec<(u32, f32)>>>()?;
    entries.sort_by_key(|&(column, _)| column);
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("line {line}: column {} is given twice; keep one value", pair[0].0));
    }
    // The UCI gas sensor files put a concentration behind the class: "1;10.0".
    let label = label.map(|label| labels::canonical(label.split(';').next().unwrap_or(label)));
    Ok((label, entries))
}

/// Turns sparse parts into rows. All files share one width and one first column number, since any
/// of them may happen to leave out the first or the last column.
pub(super) fn fill_in(
    parts: &mut [Part],
    schema: &mut Schema,
    reading: &mut Reading,
) -> Result<(), DataError> {
    let sparse = parts.iter().filter_map(|part| match &part.content {
        Content::Sparse(rows) => Some(rows.iter().flatten().map(|&(column, _)| column as usize)),
        _ => None,
    });
    if sparse.clone().next().is_none() {
        return Ok(());
    }
    let (lowest, highest) =
        sparse.flatten().fold((1, 0), |(low, high), column| (column.min(low), column.max(high)));
    // Columns that a sparse training file never set cannot matter to the model.
    let may_drop = reading.expected.is_some() && schema.first_index.is_some();
    let first = usize::from(*schema.first_index.get_or_insert(lowest as u8));
    let needed = (highest + 1).saturating_sub(first);
    let widths = reading.widths();
    let fitting = widths.iter().find(|&&width| width >= needed);
    let width = fitting.or(widths.first()).copied().unwrap_or(needed);
    for part in parts {
        let Content::Sparse(rows) = &part.content else {
            continue;
        };
        if needed > width && !may_drop {
            return Err(DataError::file(&part.path, reading.wrong_width(needed)));
        } else if widths.is_empty() {
            check_columns(width).in_file(&part.path)?;
        }
        let (values, dropped) = dense(rows, first, width).in_file(&part.path)?;
        if dropped > 0 {
            reading.note(
                &part.path,
                format!("ignored {dropped} values in columns that the training file lacks"),
            );
        }
        part.content = Content::Rows(width, Values::Floats(values));
    }
    Ok(())
}

/// The values row by row, and how many entries lay outside the columns.
fn dense(rows: &[Vec<(u32, f32)>], first: usize, width: usize) -> Parsed<(Vec<f32>, usize)> {
    limits::check_density(rows.len(), width, rows.iter().map(Vec::len).sum())?;
    let mut values = limits::zeroed(rows.len(), width)?;
    let mut dropped = 0;
    for (row, entries) in values.chunks_exact_mut(width.max(1)).zip(rows) {
        for &(column, value) in entries {
            match (column as usize).checked_sub(first).and_then(|column| row.get_mut(column)) {
                Some(place) => *place = value,
                None => dropped += 1,
            }
        }
    }
    Ok((values, dropped))
}
