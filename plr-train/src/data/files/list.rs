//! Labels files, or stretches of them, from a list: a table, or the export of a labelling tool.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::{counted, file_name, quoted};
use crate::data::files::entry::Entry;
use crate::data::files::label_file::{LabelCells, text_of};
use crate::data::files::listing::Sort;
use crate::data::formats::file::OpenFile;
use crate::data::formats::json::is_json;
use crate::data::formats::label_list::{self, Listed, Scale, Stretch, Times};
use crate::data::formats::table::clock::unit_in;
use crate::data::formats::table::names::has_word;
use crate::data::formats::table::text_rows::{TextRow, text_rows};
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::labels;

/// The lists that Edge Impulse and Roboflow put in their exports.
const USUAL_NAMES: [&str; 2] = ["info.labels", "_classes.csv"];

/// The names of a column that may stand in place of a stretch's end.
const DURATIONS: &str = "duration dur length";

/// Takes those lists out of the files, and gives the sort of the first file that one names.
pub(super) fn take_usual(files: &mut Vec<(PathBuf, Sort)>) -> Option<Sort> {
    let lists: Vec<_> =
        files.extract_if(.., |it| USUAL_NAMES.contains(&&*file_name(&it.0))).collect();
    let (list, _) = lists.first()?;
    let name = label_list::from_json(&text_of(list)?).ok()?.into_iter().next()?.name?;
    let path = list.with_file_name(normalized(&name));
    files.iter().find(|file| file.0 == path && file.1 != Sort::Other).map(|file| file.1)
}

/// Takes the tables that list most of the `files`, and label tracks, out of them and the `others`.
pub(super) fn take_others(files: &mut Vec<PathBuf>, others: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    let is_named_so = |path: &&PathBuf| {
        let name = file_name(path).to_lowercase();
        has_word(&name, "label labels classes metadata meta annotations")
            && has_word(&name, "csv tsv txt xlsx")
    };
    let candidates = files.iter().chain(others.iter()).filter(is_named_so).take(8);
    let is_list = |list: &&PathBuf| text_of(list).is_some_and(|text| names_files(&text, files));
    let mut lists: Vec<PathBuf> = candidates.filter(is_list).cloned().collect();
    let tracks: HashSet<PathBuf> = files.iter().map(|file| file.with_extension("txt")).collect();
    let is_track =
        |it: &&PathBuf| text_of(it).is_some_and(|it| label_list::from_track(&it).is_some());
    lists.extend(others.iter().filter(|it| tracks.contains(*it)).filter(is_track).cloned());
    files.retain(|file| !lists.contains(file));
    others.retain(|file| !lists.contains(file));
    lists
}

/// Whether the file of `--labels` is a list, and not one label a sample.
pub(crate) fn is_list(file: &Path, entries: &[Entry], rules: &Rules) -> bool {
    let files: Vec<PathBuf> = entries.iter().map(|entry| entry.path.clone()).collect();
    let are_recordings = rules.are_recordings || entries.iter().any(|entry| entry.is_sound);
    let is_export = |text: &str| {
        let is_track = are_recordings && label_list::from_track(text).is_some();
        is_json(text) || is_track || text_rows(text).iter().take(20).any(|it| times(it).is_some())
    };
    entries.iter().any(|entry| entry.is_picture || entry.is_sound)
        || text_of(file).is_some_and(|text| is_export(&text) || names_files(&text, &files))
}

/// Whether a table names a good part of these files, and is not just labels that look like names.
fn names_files(text: &str, files: &[PathBuf]) -> bool {
    let cells =
        text_rows(text).into_iter().filter(|row| row.cells.len() > 1).flat_map(|row| row.cells);
    let names: HashSet<String> =
        cells.map(|cell| file_name(Path::new(&normalized(&cell)))).collect();
    let is_listed = |path: &&PathBuf| {
        names.contains(&file_name(path))
            || files.len() > 1 && names.contains(&file_name(&path.with_extension("")))
    };
    3 * files.iter().filter(is_listed).count() > files.len()
}

