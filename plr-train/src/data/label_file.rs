//! Labels that are kept apart from their samples.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::error::{InFile, Parsed, counted, quoted, shown};
use super::input::{Format, Input};
use super::part::Reading;
use super::table::{self, TextRow};
use super::{DataError, LabelColumn, Labels, bundle, folder, labels, read};

/// How the name of a file of samples turns into that of its labels.
const USUAL_NAMES: [(&str, &str); 9] = [
    ("images-idx3", "labels-idx1"),
    ("images.idx3", "labels.idx1"),
    ("images", "labels"),
    ("image", "label"),
    ("features", "labels"),
    ("data", "labels"),
    ("X", "y"),
    ("X", "Y"),
    ("x", "y"),
];

/// The file beside `path` that has the usual name for its labels.
pub(super) fn beside(path: &Path) -> Option<PathBuf> {
    let name = folder::name(path);
    let is_word = |at: usize, word: &str| {
        !name[..at].ends_with(char::is_alphabetic)
            && !name[at + word.len()..].starts_with(char::is_alphabetic)
    };
    let renamed = USUAL_NAMES.iter().filter_map(|&(samples, labels)| {
        let (at, _) = name.match_indices(samples).find(|&(at, word)| is_word(at, word))?;
        Some(format!("{}{labels}{}", &name[..at], &name[at + samples.len()..]))
    });
    renamed
        .flat_map(|name| {
            let other = name.strip_suffix(".gz").map_or(format!("{name}.gz"), String::from);
            [name, other]
        })
        .map(|name| path.with_file_name(name))
        .find(|path| path.is_file())
}

/// The labels for the samples in `path`, in their order: those of `--labels`, or else of the file
/// with the usual name. `counts` are the numbers of samples that `path` may turn out to hold.
pub(super) fn in_order(
    path: &Path,
    counts: &[usize],
    reading: &mut Reading,
) -> Result<Option<Vec<String>>, DataError> {
    let Some(file) = reading.labels_file().map(Path::to_owned).or_else(|| beside(path)) else {
        return Ok(None);
    };
    let found = read_in_order(&file, counts, reading).and_then(|labels| {
        if counts.contains(&labels.len()) {
            return Ok(labels);
        }
        Err(DataError::file(
            &file,
            format!(
                "it holds {}, but {} holds {}; pass the file with one label a sample as --labels",
                counted(labels.len(), "label"),
                shown(path),
                counted(counts[0], "sample")
            ),
        ))
    });
    match found {
        Ok(labels) => {
            reading.note(path, format!("took the labels from {}", shown(&file)));
            reading.label_files.push(file);
            Ok(Some(labels))
        }
        Err(error) if reading.labels == Labels::Ignored => {
            reading.notes.push(format!("left out the labels: {error}"));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Whether the file with the usual name has about one label for each of these rows. A list of the
/// class names, which often has that name too, has not.
pub(super) fn lies_beside(path: &Path, rows: usize, reading: &Reading) -> bool {
    let counts = [rows, rows.saturating_sub(1)];
    let labels = beside(path).and_then(|file| read_in_order(&file, &counts, reading).ok());
    labels.is_some_and(|labels| counts.contains(&labels.len()))
}

fn read_in_order(
    file: &Path,
    counts: &[usize],
    reading: &Reading,
) -> Result<Vec<String>, DataError> {
    let input = Input::open(file)?;
    if input.format != Format::Text {
        return bundle::label_array(read::arrays(file, input)?)
            .and_then(|array| array.labels(counts))
            .in_file(file);
    }
    let rows = table::text_rows(input.into_bytes(file)?).in_file(file)?;
    match &rows[..] {
        [row] => Ok(row.cells.iter().map(|cell| labels::canonical(cell)).collect()),
        [first, body @ ..] => {
            let column = label_column(&rows, None, reading).in_file(file)?;
            let is_header = first.cells.get(column).is_some_and(|name| table::is_label_name(name))
                || !counts.contains(&rows.len())
                    && counts.contains(&body.len())
                    && first.cells.get(column).is_some_and(|name| {
                        name.parse::<f64>().is_err()
                            && body.iter().all(|row| row.cells.get(column) != Some(name))
                    });
            let rows = if is_header { body } else { &rows };
            rows.iter().map(|row| label(row, column)).collect::<Parsed<_>>().in_file(file)
        }
        [] => Ok(Vec::new()),
    }
}

fn label(row: &TextRow, column: usize) -> Parsed<String> {
    let label = row.cells.get(column).map(|cell| labels::canonical(cell));
    label.filter(|label| !label.is_empty()).ok_or_else(|| table::missing_label(row.line, column))
}

/// The column that holds the labels, which is not that of the file names.
fn label_column(rows: &[TextRow], names: Option<usize>, reading: &Reading) -> Parsed<usize> {
    let header = &rows[0].cells;
    let mut columns: Vec<usize> =
        (0..header.len()).filter(|&column| Some(column) != names).collect();
    if columns.len() > 1 {
        columns.retain(|&column| !table::is_index_name(&header[column]));
    }
    let named =
        |test: &dyn Fn(&str) -> bool| columns.iter().copied().find(|&column| test(&header[column]));
    let found = match (&reading.options.label_column, &columns[..]) {
        (Some(LabelColumn::Named(name)), _) => named(&|cell| table::same_name(cell, name)),
        (Some(LabelColumn::First), _) | (None, [_]) => columns.first().copied(),
        (Some(LabelColumn::Last), _) => columns.last().copied(),
        (None, _) => named(&table::is_label_name),
    };
    found.ok_or_else(|| {
        format!(
            "cannot tell which of its {} holds the label; pass --label-column first, last or a \
             name from the header",
            counted(header.len(), "column")
        )
    })
}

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
    reading: &mut Reading,
) -> Result<Vec<Option<String>>, DataError> {
    let rows = table::text_rows(Input::open(file)?.into_bytes(file)?).in_file(file)?;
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
        found.collect::<std::collections::HashSet<_>>().len()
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
    let column = label_column(&rows[top..], Some(names), reading).in_file(file)?;
    let mut absent = 0;
    for row in &rows[start..] {
        let problem = match find(row, names).map(Vec::as_slice) {
            Some(&[picture]) => {
                let label = label(row, column).in_file(file)?;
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
    reading.note(
        file,
        format!(
            "took column {} as the file name and column {} as the label",
            names + 1,
            column + 1
        ),
    );
    if absent > 0 && pictures.len() > 1 {
        reading.note(file, format!("found no picture for {}", counted(absent, "row")));
    }
    Ok(labels)
}
