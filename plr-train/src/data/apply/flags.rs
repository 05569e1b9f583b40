//! Refuses flags that the data gives no meaning.

use crate::base::data_error::DataError;
use crate::data::apply::part::{Content, Part};
use crate::data::log::Fallible;
use crate::data::rules::value::Rules;

pub(crate) fn check(parts: &[Part], are_pictures: bool, rules: &Rules) -> Fallible<()> {
    let options = rules.options;
    let has = |test: &dyn Fn(&Part) -> bool| parts.iter().any(test);
    let has_tables = has(&|it| !it.lines.is_empty() || matches!(it.content, Content::Signals(_)));
    let has_rows = are_pictures && has(&|it| matches!(it.content, Content::Rows(..)));
    // An array's own shape says that it holds pictures, and not windows.
    let is_shaped = |part: &Part| match part.content {
        Content::Pictures(it, _) => are_pictures && options.shape == Some((it.width, it.height)),
        _ => false,
    };
    let tables = "text tables and spreadsheets, and the data holds none; leave it out";
    let pictures =
        "pictures, and the data is not pictures; leave it out, or pass --shape WxH if its rows are";
    let rows = "flat rows of pictures; give their size with --shape WxH, or leave it out if the \
        data holds none. --resize changes the size of pictures";
    let flags = [
        ("--columns", options.columns.is_some() && !has_tables, tables),
        ("--ignore-column", !options.ignored_columns.is_empty() && !has_tables, tables),
        ("--group-column", options.group_column.is_some() && !has_tables, tables),
        ("--skip-bad-rows", options.skip_bad_rows && !has_tables, tables),
        ("--range", options.range.is_some() && !are_pictures, pictures),
        ("--crop", options.crop.is_some() && !are_pictures, pictures),
        ("--shape", options.shape.is_some() && !has_rows && !has(&is_shaped), rows),
        ("--column-major", options.column_major && !has_rows, rows),
    ];
    match flags.into_iter().find(|flag| flag.1 && rules.owns_flags) {
        Some((flag, _, about)) => Err(DataError::Samples(format!("{flag} is about {about}"))),
        None => Ok(()),
    }
}
