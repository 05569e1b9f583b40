//! Finds the labels in the names of files and of their folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::text::file_name;
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::label_file;
use crate::data::assemble::options::LabelPattern;
use crate::data::assemble::sources::entry::Entry;
use crate::data::assemble::sources::names::{
    Split, are_bare, are_serial, is_occasion, stem, unnumbered,
};
use crate::data::assemble::table::survey::{Names, holds_labels};
use crate::data::formats::sound::has_sound_ending;
use crate::data::set::background::is_usual_background;
use crate::data::set::labels;
use crate::data::set::layout::LabelSource;

/// A label for each entry, where there is one.
pub(super) type Found = Vec<Option<String>>;

/// What the pattern finds in the file's name, or else in its whole path.
pub(super) fn search(pattern: &LabelPattern, path: &Path, in_path: bool) -> Option<String> {
    let whole = || path.iter().map(|part| file_name(Path::new(part))).collect::<Vec<_>>().join("/");
    let find = |text: String| pattern.find(&labels::tidy(&text)).map(labels::canonical);
    find(file_name(path)).or_else(|| in_path.then(whole).and_then(find))
}

pub(super) fn by_pattern(entries: &[Entry], pattern: &LabelPattern) -> Found {
    entries.iter().map(|entry| search(pattern, &entry.path, pattern.text().contains('/'))).collect()
}

fn by_name(entries: &[Entry]) -> Found {
    entries.iter().map(|entry| stem(&entry.path, entry.is_split_by_name)).collect()
}

fn by_folder(entries: &[Entry]) -> Found {
    entries.iter().map(|entry| entry.folder.clone()).collect()
}

/// For files that the caller named one by one, or a lone class folder.
fn by_parent(entries: &[Entry]) -> Found {
    let parent = |entry: &Entry| {
        let path = std::path::absolute(&entry.path).ok()?;
        Some(labels::tidy(&file_name(path.parent()?))).filter(|name| !name.is_empty())
    };
    entries.iter().map(parent).collect()
}

/// Chooses between class folders, file names and the files' own labels.
pub(super) fn for_training(
    entries: &[Entry],
    context: &mut Context,
) -> (Apart, LabelSource, Found) {
    let label_files: HashSet<PathBuf> = entries
        .iter()
        .filter(|entry| !entry.is_picture)
        .filter_map(|entry| label_file::beside(&entry.path))
        .collect();
    let is_candidate = |entry: &Entry| !entry.is_test && !label_files.contains(&entry.path);
    let named = |found: &Found| -> Vec<(PathBuf, String)> {
        let pairs = entries.iter().zip(found).filter(|(entry, _)| is_candidate(entry));
        pairs.filter_map(|(entry, label)| Some((entry.path.clone(), label.clone()?))).collect()
    };
    let distinct = |found: &Found| {
        named(found).into_iter().map(|(_, name)| name).collect::<HashSet<_>>().len()
    };
    let are_pictures = entries.iter().any(|entry| entry.is_picture);
    let [folders, parents, stems] = [by_folder, by_parent, by_name].map(|by| by(entries));
    let stems_serial = are_serial(stems.iter().flatten().map(String::as_str));
    // Each picture is one sample, so a name that stands for a class recurs.
    let stems_fit = distinct(&stems) > 1
        && (!are_pictures
            || 2 * distinct(&stems) <= named(&stems).len() && !are_copies(entries, stems_serial));
    // In day1/walk.csv and day2/walk.csv, it is the names that recur as classes do.
    let are_occasions = !are_pictures
        && !stems_serial
        && distinct(&stems) < named(&stems).len()
        && folders.iter().flatten().all(|folder| is_occasion(folder));
    let (source, found) = if distinct(&folders) > 1 && !are_occasions {
        (LabelSource::Folder, folders)
    } else if entries.iter().all(Entry::is_named)
        && distinct(&parents) > 1
        && !parents
            .iter()
            .flatten()
            .all(|folder| is_occasion(folder) || Split::of(folder).is_some())
    {
        (LabelSource::Folder, parents)
    } else if stems_fit {
        (LabelSource::FileName, stems)
    } else if are_pictures {
        (LabelSource::Folder, folders)
    } else if label_files.is_empty() && entries.iter().all(|it| is_recording(it, context)) {
        // The first class that somebody has recorded can be inspected already.
        let found = if distinct(&folders) == 1 { folders } else { stems };
        return (Apart::Perhaps, LabelSource::Within, found);
    } else {
        return (Apart::No, LabelSource::Within, Vec::new());
    };
    let files = named(&found);
    let texts = || files.iter().map(|(_, name)| name.as_str());
    let names = match &source {
        _ if are_serial(texts()) && !are_bare(texts(), source == LabelSource::Folder) => {
            Names::Serial
        }
        LabelSource::Folder => Names::OfFolders,
        _ => Names::OfFiles,
    };
    let files: Vec<(&Path, &str)> =
        files.iter().map(|(path, name)| (path.as_path(), name.as_str())).collect();
    if !are_pictures && (!label_files.is_empty() || holds_labels(&files, names, context)) {
        return (Apart::No, LabelSource::Within, Vec::new());
    }
    let bare = unnumbered(files.iter().map(|(_, name)| *name)).len();
    context.pending_note = match source {
        LabelSource::Folder if are_pictures => None,
        LabelSource::Folder => Some("took each file's folder as its label".into()),
        _ if 1 < bare && bare < distinct(&found) => Some(
            "took each file's name, up to its first dot, as its label; if the numbers in the names \
             are no part of it, pass --label-pattern '^(.*?)[-_ ]*[0-9]'"
                .into(),
        ),
        _ => Some("took each file's name, up to its first dot, as its label".into()),
    };
    (Apart::Found, source, found)
}

