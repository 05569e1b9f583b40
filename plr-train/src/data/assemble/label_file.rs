//! Labels that are kept apart from their samples.

use std::path::{Path, PathBuf};

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::{counted, file_name, shown};
use crate::data::assemble::context::Context;
use crate::data::assemble::options::{LabelColumn, Labels};
use crate::data::assemble::table::one_hot::hot;
use crate::data::assemble::variables::label_array;
use crate::data::formats::array_file;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::table::names::{is_index_name, is_label_name, same_name, suggests_label};
use crate::data::formats::table::text_rows::{TextRow, missing_label, text_rows};
use crate::data::set::labels;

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
    let name = file_name(path);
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
    context: &mut Context,
) -> Result<Option<Vec<String>>, DataError> {
    let Some(file) = context.labels_file().map(Path::to_owned).or_else(|| beside(path)) else {
        return Ok(None);
    };
    let found = read_in_order(&file, counts, context).and_then(|labels| {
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
            context.note(path, format!("took the labels from {}", shown(&file)));
            context.label_files.push(file);
            Ok(Some(labels))
        }
        Err(error) if context.labels == Labels::Ignored => {
            context.notes.push(format!("left out the labels: {error}"));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Whether the file with the usual name has about one label for each of these rows. A list of the
/// class names, which often has that name too, has not.
pub(super) fn lies_beside(path: &Path, rows: usize, context: &Context) -> bool {
    let counts = [rows, rows.saturating_sub(1)];
    let labels = beside(path).and_then(|file| read_in_order(&file, &counts, context).ok());
    labels.is_some_and(|labels| counts.contains(&labels.len()))
}

fn read_in_order(
    file: &Path,
    counts: &[usize],
    context: &Context,
) -> Result<Vec<String>, DataError> {
    let opened = OpenFile::open(file)?;
    if !matches!(opened.format, Format::Text | Format::Workbook) {
        return label_array(array_file::variables(file, opened)?)
            .and_then(|array| array.labels(counts))
            .in_file(file);
    }
    let mut rows = text_rows(&opened.into_text(file)?.0);
    // Titles are what stands above a header that has just enough labels below it.
    let is_header = |&row: &usize| rows[row].cells.iter().any(|cell| is_label_name(cell));
    let header =
        counts.iter().filter_map(|count| rows.len().checked_sub(count + 1)).find(is_header);
    rows.drain(..header.unwrap_or(0));
    match &rows[..] {
        [row] => Ok(row.cells.iter().map(|cell| labels::canonical(cell)).collect()),
        [first, body @ ..] => {
            let cells = label_cells(&rows, None, context).in_file(file)?;
            let column = match &cells {
                LabelCells::Column(column) => *column,
                LabelCells::OneHot(classes) => classes[0].0,
            };
            let is_header = first.cells.get(column).is_some_and(|name| is_label_name(name))
                || !counts.contains(&rows.len())
                    && counts.contains(&body.len())
                    && first.cells.get(column).is_some_and(|name| {
                        name.parse::<f64>().is_err()
                            && body.iter().all(|row| row.cells.get(column) != Some(name))
                    });
            let rows = if is_header { body } else { &rows };
            let label =
                |row: &TextRow| cells.label_in(row).ok_or_else(|| missing_label(row.line, column));
            rows.iter().map(label).collect::<Parsed<_>>().in_file(file)
        }
        [] => Ok(Vec::new()),
    }
}

/// Where the rows of a list have their labels.
pub(super) enum LabelCells {
    Column(usize),
    /// Each class's column and name.
    OneHot(Vec<(usize, String)>),
}

impl LabelCells {
    /// Nothing, if the row has no label or several.
    pub fn label_in(&self, row: &TextRow) -> Option<String> {
        let cell = |column: usize| row.cells.get(column).map_or("", String::as_str);
        match self {
            Self::Column(column) => {
                Some(labels::canonical(cell(*column))).filter(|label| !label.is_empty())
            }
            Self::OneHot(classes) => {
                hot(classes.iter().map(|class| cell(class.0))).map(|class| classes[class].1.clone())
            }
        }
    }
}

/// The labels are not in the column of the file `names`.
pub(super) fn label_cells<'a>(
    rows: &'a [TextRow],
    names: Option<usize>,
    context: &Context,
) -> Parsed<LabelCells> {
    let header = &rows[0].cells;
    let mut columns: Vec<usize> =
        (0..header.len()).filter(|&column| Some(column) != names).collect();
    if columns.len() > 1 {
        columns.retain(|&column| !is_index_name(&header[column]));
    }
    let named =
        |test: &dyn Fn(&str) -> bool| columns.iter().copied().find(|&column| test(&header[column]));
    let found = match (&context.options.label_column, &columns[..]) {
        (Some(LabelColumn::Named(name)), _) => named(&|cell| same_name(cell, name)).or(name
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .filter(|&column| column < header.len())),
        (Some(LabelColumn::First), _) | (None, [_]) => columns.first().copied(),
        (Some(LabelColumn::Last), _) => columns.last().copied(),
        (None, _) => named(&is_label_name).or_else(|| named(&suggests_label)),
    };
    let one_hot = || {
        let cells = |row: &'a TextRow| {
            columns.iter().map(|&column| row.cells.get(column).map_or("", String::as_str))
        };
        let has_names = hot(cells(&rows[0])).is_none();
        let name = |(class, &column): (usize, &usize)| {
            (column, if has_names { labels::canonical(&header[column]) } else { class.to_string() })
        };
        let count = rows.iter().filter(|row| hot(cells(row)).is_some()).count();
        (columns.len() > 1 && 2 * count >= rows.len())
            .then(|| LabelCells::OneHot(columns.iter().enumerate().map(name).collect()))
    };
    let is_stated = context.options.label_column.is_some();
    (one_hot().filter(|_| !is_stated).or(found.map(LabelCells::Column))).ok_or_else(|| {
        format!(
            "cannot tell which of its {} holds the label; pass --label-column with its name \
             or number",
            counted(header.len(), "column")
        )
    })
}
