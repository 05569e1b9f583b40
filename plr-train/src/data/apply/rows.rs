//! Joins parts into the rows of one table.

use crate::base::data_error::{DataError, InFile};
use crate::data::apply::part::{Content, Joined, Part, append};
use crate::data::formats::values::Values;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::limits;
use crate::data::set::origin::FullSize;
use crate::data::set::samples::{Samples, check_columns};

pub(crate) fn join(parts: Vec<Part>, wanted: usize, rules: &Rules) -> Fallible<Dataset> {
    let (mut all, mut joined) = (Vec::new(), Joined::default());
    for mut part in parts {
        let (columns, values) = match std::mem::take(&mut part.content) {
            Content::Rows(columns, values) => (columns, values),
            Content::Pictures(shape, values @ Values::Floats(_)) => (shape.values(), values),
            _ => {
                let problem = "it holds pictures, but the training data is rows of a table";
                return Err(DataError::file(&part.path, problem));
            }
        };
        check_columns(columns).in_file(&part.path)?;
        if columns != wanted {
            return Err(DataError::file(&part.path, rules.wrong_width(columns)));
        }
        limits::bytes_of([all.len() + values.len(), size_of::<f32>()]).in_file(&part.path)?;
        joined.add(part, values.len() / columns, FullSize::Held);
        append(&mut all, values.into_floats());
    }
    joined.into_dataset(Samples::Table { columns: wanted, values: all }, rules)
}

/// The number of the first column in the sparse parts, and the width that they need. They share
/// both, since any of them may happen to leave out the first or the last column.
pub(crate) fn sparse_extent(parts: &[Part], rules: &Rules) -> Option<(usize, usize)> {
    let sparse = parts.iter().filter_map(|part| match &part.content {
        Content::Sparse(rows) => Some(rows.iter().flatten().map(|&(column, _)| column as usize)),
        _ => None,
    });
    drop(sparse.clone().next()?);
    let (lowest, highest) =
        sparse.flatten().fold((1, 0), |(low, high), it| (it.min(low), it.max(high)));
    let first = rules.schema.first_index.map_or(lowest, usize::from);
    Some((first, (highest + 1).saturating_sub(first)))
}

/// Turns sparse parts into rows.
pub(crate) fn fill_in(parts: &mut [Part], rules: &Rules, log: &mut Log) -> Fallible<()> {
    let Some((first, needed)) = sparse_extent(parts, rules) else {
        return Ok(());
    };
    let width = rules.widths.iter().find(|&&width| width >= needed).or(rules.widths.first());
    let width = width.map_or(needed.max(1), |&width| width);
    for Part { path, content, .. } in parts {
        let Content::Sparse(rows) = content else { continue };
        // Columns that a sparse training file never set cannot matter to the model.
        if needed > width && rules.schema.first_index.is_none() {
            return Err(DataError::file(path, rules.wrong_width(needed)));
        }
        limits::check_density(rows.len(), width, rows.iter().map(Vec::len).sum()).in_file(path)?;
        let mut values = limits::zeroed(rows.len(), width).in_file(path)?;
        let mut dropped = 0;
        for (row, entries) in values.chunks_exact_mut(width).zip(rows) {
            for &mut (column, value) in entries {
                match (column as usize).checked_sub(first).and_then(|column| row.get_mut(column)) {
                    Some(place) => *place = value,
                    None => dropped += 1,
                }
            }
        }
        if dropped > 0 {
            log.note(
                path,
                format!("ignored {dropped} values in columns that the training file lacks"),
            );
        }
        *content = Content::Rows(width, Values::Floats(values));
    }
    Ok(())
}
