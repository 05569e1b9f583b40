//! Chooses between class folders, file names and the files' own labels.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::PathBuf;

use crate::base::data_error::DataError;
use crate::base::text::file_name;
use crate::data::apply::labels::Outer;
use crate::data::files::entry::{Entry, Found, places};
use crate::data::files::label_file;
use crate::data::files::names::Split;
use crate::data::formats::capture::Capture;
use crate::data::formats::libsvm;
use crate::data::formats::spreadsheet::SHEET_COLUMN;
use crate::data::formats::table::body::Known;
use crate::data::formats::table::names::{
    has_word, is_group_name, is_in, is_label_name, suggests_label, words,
};
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text;
use crate::data::guess::columns;
use crate::data::log::{Fallible, Log};
use crate::data::rules::kind::{Kind, is_status_name};
use crate::data::rules::label_column::Tally;
use crate::data::rules::table::Table;
use crate::data::rules::value::{OuterLabel, Rules};
use crate::data::set::layout::LabelSource;

const WITHIN: Outer = (LabelSource::Within, OuterLabel::Absent, Vec::new());
/// The most tables that are opened to look for a label column.
const MOST_FILES: usize = 12;

pub(crate) fn outer(entries: &[Entry], rules: &Rules, log: &mut Log) -> Fallible<Outer> {
    let are_pictures = entries.iter().any(|entry| entry.is_picture);
    let tables = entries.iter().filter(|entry| !entry.is_picture && !entry.is_sound);
    let label_files: HashSet<PathBuf> =
        tables.clone().filter_map(|it| label_file::beside(&it.path)).collect();
    if !are_pictures && (!label_files.is_empty() || rules.options.label_column.is_some()) {
        return Ok(WITHIN);
    }
    let names = |found: &Found| -> Vec<String> {
        entries.iter().zip(found).filter(|it| !it.0.is_test).filter_map(|it| it.1.clone()).collect()
    };
    let distinct = |found: &Found| HashSet::<String>::from_iter(names(found)).len();
    let is_occasion = |name: &String| is_group_name(name) || words(name) == ["day"];
    let [folders, parents, stems] = places(entries);
    let stems_recur = !are_serial(&names(&stems)) && distinct(&stems) < names(&stems).len();
    // Each picture is one sample, so a name that stands for a class recurs. Roboflow's copies share
    // a name too, as in `img7_jpg.rf.HASH.jpg`.
    let are_short = stems.iter().flatten().all(|stem| stem.chars().count() < 3);
    let are_copies = !stems_recur && !are_short || file_name(&entries[0].path).contains(".rf.");
    let stems_fit = !are_pictures || 2 * distinct(&stems) <= names(&stems).len() && !are_copies;
    // In day1/walk.csv and day2/walk.csv, it is the names that recur as classes do.
    let are_occasions = !are_pictures && stems_recur && folders.iter().flatten().all(is_occasion);
    let parents_fit = entries.iter().all(Entry::is_named)
        && !parents.iter().flatten().all(|it| is_occasion(it) || Split::of(it).is_some());
    let is_export = |it: &Entry| it.path.extension().is_some_and(|it| it == "json" || it == "cbor");
    if are_pictures && distinct(&folders) < 2 && entries.iter().take(20).any(has_boxes) {
        let problem = "the pictures are labelled with boxes, for object detection, but PLR gives a \
            whole picture one class; export them for classification, or put each class in a folder";
        return Err(DataError::file(&entries[0].root, problem));
    }
    let (source, found) = if distinct(&folders) > 1 && !are_occasions {
        (LabelSource::Folder, folders)
    } else if distinct(&parents) > 1 && parents_fit {
        (LabelSource::Folder, parents)
    } else if distinct(&stems) > 1 && stems_fit {
        (LabelSource::FileName, stems)
    } else if are_pictures {
        (LabelSource::Folder, folders)
    } else if rules.are_recordings || entries.iter().all(|it| it.is_sound || is_export(it)) {
        // The first class that somebody has recorded can be inspected already.
        let found = if distinct(&folders) == 1 { folders } else { stems };
        return Ok((LabelSource::Within, OuterLabel::Fallback, found));
    } else {
        return Ok(WITHIN);
    };
    let (names, in_folders) = (names(&found), source == LabelSource::Folder);
    let is_bare =
        |name: &String| name.parse::<u64>().is_ok() || in_folders && name.chars().count() == 1;
    let are_numbered = are_serial(&names) && !names.iter().all(is_bare);
    let tables = Vec::from_iter(tables.filter(|entry| !entry.is_test));
    let are_classes = in_folders || stems_recur;
    let Some(rank) = rank_of_places(&tables, are_numbered, in_folders, are_classes, rules)? else {
        return Ok(WITHIN);
    };
    let unnumbered = names.iter().map(|name| words(name)).collect::<HashSet<_>>().len();
    let advice =
        "; if the numbers in the names are no part of it, pass --label-pattern '^(.*?)[-_ ]*[0-9]'";
    let advice = if 1 < unnumbered && unnumbered < distinct(&found) { advice } else { "" };
    if !in_folders {
        let note = format!("took each file's name, up to its first dot, as its label{advice}");
        log.note(&entries[0].root, note);
    } else if !are_pictures {
        log.note(&entries[0].root, "took each file's folder as its label");
    }
    Ok((source, rank, found))
}

