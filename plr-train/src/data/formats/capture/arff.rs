//! Weka's ARFF: a line for each column's name, then rows of CSV.

use crate::base::data_error::Parsed;
use crate::data::formats::table::text::Record;

/// The header and the rows with their line numbers, if the file is ARFF.
pub(super) fn table(records: &[Record]) -> Parsed<Option<Vec<(usize, String)>>> {
    let mut records = records.iter().filter(|record| !record.text.trim_start().starts_with('%'));
    if records.next().and_then(|record| after("@relation", record.text)).is_none() {
        return Ok(None);
    }
    let heading = records.by_ref().take_while(|record| after("@data", record.text).is_none());
    let names: Vec<String> =
        heading.filter_map(|record| after("@attribute", record.text)).map(name).collect();
    let mut lines = vec![(1, names.join(","))];
    for &Record { line, text } in records {
        if text.trim_start().starts_with('{') {
            return Err(format!("line {line}: this is sparse ARFF; save it as CSV or LIBSVM"));
        }
        lines.push((line, text.replace('\'', "\"")));
    }
    Ok(Some(lines))
}

fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.trim_start().split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest.trim())
}

fn name(attribute: &str) -> String {
    let name = match attribute.strip_prefix(['\'', '"']) {
        Some(rest) => rest.split(['\'', '"']).next(),
        None => attribute.split([' ', '\t', '{']).next(),
    };
    format!("\"{}\"", name.unwrap_or_default())
}
