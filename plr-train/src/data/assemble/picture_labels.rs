//! Labels pictures from a table of file name and label.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{counted, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::label_file::{label_column, label_in};
use crate::data::formats::file::OpenFile;
use crate::data::formats::table::text_rows::{TextRow, text_rows};
use crate::data::set::labels;

/// The ways in which a table may name a picture: ever shorter ends of its path, with and without
/// the file's ending.
fn spellings(picture: &Path) -> Vec<String> {
    let [whole, bare] =
        [picture, &picture.with_extension("")].map(|path| slashed(&path.to_string_lossy()));
    let ends = |path: &str| {
        let starts = path.match_indices('/').map(|(at, _)| at + 1);
        [0].into_iter().chain(starts).map(|at| path[at..].to_owned()).collect::<Vec<_>>()
    };
    [ends(&whole), ends(&bare)].concat()
}

fn slashed(path: &str) -> String {
    labels::tidy(path).replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Each picture's label in a table of file name and label.
pub(super) fn by_name(
    file: &Path,
    pictures: &[PathBuf],
    context: &mut Context,
) -> Result<Vec<Option<String>>, DataError> {
    let rows = text_rows(OpenFile::open(file)?.into_bytes(file)?).in_file(file)?;
    let mut known: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, picture) in pictures.iter().enumerate() {
        for spelling in spellings(picture) {
            known.entry(spelling).or_default().push(index);
        }
    }
    // A table may also spell out more of the path than the command line does.
    let find = |row: &TextRow, column: usize| {
        let path = slashed(row.cells.get(column)?);
        let mut ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let is_whole = |end: &&str| {
            known.get(*end).is_some_and(|found| spellings(&pictures[found[0]])[0] == *end)
        };
        known.get(&path).or_else(|| known.get(ends.find(is_whole)?))
    };
    let matches = |column: usize| {
        let found = rows.iter().filter_map(|row| find(row, column));
        found.collect::<HashSet<_>>().len()
    };
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(64);
    let mut labels: Vec<Option<String>> = vec![None; pictures.len()];
    let Some(names) = (0..width).rev().max_by_key(|&column| matches(column)) else {
        return Ok(labels);
    };
    let Some(start) = rows.iter().position(|row| find(row, names).is_some()) else {
        return Ok(labels);
    };
    // Title rows are narrower than the header and the rows below it.
    let top =
        rows.iter().position(|row| row.cells.len() >= rows[start].cells.len()).unwrap_or(start);
    let column = label_column(&rows[top..], Some(names), context).in_file(file)?;
    let mut absent = 0;
    for row in &rows[start..] {
        let problem = match find(row, names).map(Vec::as_slice) {
            Some(&[picture]) => {
                let label = label_in(row, column).in_file(file)?;
                if *labels[picture].get_or_insert_with(|| label.clone()) == label {
                    continue;
                }
                "has another label further up; keep one"
            }
            Some(_) => "fits several pictures; give its folder and its ending too",
            None => {
                absent += 1;
                continue;
            }
        };
        let name = quoted(&row.cells[names]);
        return Err(DataError::file(file, format!("line {}: {name} {problem}", row.line)));
    }
    context.note(
        file,
        format!(
            "took column {} as the file name and column {} as the label",
            names + 1,
            column + 1
        ),
    );
    if absent > 0 && pictures.len() > 1 {
        context.note(file, format!("found no picture for {}", counted(absent, "row")));
    }
    Ok(labels)
}
