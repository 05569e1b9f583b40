//! Labels files from outside: by a pattern, a list, their folders or their names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::{counted, file_name, quoted, shown};
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::label_file;
use crate::data::assemble::options::LabelPattern;
use crate::data::assemble::sources::entry::{Entry, leave_out};
use crate::data::assemble::sources::list;
use crate::data::assemble::sources::names::{are_serial, stem, unnumbered};
use crate::data::assemble::table::survey::{Names, holds_labels};
use crate::data::set::labels;
use crate::data::set::layout::LabelSource;

/// A label for each entry, where there is one.
type Found = Vec<Option<String>>;

/// Gives the entries their labels and groups, and drops those that should have a label but lack it.
/// Returns how far the labels overrule a file's own, and where a later file will find them.
pub(crate) fn label(
    entries: &mut Vec<Entry>,
    context: &mut Context,
) -> Result<(Apart, LabelSource), DataError> {
    let options = context.options;
    let paths: Vec<PathBuf> = entries.iter().map(|entry| entry.path.clone()).collect();
    let has_pictures = entries.iter().any(|entry| entry.is_picture);
    let stated_list =
        options.labels.as_ref().filter(|file| has_pictures || list::lists(file, &paths));
    if options.label_column.is_some()
        && stated_list.is_none()
        && let Some(first) = entries.first()
        && entries.iter().all(|entry| entry.is_picture)
    {
        context.note(&first.root, "ignored --label-column, since pictures have no columns");
    }
    let (apart, source, lack) = if let Some(pattern) = &options.label_pattern {
        let found = by_pattern(entries, pattern);
        assign(entries, found);
        (
            Apart::Stated,
            LabelSource::Pattern(pattern.text().into()),
            "whose name does not match --label-pattern",
        )
    } else if let Some(file) = stated_list {
        list::label(file, &mut entries.iter_mut().collect::<Vec<_>>(), context)?;
        context.has_stated_list = true;
        (Apart::Stated, LabelSource::Within, "that the --labels file does not label")
    } else if options.labels.is_some()
        || options.label_column.is_some() && !has_pictures && context.expected.is_none()
    {
        (Apart::No, LabelSource::Within, "")
    } else if by_lists(entries, context)? {
        (Apart::Found, LabelSource::FileName, "without one label in the list")
    } else {
        let (apart, source, found) = match context.expected {
            Some(_) => for_a_model(entries, context),
            None => for_training(entries, context),
        };
        assign(entries, found);
        (apart, source, "outside the class folders")
    };
    if !matches!(source, LabelSource::Folder) {
        context.class_folders.clear();
    }
    if apart != Apart::No && apart != Apart::Perhaps || has_pictures {
        drop_unlabelled(entries, lack, context)?;
    }
    group(entries, context)?;
    // Pictures in class folders are the usual case, which takes no room in a model.
    let is_usual = has_pictures && source == LabelSource::Folder;
    Ok((apart, if is_usual { LabelSource::Within } else { source }))
}

fn assign(entries: &mut [Entry], found: Found) {
    entries.iter_mut().zip(found).for_each(|(entry, label)| entry.label = label);
}

/// What the pattern finds in the file's name, or else in its whole path.
fn search(pattern: &LabelPattern, path: &Path, in_path: bool) -> Option<String> {
    let whole = || path.iter().map(|part| file_name(Path::new(part))).collect::<Vec<_>>().join("/");
    let find = |text: String| pattern.find(&labels::tidy(&text)).map(labels::canonical);
    find(file_name(path)).or_else(|| in_path.then(whole).and_then(find))
}

