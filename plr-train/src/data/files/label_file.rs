//! Labels that are kept apart from their samples, one for each in their order.

use std::path::{Path, PathBuf};

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::{counted, file_name, shown};
use crate::data::files::variables::label_array;
use crate::data::formats::array_file;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::table::names::{is_index_name, is_label_name, same_name, suggests_label};
use crate::data::formats::table::text_rows::{TextRow, missing_label, text_rows};
use crate::data::log::{Fallible, Log};
use crate::data::rules::label_column::hot;
use crate::data::rules::options::LabelColumn;
use crate::data::rules::value::Rules;
use crate::data::set::labels;

/// How the name of a file of samples turns into that of its labels.
const USUAL_NAMES: &str = "images-idx3:labels-idx1 images.idx3:labels.idx1 images:labels \
    image:label features:labels data:labels X:y X:Y x:y";

/// The file beside `path` that has the usual name for its labels.
pub(crate) fn beside(path: &Path) -> Option<PathBuf> {
    let name = file_name(path);
    let renamed = USUAL_NAMES.split(' ').filter_map(|pair| {
        let (samples, labels) = pair.split_once(':')?;
        let mut sides =
            name.match_indices(samples).map(|(at, _)| (&name[..at], &name[at + samples.len()..]));
        let (before, after) = sides.find(|(before, after)| {
            !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic)
        })?;
        let name = format!("{before}{labels}{after}");
        let other = name.strip_suffix(".gz").map_or(format!("{name}.gz"), String::from);
        Some([name, other])
    });
    renamed.flatten().map(|name| path.with_file_name(name)).find(|path| path.is_file())
}

/// The text of a file, if it has any. A pipe can be read only once, so it is not tried.
pub(crate) fn text_of(file: &Path) -> Option<String> {
    table_of(file, false)
}

pub(crate) fn table_of(file: &Path, joins_sheets: bool) -> Option<String> {
    let opened = file.is_file().then(|| OpenFile::open(file).ok())??;
    let is_text = matches!(opened.format, Format::Text | Format::Workbook);
    Some(is_text.then(|| opened.into_table(file, &|_| joins_sheets).ok())??.0)
}

