//! Refuses flags that the data gives no meaning. Files that only share the flags of the training
//! files need not suit them all.

use crate::base::data_error::DataError;
use crate::base::text::{file_name, quoted};
use crate::data::apply::part::{Content, Part};
use crate::data::files::entry::Entry;
use crate::data::log::Fallible;
use crate::data::rules::value::Rules;

/// The flags of labels, once the entries have theirs.
pub(super) fn check_labels(entries: &[Entry], rules: &Rules) -> Fallible<()> {
    let (options, first) = (rules.options, &entries[0]);
    let has_columns =
        options.labels.is_some() || entries.iter().any(|it| !it.is_picture && !it.is_sound);
    let is_unmatched = options.label_pattern.is_some()
        && !rules.is_for_answers()
        && !entries.iter().any(|entry| !entry.is_test && entry.is_labelled());
    let problem = if options.label_column.is_some() && !has_columns && rules.owns_flags {
        "--label-column is about tables, and the data holds none; leave it out".into()
    } else if is_unmatched && (rules.owns_flags || first.is_picture) {
        let example = quoted(&file_name(&first.path));
        format!("--label-pattern matches none of the file names, such as {example}")
    } else {
        return Ok(());
    };
    Err(DataError::file(&first.root, problem))
}

pub(super) fn check(parts: &[Part], are_pictures: bool, rules: &Rules) -> Fallible<()> {
    let options = rules.options;
    let has = |test: &dyn Fn(&Part) -> bool| parts.iter().any(test);
    let has_exports = has(&|it| matches!(it.content, Content::Signals(_)));
    let has_tables = has_exports || has(&|it| !it.lines.is_empty());
    let has_rows = are_pictures && has(&|it| matches!(it.content, Content::Rows(..)));
    // An array's own shape says that it holds pictures, and not windows.
    let is_shaped = |part: &Part| match part.content {
        Content::Pictures(it, _) => are_pictures && options.shape == Some((it.width, it.height)),
        _ => false,
    };
    let tables = "text tables and spreadsheets, and the data holds none; leave it out";
    let groups = "tables; --group-pattern finds groups in file names";
    let pictures =
        "pictures, and the data is not pictures; leave it out, or pass --shape WxH if its rows are";
    let rows = "flat rows of pictures; give their size with --shape WxH, or leave it out if the \
        data holds none. --resize changes the size of pictures";
    let flags = [
        ("--columns", options.columns.is_some() && !has_tables, tables),
        ("--ignore-column", !options.ignored_columns.is_empty() && !has_tables, tables),
        ("--group-column", options.group_column.is_some() && (has_exports || !has_tables), groups),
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
