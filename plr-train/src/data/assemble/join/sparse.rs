//! Turns sparse rows into dense ones, once all files are read.

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::data::assemble::context::Context;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::libsvm::Entries;
use crate::data::formats::values::Values;
use crate::data::set::limits;
use crate::data::set::samples::check_columns;
use crate::data::set::schema::Schema;

/// Turns sparse parts into rows. All files share one width and one first column number, since any
/// of them may happen to leave out the first or the last column.
pub(super) fn fill_in(
    parts: &mut [Part],
    schema: &mut Schema,
    context: &mut Context,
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
    let may_drop = context.expected.is_some() && schema.first_index.is_some();
    let first = usize::from(*schema.first_index.get_or_insert(lowest as u8));
    let needed = (highest + 1).saturating_sub(first);
    let widths = context.widths();
    let fitting = widths.iter().find(|&&width| width >= needed);
    let width = fitting.or(widths.first()).copied().unwrap_or(needed);
    for part in parts {
        let Content::Sparse(rows) = &part.content else {
            continue;
        };
        if needed > width && !may_drop {
            return Err(DataError::file(&part.path, context.wrong_width(needed)));
        } else if widths.is_empty() {
            check_columns(width).in_file(&part.path)?;
        }
        let (values, dropped) = dense(rows, first, width).in_file(&part.path)?;
        if dropped > 0 {
            context.note(
                &part.path,
                format!("ignored {dropped} values in columns that the training file lacks"),
            );
        }
        part.content = Content::Rows(width, Values::Floats(values));
    }
    Ok(())
}

/// The values row by row, and how many entries lay outside the columns.
fn dense(rows: &[Entries], first: usize, width: usize) -> Parsed<(Vec<f32>, usize)> {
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