/// The usual lists that lie beside the entries, or in a folder above them that the caller passed.
pub(crate) fn beside(entries: &[Entry]) -> Vec<PathBuf> {
    let folders = entries.iter().flat_map(|entry| {
        let above = entry.path.ancestors().skip(2).take_while(|it| it.starts_with(&entry.root));
        entry.path.parent().into_iter().chain(above)
    });
    let folders: BTreeSet<&Path> = folders.collect();
    let lists = folders.iter().flat_map(|folder| USUAL_NAMES.map(|name| folder.join(name)));
    lists.filter(|list| list.is_file()).collect()
}

/// Labels those of the entries that the list names.
pub(crate) fn label(
    file: &Path,
    entries: &mut [&mut Entry],
    rules: &Rules,
    log: &mut Log,
) -> Fallible<()> {
    let (text, note) = OpenFile::open(file)?.into_text(file)?;
    note.inspect(|note| log.note(file, note));
    log.label_files.push(file.to_owned());
    let names = Names::of(entries);
    let items = if let Some(stretches) = label_list::from_track(&text) {
        vec![(0, Listed { stretches: stretches.in_file(file)?, ..Listed::default() })]
    } else if is_json(&text) || file_name(file) == USUAL_NAMES[0] {
        label_list::from_json(&text).in_file(file)?.into_iter().map(|item| (0, item)).collect()
    } else {
        from_table(file, &text_rows(&text), &names, rules, log).in_file(file)?
    };
    let has_both = [true, false].iter().all(|&set| {
        let mut found = items.iter().filter(|(_, item)| item.is_test == set);
        found.any(|(_, item)| item.name.as_ref().is_some_and(|name| !names.find(name).is_empty()))
    });
    let mut labelled = HashSet::new();
    let mut absent = 0;
    for (line, mut item) in items {
        // A list that names no file is for the recording with its own name, or the only one.
        let own = file_name(&file.with_extension(""));
        let is_for_all = item.name.is_none() && entries.len() == 1;
        let name = item.name.unwrap_or(own);
        let problem = match *if is_for_all { &[0] } else { names.find(&name) } {
            [] => {
                absent += 1;
                continue;
            }
            [at] => {
                let entry = &mut *entries[at];
                if item.label.is_none() || labelled.insert(at) || entry.label == item.label {
                    item.stretches.retain(|stretch| !stretch.label.is_empty());
                    entry.label = item.label.or(entry.label.take());
                    entry.stretches.append(&mut item.stretches);
                    entry.is_test |= has_both && item.is_test;
                    continue;
                }
                "has another label further up; keep one"
            }
            _ => "fits several files; give its folder and its ending too",
        };
        let line = if line > 0 { format!("line {line}: ") } else { String::new() };
        return Err(DataError::file(file, format!("{line}{} {problem}", quoted(&name))));
    }
    log.note_once(file, "took the labels from this list");
    if absent > 0 && entries.len() > 1 {
        log.note(file, format!("found no file for {}", counted(absent, "row")));
    }
    Ok(())
}

/// The entries that each way to name a file stands for: any end of its path, with or without its
/// ending. The flag says that the name is a whole path.
struct Names(HashMap<String, (Vec<usize>, bool)>);

impl Names {
    fn of(entries: &[&mut Entry]) -> Self {
        let mut names: HashMap<String, (Vec<usize>, bool)> = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let paths = [&entry.path, &entry.path.with_extension("")]
                .map(|it| normalized(&it.to_string_lossy()));
            for end in BTreeSet::from_iter(paths.iter().flat_map(|path| ends(path))) {
                let (found, is_whole) = names.entry(end.to_owned()).or_default();
                found.push(index);
                *is_whole |= end == paths[0];
            }
        }
        Self(names)
    }

    /// A list may also spell out more of the path than the command line does.
    fn find(&self, name: &str) -> &[usize] {
        let name = normalized(name);
        let found = |end: &str| self.0.get(end).filter(|(_, is_whole)| *is_whole || end == name);
        ends(&name).find_map(found).map_or(&[], |(found, _)| found)
    }
}

fn ends(path: &str) -> impl Iterator<Item = &str> {
    [path].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[at + 1..]))
}

