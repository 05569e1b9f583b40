//! LIBSVM's text format: a label, then `column:value` for each value that is not zero.

use rayon::prelude::*;

use crate::base::data_error::Parsed;
use crate::base::text::quoted;
use crate::data::formats::table::text::Record;
use crate::data::formats::table::text_rows::missing_label;
use crate::data::set::labels;

/// The words of a line, without its comment and its query id.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split('#').next().unwrap_or_default();
    text.split_whitespace().filter(|word| !word.starts_with("qid:"))
}

/// Whether most of the first lines have the form of LIBSVM. A table with a time of day has not.
pub(crate) fn is_libsvm(records: &[Record]) -> bool {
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

/// The column numbers and the values of one row, in the order of the columns.
pub(crate) type Entries = Vec<(u32, f32)>;

/// A line's label, if it has one, and its values.
type Row = (Option<String>, Entries);

/// What a LIBSVM file holds.
pub(crate) struct SparseRows {
    pub rows: Vec<Entries>,
    pub labels: Option<Vec<String>>,
    /// The line on which each row stands.
    pub lines: Vec<usize>,
    /// Whether the file says that its columns count from 0.
    pub is_zero_based: bool,
}

pub(crate) fn read(mut records: Vec<Record>) -> Parsed<SparseRows> {
    // scikit-learn says so in a comment; otherwise only a column 0 gives it away.
    let is_zero_based =
        records.iter().take(10).any(|record| record.text.contains("indices are zero-based"));
    records.retain(|record| words(record.text).next().is_some() && !record.text.starts_with("```"));
    let rows: Vec<Parsed<Row>> = records.par_iter().map(row).collect();
    let (labels, rows): (Vec<_>, Vec<_>) = rows.into_iter().collect::<Parsed<_>>()?;
    if let Some(bare) = labels.iter().position(Option::is_none)
        && labels.iter().any(Option::is_some)
    {
        return Err(missing_label(records[bare].line, 0));
    }
    let lines = records.iter().map(|record| record.line).collect();
    Ok(SparseRows { rows, labels: labels.into_iter().collect(), lines, is_zero_based })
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
        .collect::<Parsed<Entries>>()?;
    entries.sort_by_key(|&(column, _)| column);
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("line {line}: column {} is given twice; keep one value", pair[0].0));
    }
    // The UCI gas sensor files put a concentration behind the class: "1;10.0".
    let label = label.map(|label| labels::canonical(label.split(';').next().unwrap_or(label)));
    Ok((label, entries))
}
