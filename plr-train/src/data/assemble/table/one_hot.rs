//! Labels that are a column for each class, with a 1 in one of them.

use std::ops::Range;

use crate::data::formats::table::number::any_number;
use crate::data::formats::table::sheet::Sheet;

/// The place of the only 1 among cells that are otherwise 0.
pub(crate) fn hot<'a>(cells: impl Iterator<Item = &'a str>) -> Option<usize> {
    let mut set = cells.map(any_number).enumerate().filter(|&(_, value)| value != Some(0.0));
    let (place, value) = set.next()?;
    (value == Some(1.0) && set.next().is_none()).then_some(place)
}

/// Whether nearly all rows have their 1 in these columns, and none has more.
pub(super) fn fits(sheet: &Sheet, columns: &Range<usize>) -> bool {
    let rows = sheet.sample.iter().filter_map(|cells| cells.get(columns.clone()));
    let set = rows.filter(|cells| cells.iter().any(|cell| any_number(cell) != Some(0.0)));
    columns.len() > 1
        && set.clone().all(|cells| hot(cells.iter().copied()).is_some())
        && 10 * set.count() >= 9 * sheet.sample.len()
}

/// The longest such run of columns at the end of the `free` ones, or else at their start.
pub(super) fn find(sheet: &Sheet, free: &[usize]) -> Option<Range<usize>> {
    let is_used = |column: &&usize| {
        let mut values = sheet.column(**column).map(any_number);
        values.clone().all(|value| matches!(value, Some(0.0 | 1.0)))
            && (sheet.header.is_some() || values.any(|value| value == Some(1.0)))
    };
    let last = free.last()? + 1;
    let suffixes = free[1..].iter().rev().take_while(is_used).map(|&start| start..last);
    let prefixes = free[..free.len() - 1].iter().take_while(is_used).map(|&end| free[0]..end + 1);
    let is_varied = |columns: &Range<usize>| {
        let is_set =
            |&column: &usize| sheet.column(column).any(|cell| any_number(cell) == Some(1.0));
        columns.clone().filter(is_set).count() > 1
    };
    let fitting = |runs: Vec<Range<usize>>| {
        runs.into_iter().rev().find(|columns| fits(sheet, columns) && is_varied(columns))
    };
    let found = fitting(suffixes.collect()).or_else(|| fitting(prefixes.collect()));
    found.filter(|_| sheet.sample.len() >= 6)
}
