//! Finds the files of samples in a folder, their class folders, and those set aside for testing.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::{file_name, shown, spelled};
use crate::data::assemble::context::Context;
use crate::data::assemble::label_file;
use crate::data::assemble::sources::entry::{Entry, leave_out};
use crate::data::assemble::sources::list;
use crate::data::assemble::sources::listing::{Listing, Sort, is_picture};
use crate::data::assemble::sources::names::Split;
use crate::data::assemble::table::survey::{OwnLabel, own_label};
use crate::data::set::labels;

/// The files that the caller's paths stand for.
pub(crate) fn entries(paths: &[PathBuf], context: &mut Context) -> Result<Vec<Entry>, DataError> {
    let mut entries = Vec::new();
    for path in paths {
        if path.is_dir() {
            entries.extend(in_folder(path, paths.len() > 1, context)?);
        } else {
            entries.push(Entry::new(path.clone(), path, is_picture(path)));
        }
    }
    Ok(entries)
}

/// `is_one_of_many` lets a folder without subfolders be a class.
fn in_folder(
    root: &Path,
    is_one_of_many: bool,
    context: &mut Context,
) -> Result<Vec<Entry>, DataError> {
    let mut listing = Listing::of(root)?;
    listing
        .files
        .retain(|(path, _)| Some(path) != context.options.labels.as_ref() && !list::is_usual(path));
    let sort = listing.main_sort().ok_or_else(|| {
        DataError::file(
            root,
            "the folder holds no pictures, sounds, tables or arrays; pass the files themselves",
        )
    })?;
    let (files, others): (Vec<_>, Vec<_>) =
        listing.files.into_iter().partition(|file| file.1 == sort);
    let [mut files, mut others] =
        [files, others].map(|files| files.into_iter().map(|file| file.0).collect::<Vec<_>>());
    list::take_lists(&mut files, &mut others, context);
    leave_out(root, &others, "of another kind", context);
    if matches!(sort, Sort::Numbers | Sort::Json) {
        files = one_level(root, files, context);
    }
    let inner = if is_one_of_many { root.to_owned() } else { unwrapped(root, &files) };
    let mut sets = vec![(inner.clone(), false)];
    if let Some([training, test]) = split_folders(&inner, &files) {
        context.note(
            root,
            format!("{} is the training set and {} the test set", shown(&training), shown(&test)),
        );
        let is_outside =
            |path: &mut PathBuf| !path.starts_with(&training) && !path.starts_with(&test);
        let outside: Vec<_> = files.extract_if(.., is_outside).collect();
        leave_out(root, &outside, "outside those two folders", context);
        sets = vec![(training, false), (test, true)];
    }
    let mut entries = Vec::new();
    let is_split = sets.len() > 1;
    for (set, is_test) in sets {
        let files: Vec<_> = files.extract_if(.., |path| path.starts_with(&set)).collect();
        let top = if is_split { unwrapped(&set, &files) } else { set };
        let is_flat = subfolders(&top, &files).is_empty();
        if top != root && !is_split && !is_flat {
            context.note(root, format!("took the folders in {} as the classes", shown(&top)));
        }
        let own = top.file_name().filter(|_| is_one_of_many && is_flat && !is_split);
        if !is_test {
            let folders = listing.folders.iter().filter(|folder| folder.parent() == Some(&top));
            context.class_folders.extend(folders.cloned());
        }
        entries.extend(files.into_iter().map(|path| Entry {
            folder: own.or(subfolder(&top, &path)).map(|name| labels::tidy(&spelled(name))),
            is_test,
            ..Entry::new(path, root, sort == Sort::Picture)
        }));
    }
    if !is_split && sort != Sort::Picture {
        split_by_names(&mut entries);
    }
    Ok(entries)
}

/// The folder's own data files, or those in its subfolders, since the two are seldom alike.
fn one_level(root: &Path, files: Vec<PathBuf>, context: &mut Context) -> Vec<PathBuf> {
    let (own, deeper): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.parent() == Some(root));
    let is_whole_set = |file: &PathBuf| {
        label_file::beside(file).is_some()
            || match own_label(file, context) {
                Some(OwnLabel::Guessed(_)) => {
                    !context.reads_recordings() && context.flat_size().is_none()
                }
                found => !matches!(found, Some(OwnLabel::None | OwnLabel::Unclear)),
            }
    };
    if own.len() >= deeper.len() || own.iter().any(is_whole_set) {
        let reason = "in subfolders, which are read if they are passed themselves";
        leave_out(root, &deeper, reason, context);
        return own;
    }
    leave_out(root, &own, "outside the subfolders", context);
    deeper
}

/// Steps into a lone folder that holds nothing but more folders, as unpacking an archive leaves.
fn unwrapped(root: &Path, files: &[PathBuf]) -> PathBuf {
    let mut inner = root.to_owned();
    let mut sure = inner.clone();
    while let [only] = subfolders(&inner, files)[..]
        && files.iter().all(|path| subfolder(&inner, path).is_some())
    {
        // For a model's later files, a lone folder is as likely to be one class.
        let is_class = files.iter().any(|path| subfolder(&inner.join(only), path).is_none());
        let is_echo = inner.file_name() == Some(only);
        inner.push(only);
        if !is_class && (is_echo || subfolders(&inner, files).len() > 1) {
            sure.clone_from(&inner);
        }
    }
    sure
}

/// The folders of the training set and of the test set. The other words of their names must agree,
/// since `train_horn` and `test_tone` are classes.
fn split_folders(root: &Path, files: &[PathBuf]) -> Option<[PathBuf; 2]> {
    let named = |folder| Split::of(&spelled(folder)).map(|(split, rest)| (split, rest, folder));
    let mut splits: Vec<_> = subfolders(root, files).into_iter().filter_map(named).collect();
    splits.sort();
    let mut trainings = splits.iter().filter(|(split, ..)| *split == Split::Training);
    trainings.find_map(|(_, rest, training)| {
        let (.., test) =
            splits.iter().find(|(split, other, _)| *split != Split::Training && other == rest)?;
        Some([training, test].map(|folder| root.join(folder)))
    })
}

/// In a folder with a `train.csv`, a `test.csv` is the test set.
fn split_by_names(entries: &mut [Entry]) {
    let split = |entry: &Entry| Split::of(&file_name(&entry.path)).map(|(split, _)| split);
    let has = |wanted| entries.iter().any(|entry| split(entry) == Some(wanted));
    if has(Split::Training) && has(Split::Test) {
        for entry in entries {
            entry.is_test = split(entry) == Some(Split::Test);
            entry.is_split_by_name = true;
        }
    }
}

/// The folder directly below `root` in which a file lies, at whatever depth.
fn subfolder<'a>(root: &Path, path: &'a Path) -> Option<&'a OsStr> {
    path.parent()?.strip_prefix(root).ok()?.iter().next()
}

fn subfolders<'a>(root: &Path, files: &'a [PathBuf]) -> Vec<&'a OsStr> {
    let folders: BTreeSet<_> = files.iter().filter_map(|path| subfolder(root, path)).collect();
    folders.into_iter().collect()
}