fn is_recording(entry: &Entry, context: &Context) -> bool {
    let is_json = entry.path.extension().is_some_and(|ending| ending == "json");
    context.reads_recordings() || is_json || has_sound_ending(&entry.path)
}

/// Whether pictures share a name as altered copies of one, like Roboflow's `img7_jpg.rf.HASH.jpg`.
fn are_copies(entries: &[Entry], stems_serial: bool) -> bool {
    let is_short =
        |entry: &Entry| stem(&entry.path, false).is_some_and(|stem| stem.chars().count() < 3);
    stems_serial && !entries.iter().all(is_short) || file_name(&entries[0].path).contains(".rf.")
}

/// Looks where the training files had their labels, unless the model's classes are plainly elsewhere.
pub(super) fn for_a_model(entries: &[Entry], context: &Context) -> (Apart, LabelSource, Found) {
    let classes = context.expected.map_or(&[][..], |expected| &expected.classes);
    // A recording of noise measures false alarms, whatever the model calls its background.
    let is_known = |label: &&String| {
        classes.contains(label) || context.reads_recordings() && is_usual_background(label)
    };
    let hits = |found: &Found| found.iter().flatten().filter(is_known).count();
    let is_any = |found: &Found| found.iter().any(Option::is_some);
    let source = context.schema().map(|schema| schema.label_source.clone()).unwrap_or_default();
    let [folders, parents, stems] = [by_folder, by_parent, by_name].map(|by| by(entries));
    let remembered = match &source {
        LabelSource::Pattern(text) => {
            text.parse().map(|pattern| by_pattern(entries, &pattern)).unwrap_or_default()
        }
        LabelSource::FileName => stems.clone(),
        LabelSource::Folder if !is_any(&folders) => {
            // The working directory's name must not become a new class by accident.
            let takes_any = classes.is_empty() || !context.needs_labels();
            let meant = |(entry, parent): (&Entry, &Option<String>)| {
                let is_typed =
                    !entry.is_named() || entry.path.parent().and_then(Path::file_name).is_some();
                parent.as_ref().filter(|name| takes_any || is_typed || is_known(name)).cloned()
            };
            entries.iter().zip(&parents).map(meant).collect()
        }
        _ => folders.clone(),
    };
    // A picture named 3.png is more likely the third than a three.
    let is_numbered = stems.iter().flatten().all(|stem| stem.parse::<u64>().is_ok());
    let is_in_folders =
        is_any(&folders) && matches!(source, LabelSource::Within | LabelSource::Folder);
    let others = [Some(folders), Some(parents), (!is_numbered).then_some(stems)];
    let is_better = |other: &Found| {
        hits(other) > hits(&remembered) && (is_in_folders || 2 * hits(other) > entries.len())
    };
    let are_pictures = entries.iter().any(|entry| entry.is_picture);
    let better =
        others.into_iter().flatten().find(is_better).filter(|_| !(is_in_folders && are_pictures));
    let found = better.unwrap_or(remembered);
    let has_own = source == LabelSource::Within && !are_pictures;
    match has_own || !is_any(&found) {
        true if hits(&found) > 0 => (Apart::Perhaps, source, found),
        true => (Apart::No, source, Vec::new()),
        false => (Apart::Found, source, found),
    }
}