/// Label Studio names its own copies, such as `/data/upload/1/e3bfd48f-walk.csv`.
fn normalized(path: &str) -> String {
    let path = labels::tidy(path).replace('\\', "/");
    let upload = path.split_once("/data/upload/").and_then(|(_, rest)| rest.split_once('-'));
    let local = path.split_once("/local-files/?d=");
    upload.or(local).map_or(&*path, |(_, name)| name).trim_start_matches("./").to_owned()
}

/// The columns of the start and the end or the duration, if this is the header of a list of stretches.
fn times(header: &TextRow) -> Option<[usize; 2]> {
    let find = |words| header.cells.iter().position(|name| has_word(name, words));
    let has_numbers = header.cells.iter().any(|cell| label_list::time_in(cell).is_some());
    let columns =
        [find("start begin onset from")?, find("end stop offset to").or(find(DURATIONS))?];
    (columns[0] != columns[1] && !has_numbers).then_some(columns)
}

/// What each row of a table says, after its line.
fn from_table(
    file: &Path,
    rows: &[TextRow],
    names: &Names,
    rules: &Rules,
    log: &mut Log,
) -> Parsed<Vec<(usize, Listed)>> {
    let files =
        |row: &TextRow, column: usize| row.cells.get(column).map_or(&[][..], |it| names.find(it));
    let matches = |&column: &usize| {
        rows.iter().flat_map(|row| files(row, column).first()).collect::<HashSet<_>>().len()
    };
    let timed = rows.iter().take(20).enumerate().find_map(|(row, it)| Some((row, times(it)?)));
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(64);
    let header = timed.map_or(&[][..], |(top, _)| &rows[top].cells);
    let is_time = |column: &usize| timed.is_some_and(|(_, times)| times.contains(column));
    let named = header.iter().position(|it| has_word(it, "file filename path recording audio"));
    let likely = (0..width).rev().filter(|it| !is_time(it)).max_by_key(matches);
    let column = named.or(likely.filter(|it| matches(it) > 0));
    let first =
        column.and_then(|column| rows.iter().position(|row| !files(row, column).is_empty()));
    let Some(first) = timed.map(|(top, _)| top + 1).or(first) else {
        return Ok(Vec::new());
    };
    // Title rows are narrower than the header and the rows below it.
    let widest = || rows.iter().position(|row| row.cells.len() >= rows[first].cells.len());
    let top = timed.map(|(top, _)| top).or_else(widest).unwrap_or(first);
    let taken = Vec::from_iter(column.into_iter().chain(timed.iter().flat_map(|it| it.1)));
    let cells = LabelCells::find(&rows[top..], &taken, rules)?;
    if let [label] = cells.columns[..] {
        log.note_once(file, format!("took column {} as the label", label + 1));
    }
    let times = timed.map(|(_, columns)| {
        // ELAN's `hh:mm:ss.ms` and `ss.msec` are spellings of seconds.
        let unit_of = |name: &str| unit_in(name).filter(|_| !name.contains("ss."));
        let [name, other] = columns.map(|column| &header[column]);
        let unit = unit_of(name).unwrap_or(1.0);
        let duration = has_word(other, DURATIONS).then(|| unit_of(other).unwrap_or(unit) / unit);
        let is_index = has_word(name, "index idx sample row reading");
        let scale = if is_index { Scale::Readings } else { Scale::Seconds };
        (Times::of(&rows[first..], columns, is_index || unit < 1.0, duration), unit, scale)
    });
    let item = |row: &TextRow| {
        let mut item =
            Listed { name: column.and_then(|it| row.cells.get(it).cloned()), ..Listed::default() };
        match (cells.label_in(row), &times) {
            (Some(label), &Some((ref times, unit, scale))) => {
                let (start, end) = times.in_row(row)?;
                item.stretches.push(Stretch { start: start * unit, end: end * unit, scale, label });
            }
            (label, _) => match label.as_deref().and_then(label_list::regions_in) {
                Some(stretches) => item.stretches = stretches,
                None => item.label = label,
            },
        }
        Ok((row.line, item))
    };
    rows[first..].iter().map(item).collect()
}
