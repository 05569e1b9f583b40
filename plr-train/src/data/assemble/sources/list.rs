//! Labels files from a list of their names: a table, or Edge Impulse's `info.labels`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{counted, file_name, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::label_file::{LabelCells, label_cells};
use crate::data::assemble::sources::entry::Entry;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::info_labels;
use crate::data::formats::table::names::has_word;
use crate::data::formats::table::text_rows::{TextRow, text_rows};
use crate::data::set::labels;

const INFO_LABELS: &str = "info.labels";
/// The lists that Edge Impulse and Roboflow put in their exports.
const USUAL_NAMES: [&str; 2] = [INFO_LABELS, "_classes.csv"];

pub(super) fn is_usual(path: &Path) -> bool {
    USUAL_NAMES.contains(&&*file_name(path))
}

/// Takes the tables that list most of the `files` out of them and out of the `others`.
pub(super) fn take_lists(
    files: &mut Vec<PathBuf>,
    others: &mut Vec<PathBuf>,
    context: &mut Context,
) {
    let is_named_so = |path: &&PathBuf| {
        let name = file_name(path).to_lowercase();
        has_word(&name, "label labels classes metadata meta annotations")
            && has_word(&name, "csv tsv txt xlsx")
    };
    let candidates = files.iter().chain(others.iter()).filter(is_named_so).take(8);
    let lists: Vec<PathBuf> = candidates.filter(|list| lists(list, files)).cloned().collect();
    files.retain(|file| !lists.contains(file));
    others.retain(|file| !lists.contains(file));
    context.lists.extend(lists);
}

/// Whether a table names a good part of these files, and is not just labels that look like names.
pub(super) fn lists(file: &Path, files: &[PathBuf]) -> bool {
    let opened = file.is_file().then(|| OpenFile::open(file).ok()).flatten();
    let opened = opened.filter(|opened| matches!(opened.format, Format::Text | Format::Workbook));
    let Some((text, _)) = opened.and_then(|opened| opened.into_text(file).ok()) else {
        return file_name(file) == INFO_LABELS;
    };
    let rows = text_rows(&text);
    let cells = rows.iter().filter(|row| row.cells.len() > 1).flat_map(|row| &row.cells);
    let names: HashSet<String> = cells.map(|cell| file_name(Path::new(&slashed(cell)))).collect();
    let is_listed = |path: &&PathBuf| {
        names.contains(&file_name(path))
            || files.len() > 1 && names.contains(&file_name(&path.with_extension("")))
    };
    file_name(file) == INFO_LABELS || 3 * files.iter().filter(is_listed).count() > files.len()
}

/// The lists that lie beside the entries, or in a folder above them that the caller passed.
pub(super) fn beside(entries: &[Entry]) -> Vec<PathBuf> {
    let folders = entries.iter().flat_map(|entry| {
        let above =
            entry.path.ancestors().skip(2).take_while(|folder| folder.starts_with(&entry.root));
        entry.path.parent().into_iter().chain(above)
    });
    let folders: BTreeSet<&Path> = folders.collect();
    let lists = folders.iter().flat_map(|folder| USUAL_NAMES.map(|name| folder.join(name)));
    lists.filter(|list| list.is_file()).collect()
}