fn by_pattern(entries: &[Entry], pattern: &LabelPattern) -> Found {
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

/// Whether a list beside the files labels any of them.
fn by_lists(entries: &mut [Entry], context: &mut Context) -> Result<bool, DataError> {
    let mut lists = std::mem::take(&mut context.lists);
    // Class folders say all that a table of some other name would.
    if entries.iter().filter_map(|entry| entry.folder.as_ref()).collect::<HashSet<_>>().len() > 1 {
        lists.iter().for_each(|list| context.note(list, "left out; pass it as --labels to use it"));
        lists.clear();
    }
    for file in lists.into_iter().chain(list::beside(entries)) {
        let folder = file.parent().unwrap_or(&file);
        let mut below: Vec<_> =
            entries.iter_mut().filter(|entry| entry.path.starts_with(folder)).collect();
        list::label(&file, &mut below, context)?;
    }
    Ok(entries.iter().any(|entry| entry.label.is_some()))
}

fn for_training(entries: &[Entry], context: &mut Context) -> (Apart, LabelSource, Found) {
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
    let (source, found) = if distinct(&folders) > 1 {
        (LabelSource::Folder, folders)
    } else if entries.iter().all(Entry::is_named)
        && distinct(&parents) > 1
        && !are_serial(parents.iter().flatten().map(String::as_str))
    {
        (LabelSource::Folder, parents)
    } else if stems_fit {
        (LabelSource::FileName, stems)
    } else if are_pictures {
        (LabelSource::Folder, folders)
    } else {
        return (Apart::No, LabelSource::Within, Vec::new());
    };
    let files = named(&found);
    let names = match &source {
        _ if are_serial(files.iter().map(|(_, name)| name.as_str())) => Names::Serial,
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

/// Whether pictures share a name as altered copies of one, like Roboflow's `img7_jpg.rf.HASH.jpg`.
fn are_copies(entries: &[Entry], stems_serial: bool) -> bool {
    let is_short =
        |entry: &Entry| stem(&entry.path, false).is_some_and(|stem| stem.chars().count() < 3);
    stems_serial && !entries.iter().all(is_short) || file_name(&entries[0].path).contains(".rf.")
}

/// Looks where the training files had their labels, unless the model's classes are plainly elsewhere.
fn for_a_model(entries: &[Entry], context: &Context) -> (Apart, LabelSource, Found) {
    let classes = context.expected.map_or(&[][..], |expected| &expected.classes);
    let hits =
        |found: &Found| found.iter().flatten().filter(|label| classes.contains(label)).count();
    let is_any = |found: &Found| found.iter().any(Option::is_some);
    let source = context.schema().map(|schema| schema.label_source.clone()).unwrap_or_default();
    let [folders, parents, stems] = [by_folder, by_parent, by_name].map(|by| by(entries));
    let remembered = match &source {
        LabelSource::Pattern(text) => {
            text.parse().map(|pattern| by_pattern(entries, &pattern)).unwrap_or_default()
        }
        LabelSource::FileName => stems.clone(),
        LabelSource::Folder if !is_any(&folders) => parents.clone(),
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

fn drop_unlabelled(
    entries: &mut Vec<Entry>,
    lack: &str,
    context: &mut Context,
) -> Result<(), DataError> {
    let options = context.options;
    let has_labels =
        |is_test| entries.iter().any(|entry| entry.is_test == is_test && entry.label.is_some());
    let Some(first) = entries.first().filter(|_| !context.keeps_unlabelled()) else {
        return Ok(());
    };
    if !has_labels(false) {
        let example = quoted(&file_name(&first.path));
        let problem = match (&options.label_pattern, &options.labels) {
            (Some(_), _) if first.is_picture || context.expected.is_none() => {
                format!("--label-pattern matches none of the file names, such as {example}")
            }
            (_, Some(file)) => {
                format!("{} lists none of the file names, such as {example}", shown(file))
            }
            _ if !first.is_picture || !context.needs_labels() => return Ok(()),
            _ => format!(
                "the pictures have no labels; put each class in a subfolder, or pass \
                 --label-pattern REGEX if names such as {example} hold the label, or --labels FILE \
                 with a table of file name and label"
            ),
        };
        return Err(DataError::file(&first.root, problem));
    }
    // A file that the caller named may have labels of its own.
    let is_lost = |entry: &mut Entry| {
        entry.label.is_none()
            && (entry.is_picture || !entry.is_named() || options.label_pattern.is_some())
    };
    let lost: Vec<Entry> = entries.extract_if(.., is_lost).collect();
    for lost in lost.chunk_by(|a, b| a.root == b.root || a.is_named() && b.is_named()) {
        let paths: Vec<PathBuf> = lost.iter().map(|entry| entry.path.clone()).collect();
        leave_out(&lost[0].root, &paths, lack, context);
    }
    Ok(())
}

fn group(entries: &mut [Entry], context: &mut Context) -> Result<(), DataError> {
    let remembered =
        context.schema().and_then(|schema| schema.group_pattern.as_ref()?.parse().ok());
    let Some(pattern) = context.options.group_pattern.as_ref().or(remembered.as_ref()) else {
        return Ok(());
    };
    entries.iter_mut().for_each(|entry| entry.group = search(pattern, &entry.path, true));
    let mut strays: Vec<&mut Entry> =
        entries.iter_mut().filter(|entry| entry.group.is_none()).collect();
    let count = strays.len();
    let Some(first) = strays.first().map(|entry| entry.path.clone()) else {
        return Ok(());
    };
    strays.iter_mut().for_each(|entry| entry.group = Some(shown(&entry.path)));
    if count == entries.len() {
        entries.iter_mut().for_each(|entry| entry.group = None);
        if context.options.group_pattern.is_some() {
            return Err(DataError::file(
                &first,
                "--group-pattern matches neither this path nor any other; correct it",
            ));
        }
    } else if context.expected.is_none() {
        let files = counted(count, "file");
        context.note(
            &first,
            format!("--group-pattern misses {files} such as this, so each is a group of its own"),
        );
    }
    Ok(())
}