/// YOLO has `labels/x.txt` for each `images/x.png`, VOC an XML file, and others a known list.
fn has_boxes(Entry { path, .. }: &Entry) -> bool {
    let to_labels = |part| if part == "images" { OsStr::new("labels") } else { part };
    let yolo = path.iter().map(to_labels).collect::<PathBuf>().with_extension("txt");
    let lists =
        ["_annotations.coco.json", "bounding_boxes.labels"].map(|it| path.with_file_name(it));
    let voc = path.with_file_name("../Annotations").join(file_name(&path.with_extension("xml")));
    yolo.is_file() && yolo.parent() != path.parent()
        || lists.iter().chain([&voc, &path.with_extension("xml")]).any(|list| list.is_file())
}

/// Whether the names only number or order the files, as `log1` and `log2` or `old` and `new` do.
fn are_serial(names: &[String]) -> bool {
    const EMPTY: &str = "first second third one two three old new more extra other later part \
        data file log set batch day session monday tuesday wednesday thursday friday";
    let is_telling = |word: &String| {
        word.chars().count() > usize::from(word.is_ascii())
            && !is_in(word, EMPTY)
            && Split::of_word(word).is_none()
    };
    let telling = |name: &String| Vec::from_iter(words(name).into_iter().filter(is_telling));
    names.iter().map(telling).collect::<HashSet<_>>().len() < 2
}

/// The column that one table would take for its label, if it were alone.
enum OwnLabel {
    /// Its name, or the format, leaves no doubt.
    Named,
    /// It is named so, but was never filled in.
    Empty,
    /// It is named so, and holds only what a logger writes before anybody labels.
    Unset(String),
    /// Several columns could be it.
    Unclear,
    Likely {
        column: String,
        is_text: bool,
        has_header: bool,
        cells: Vec<String>,
    },
}

