//! Refuses options that the data gives no meaning.

use crate::base::data_error::DataError;
use crate::data::assemble::context::Context;
use crate::data::formats::picture;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;

/// Checks what can be checked before any file is read.
pub(super) fn check_values(context: &Context) -> Result<(), DataError> {
    let options = context.options;
    if let Some((width, height)) = context.flat_size() {
        picture::check_size(width, height).map_err(DataError::Samples)?;
    }
    let is_sound = |(low, high): (f32, f32)| low < high && low.is_finite() && high.is_finite();
    let problem = if !options.range.is_none_or(is_sound) {
        "--range needs two finite numbers, the lower one first"
    } else if options.columns.as_ref().is_some_and(Vec::is_empty) {
        "--columns needs at least one column"
    } else if options.group_column.is_some() && options.group_pattern.is_some() {
        "--group-column and --group-pattern both give the groups; keep one"
    } else {
        return Ok(());
    };
    Err(DataError::Samples(problem.into()))
}

pub(super) fn check(data: &Dataset, context: &Context) -> Result<(), DataError> {
    let options = context.options;
    let has_pictures = matches!(data.samples, Samples::Pictures { .. });
    let for_tables = [
        ("--columns", options.columns.is_some()),
        ("--ignore-column", !options.ignored_columns.is_empty()),
        ("--group-column", options.group_column.is_some()),
        ("--skip-bad-rows", options.skip_bad_rows),
    ];
    let for_pictures = [("--range", options.range.is_some()), ("--crop", options.crop.is_some())];
    let given =
        |flags: &[(&'static str, bool)]| flags.iter().find(|flag| flag.1).map(|flag| flag.0);
    if let Some(flag) = given(&for_tables).filter(|_| !context.has_tables) {
        return Err(DataError::Samples(format!(
            "{flag} is about text tables and spreadsheets, and the data holds none; leave it out"
        )));
    } else if let Some(flag) = given(&for_pictures).filter(|_| !has_pictures) {
        let remedy =
            if context.expected.is_some() { "" } else { ", or pass --shape WxH if its rows are" };
        return Err(DataError::Samples(format!(
            "{flag} is about pictures, and the data is not pictures; leave it out{remedy}"
        )));
    }
    Ok(())
}
