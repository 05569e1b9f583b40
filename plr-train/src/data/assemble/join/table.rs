//! Joins parts into the rows of one table.

use crate::base::data_error::{DataError, InFile};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::joined::{Joined, append};
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::values::Values;
use crate::data::set::limits;
use crate::data::set::origin::Source;
use crate::data::set::samples::{Samples, check_columns};

pub(super) fn join(
    parts: Vec<Part>,
    joined: &mut Joined,
    context: &Context,
) -> Result<Samples, DataError> {
    if context.options.column_major && context.expected.is_none() {
        return Err(DataError::file(
            &parts[0].path,
            "--column-major is about pictures; give their size with --shape WxH",
        ));
    }
    let mut wanted = context.widths().first().copied();
    let mut all = Vec::new();
    for Part { path, content, labels, lines, groups, .. } in parts {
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
            return Err(DataError::file(&path, context.wrong_width(columns)));
        }
        limits::bytes_of([all.len() + values.len(), size_of::<f32>()]).in_file(&path)?;
        append(&mut all, values.into_floats());
        joined.groups.extend(groups.into_iter().flatten());
        joined.add(Source { path, lines, ..Source::default() }, count, labels);
    }
    Ok(Samples::Table { columns: wanted.unwrap_or(1), values: all })
}