/// A column such as `status` may well be the label, unless the file `has_class` by its place.
fn own_label(entry: &Entry, has_class: bool, rules: &Rules) -> Option<OwnLabel> {
    let text = label_file::table_of(&entry.path, !has_class)?;
    let records = text::records(&text);
    if libsvm::is_libsvm(&records) {
        return Some(OwnLabel::Named);
    }
    let capture = Capture::of(&records).ok()?;
    let known = Known { picture_width: rules.flat_size.map(|size| size.0), ..Known::default() };
    let sheet = Sheet::of(capture.as_ref().map_or(records, Capture::records), known).ok()?;
    let table =
        Table::new(&sheet, OuterLabel::Absent, rules).and_then(Table::with_chosen_columns).ok()?;
    let Ok(roles) = columns::roles(&table) else {
        let has_classes = |it: usize| {
            if table.is_text(it) { table.tally(it).repeats() } else { table.tally(it).is_classes() }
        };
        return [0, sheet.width - 1].into_iter().any(has_classes).then_some(OwnLabel::Unclear);
    };
    let label = roles.label.clone().next().filter(|&it| !table.names_sensors(it))?;
    if table.kinds[label] == Kind::Empty {
        return Some(OwnLabel::Empty);
    }
    let (name, is_text) = (sheet.name(label).unwrap_or_default(), table.is_text(label));
    if has_class
        && (is_label_name(name) || suggests_label(name))
        && let Some(mark) = table.unset_mark(label)
    {
        return Some(OwnLabel::Unset(mark));
    }
    // With the width known, a column to spare can only be the label.
    if roles.label.len() > 1
        || (is_label_name(name) || suggests_label(name)) && name != SHEET_COLUMN
        || rules.flat_size.is_some() && !is_text
    {
        return Some(OwnLabel::Named);
    }
    let is_other = is_group_name(name)
        || has_class && is_status_name(name)
        || has_class && has_word(name, "status flag flags unit units note notes comment");
    let cells = sheet.column(label).map(String::from).collect();
    let (column, has_header) = (sheet.describe(label), sheet.header.is_some());
    (!is_other).then_some(OwnLabel::Likely { column, is_text, has_header, cells })
}

/// How the labels of the files' places rank, unless a column holds the labels. `are_classes` says
/// that those places look like classes, as folders do and names that several files share.
fn rank_of_places(
    tables: &[&Entry],
    are_numbered: bool,
    in_folders: bool,
    are_classes: bool,
    rules: &Rules,
) -> Fallible<Option<OuterLabel>> {
    let count = tables.len().min(MOST_FILES);
    let (mut first, mut files, mut is_named) = (None, Vec::new(), false);
    let mut unset = None;
    let has_class = are_classes && !are_numbered;
    for entry in (0..count).map(|part| tables[part * tables.len() / count]) {
        match own_label(entry, has_class, rules) {
            // The other files keep their own labels, which overrule their places.
            Some(OwnLabel::Empty) if has_class => return Ok(Some(OuterLabel::Implied)),
            Some(OwnLabel::Unset(mark)) => unset = Some(mark),
            Some(OwnLabel::Named) if has_class => is_named = true,
            Some(OwnLabel::Named) => return Ok(None),
            Some(OwnLabel::Unclear) if are_numbered && !rules.are_recordings => return Ok(None),
            Some(OwnLabel::Likely { column, is_text, has_header, cells }) => {
                first.get_or_insert((&entry.path, column, is_text, has_header));
                files.push(cells);
            }
            _ => {}
        }
    }
    if is_named {
        return Ok(None);
    } else if let Some(mark) = unset {
        // A rare class may be in any file.
        let is_unset = |entry: &&Entry| match own_label(entry, has_class, rules) {
            Some(OwnLabel::Unset(own)) => own == mark,
            _ => false,
        };
        return Ok(tables.iter().all(is_unset).then_some(OuterLabel::Stated));
    }
    let tally = Tally::of(files.iter().flatten().map(String::as_str));
    let Some((path, column, is_text, has_header)) =
        first.filter(|_| 2 * files.len() > count && tally.distinct() > 1)
    else {
        return Ok(Some(OuterLabel::Implied));
    };
    let is_fixed = files.iter().all(|cells| cells.iter().all(|cell| *cell == cells[0]));
    let has_classes = is_text || tally.is_classes() || are_numbered && tally.rows < 4 * count;
    if has_classes && are_numbered || is_text && !in_folders && (is_fixed || !has_header) {
        return Ok(None);
    } else if !has_classes || is_fixed || !is_text && (are_classes || rules.are_recordings) {
        return Ok(Some(OuterLabel::Implied));
    }
    let (place, pattern) =
        if in_folders { ("folder", "([^/]+)/[^/]*$") } else { ("name", "^[^.]+") };
    let problem = format!(
        "both {column} and the file's {place} could be the label; pass --label-column with its \
         number, or --label-pattern '{pattern}' for the {place}"
    );
    Err(DataError::file(path, problem))
}