/// Labels those of the entries that the list names.
pub(super) fn label(
    file: &Path,
    entries: &mut [&mut Entry],
    context: &mut Context,
) -> Result<(), DataError> {
    let (text, note) = OpenFile::open(file)?.into_text(file)?;
    note.inspect(|note| context.note(file, note));
    context.label_files.push(file.to_owned());
    if file_name(file) != INFO_LABELS {
        let paths: Vec<PathBuf> = entries.iter().map(|entry| entry.path.clone()).collect();
        let labels = by_name(file, &text_rows(&text), &paths, context)?;
        entries
            .iter_mut()
            .zip(labels)
            .for_each(|(entry, label)| entry.label = label.or(entry.label.take()));
        return Ok(());
    }
    let folder = file.parent().unwrap_or(file);
    let listed = info_labels::read(&text).in_file(file)?;
    let listed: HashMap<PathBuf, _> =
        listed.iter().map(|item| (folder.join(slashed(&item.path)), item)).collect();
    let is_test = |entry: &Entry| listed.get(&entry.path).map(|item| item.is_test);
    let has_both =
        [true, false].iter().all(|&set| entries.iter().any(|entry| is_test(entry) == Some(set)));
    for entry in entries {
        if let Some(item) = listed.get(&entry.path) {
            entry.label = item.label.as_deref().map(labels::tidy).filter(|label| !label.is_empty());
            entry.is_test |= has_both && item.is_test;
        }
    }
    context.note_once(file, "took the labels from this list");
    Ok(())
}

/// The ways in which a table may name a file: ever shorter ends of its path, with and without
/// the file's ending.
fn spellings(file: &Path) -> Vec<String> {
    let [whole, bare] =
        [file, &file.with_extension("")].map(|path| slashed(&path.to_string_lossy()));
    let ends = |path: &str| {
        let starts = path.match_indices('/').map(|(at, _)| at + 1);
        [0].into_iter().chain(starts).map(|at| path[at..].to_owned()).collect::<Vec<_>>()
    };
    [ends(&whole), ends(&bare)].concat()
}

fn slashed(path: &str) -> String {
    labels::tidy(path).replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Each file's label in a table of file name and label.
fn by_name(
    file: &Path,
    rows: &[TextRow],
    paths: &[PathBuf],
    context: &mut Context,
) -> Result<Vec<Option<String>>, DataError> {
    let mut known: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, path) in paths.iter().enumerate() {
        for spelling in spellings(path) {
            known.entry(spelling).or_default().push(index);
        }
    }
    // A table may also spell out more of the path than the command line does.
    let find = |row: &TextRow, column: usize| {
        let path = slashed(row.cells.get(column)?);
        let mut ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let is_whole = |end: &&str| {
            known.get(*end).is_some_and(|found| spellings(&paths[found[0]])[0] == *end)
        };
        known.get(&path).or_else(|| known.get(ends.find(is_whole)?))
    };
    let matches = |column: usize| {
        let found = rows.iter().filter_map(|row| find(row, column));
        found.collect::<HashSet<_>>().len()
    };
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(64);
    let mut labels: Vec<Option<String>> = vec![None; paths.len()];
    let Some(names) = (0..width).rev().max_by_key(|&column| matches(column)) else {
        return Ok(labels);
    };
    let Some(start) = rows.iter().position(|row| find(row, names).is_some()) else {
        return Ok(labels);
    };
    // Title rows are narrower than the header and the rows below it.
    let top =
        rows.iter().position(|row| row.cells.len() >= rows[start].cells.len()).unwrap_or(start);
    let cells = label_cells(&rows[top..], Some(names), context).in_file(file)?;
    let mut absent = 0;
    for row in &rows[start..] {
        let problem = match find(row, names).map(Vec::as_slice) {
            Some(&[path]) => {
                let Some(label) = cells.label_in(row) else {
                    continue;
                };
                if *labels[path].get_or_insert_with(|| label.clone()) == label {
                    continue;
                }
                "has another label further up; keep one"
            }
            Some(_) => "fits several files; give its folder and its ending too",
            None => {
                absent += 1;
                continue;
            }
        };
        let name = quoted(&row.cells[names]);
        return Err(DataError::file(file, format!("line {}: {name} {problem}", row.line)));
    }
    let label = match cells {
        LabelCells::Column(column) => format!("column {}", column + 1),
        LabelCells::OneHot(_) => "the one-hot columns".into(),
    };
    context.note_once(
        file,
        format!("took column {} as the file name and {label} as the label", names + 1),
    );
    if absent > 0 && paths.len() > 1 {
        context.note(file, format!("found no file for {}", counted(absent, "row")));
    }
    Ok(labels)
}