/// The labels for the samples in `path`: those of `--labels`, or else of the file with the usual
/// name. `counts` are the numbers of samples that `path` may turn out to hold.
pub(crate) fn in_order(
    path: &Path,
    counts: &[usize],
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Option<Vec<String>>> {
    let Some(file) = rules.labels_file.map(Path::to_owned).or_else(|| beside(path)) else {
        return Ok(None);
    };
    let error = match read(&file, counts, rules) {
        Ok(labels) if counts.contains(&labels.len()) => {
            log.note(path, format!("took the labels from {}", shown(&file)));
            log.label_files.push(file);
            return Ok(Some(labels));
        }
        Ok(labels) => {
            let (found, wanted) = (counted(labels.len(), "label"), counted(counts[0], "sample"));
            let problem = format!(
                "it holds {found}, but {} holds {wanted}; give one label a sample, or a table with \
                 the columns file and label, and with start and end for parts of recordings",
                shown(path)
            );
            DataError::file(&file, problem)
        }
        Err(error) => error,
    };
    if rules.needs_labels() || rules.labels_file.is_some() && !rules.is_for_answers() {
        return Err(error);
    }
    log.notes.push(format!("left out the labels: {error}"));
    Ok(None)
}

/// Whether the file with the usual name has about one label for each of these rows. A list of the
/// class names, which often has that name too, has not.
pub(crate) fn lies_beside(path: &Path, rows: usize, rules: &Rules) -> bool {
    let counts = [rows, rows.saturating_sub(1)];
    let labels = beside(path).and_then(|file| read(&file, &counts, rules).ok());
    labels.is_some_and(|labels| counts.contains(&labels.len()))
}

fn read(file: &Path, counts: &[usize], rules: &Rules) -> Fallible<Vec<String>> {
    let opened = OpenFile::open(file)?;
    if !matches!(opened.format, Format::Text | Format::Workbook) {
        let array = label_array(array_file::variables(file, opened)?);
        return array.and_then(|array| array.labels(counts)).in_file(file);
    }
    let mut rows = text_rows(&opened.into_text(file)?.0);
    // Titles are what stands above a header that has just enough labels below it.
    let is_header = |&row: &usize| rows[row].cells.iter().any(|cell| is_label_name(cell));
    let header =
        counts.iter().filter_map(|count| rows.len().checked_sub(count + 1)).find(is_header);
    rows.drain(..header.unwrap_or(0));
    let [first, body @ ..] = &rows[..] else {
        return Ok(Vec::new());
    };
    if body.is_empty() {
        return Ok(first.cells.iter().map(|cell| labels::canonical(cell)).collect());
    }
    let cells = LabelCells::find(&rows, &[], rules).in_file(file)?;
    let column = cells.columns[0];
    let is_header = first.cells.get(column).is_some_and(|name| {
        let is_lone_word = name.parse::<f64>().is_err()
            && body.iter().all(|row| row.cells.get(column) != Some(name));
        is_label_name(name)
            || is_lone_word && !counts.contains(&rows.len()) && counts.contains(&body.len())
    });
    let label = |row: &TextRow| cells.label_in(row).ok_or_else(|| missing_label(row.line, column));
    rows[usize::from(is_header)..].iter().map(label).collect::<Parsed<_>>().in_file(file)
}

/// Where the rows of a list have their labels: in one column, or in one for each of the classes.
pub(super) struct LabelCells {
    pub columns: Vec<usize>,
    classes: Vec<String>,
}

impl LabelCells {
    /// The labels are in none of the `taken` columns.
    pub fn find(rows: &[TextRow], taken: &[usize], rules: &Rules) -> Parsed<Self> {
        let header = &rows[0].cells;
        let mut columns = Vec::from_iter((0..header.len()).filter(|it| !taken.contains(it)));
        if columns.len() > 1 {
            columns.retain(|&column| !is_index_name(&header[column]));
        }
        let named =
            |test: &dyn Fn(&str) -> bool| columns.iter().copied().find(|&it| test(&header[it]));
        let stated = &rules.options.label_column;
        let found = match (stated, &columns[..]) {
            (Some(LabelColumn::Named(name)), _) => {
                let number = (1..=header.len()).position(|number| name.parse() == Ok(number));
                named(&|cell| same_name(cell, name)).or(number)
            }
            (Some(LabelColumn::First), _) | (None, [_]) => columns.first().copied(),
            (Some(LabelColumn::Last), _) => columns.last().copied(),
            // Label Studio names its column `choice`.
            (None, _) => {
                // Sound editors give each stretch a name, and all of them one type.
                let has_markers = taken.len() > 1 && named(&|it| same_name(it, "type")).is_some();
                named(&|it| is_label_name(it) || it == "choice")
                    .or(named(&|it| suggests_label(it) && !same_name(it, "type")))
                    .or(named(&|it| has_markers && same_name(it, "name")))
                    .or(named(&suggests_label))
            }
        };
        let mut one_hot = Self { columns, classes: Vec::new() };
        let count = rows.iter().filter(|row| one_hot.class_in(row).is_some()).count();
        if stated.is_none() && one_hot.columns.len() > 1 && 2 * count >= rows.len() {
            let has_names = one_hot.class_in(&rows[0]).is_none();
            let name = |(class, &column): (usize, &usize)| {
                if has_names { labels::canonical(&header[column]) } else { class.to_string() }
            };
            one_hot.classes = one_hot.columns.iter().enumerate().map(name).collect();
            return Ok(one_hot);
        }
        found.map(|column| Self { columns: vec![column], classes: Vec::new() }).ok_or_else(|| {
            "cannot tell which column holds the label; pass it as --label-column".into()
        })
    }

    fn class_in(&self, row: &TextRow) -> Option<usize> {
        hot(self.columns.iter().map(|&column| row.cells.get(column).map_or("", String::as_str)))
    }

    /// Nothing, if the row has no label or several.
    pub fn label_in(&self, row: &TextRow) -> Option<String> {
        match self.columns[..] {
            [column] => Some(labels::canonical(row.cells.get(column)?)).filter(|it| !it.is_empty()),
            _ => Some(self.classes[self.class_in(row)?].clone()),
        }
    }
}
