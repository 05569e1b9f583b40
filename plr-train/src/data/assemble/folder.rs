//! Finds the pictures in a folder, and their labels.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::{counted, listed, quoted, shown};
use crate::data::assemble::context::Context;
use crate::data::assemble::listing::{Listing, file_name};
use crate::data::assemble::options::Labels;
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::picture_labels;
use crate::data::set::labels;

/// The pictures of a folder: one part, or two if it holds `train` and `test`.
/// `is_one_of_many` lets a folder without subfolders be a class.
pub(super) fn read(
    root: &Path,
    listing: Listing,
    is_one_of_many: bool,
    context: &mut Context,
) -> Result<Vec<Part>, DataError> {
    let Listing { mut pictures, mut others } = listing;
    others.retain(|path| Some(path) != context.options.labels.as_ref());
    if !others.is_empty() {
        let files = counted(others.len(), "file");
        context.note(root, format!("skipped {files} with no picture: {}", names(&others, root)));
    }
    let root = without_wrappers(root, &pictures, is_one_of_many, context);
    let folders = subfolders(&root, &pictures);
    let find = |names: &[&str]| {
        let folder = |name: &&str| folders.iter().find(|folder| folder.eq_ignore_ascii_case(name));
        names.iter().find_map(folder).map(|folder| root.join(folder))
    };
    let test = find(&["test", "testing", "val", "valid", "validation"]);
    let (Some(train), Some(test)) = (find(&["train", "training"]), test) else {
        return Ok(vec![labelled(&root, pictures, is_one_of_many, context)?]);
    };
    let mut take =
        |folder: &Path| pictures.extract_if(.., |path| path.starts_with(folder)).collect();
    let for_training = take(&train);
    let for_testing = take(&test);
    context.note(
        &root,
        format!("{} is the training set and {} the test set", shown(&train), shown(&test)),
    );
    leave_out(&root, &pictures, "outside those two folders", context);
    let mut parts = vec![labelled(&train, for_training, false, context)?];
    match labelled(&test, for_testing, false, context) {
        Ok(part) => parts.push(Part { is_test: true, ..part }),
        // Competitions publish their test pictures without labels.
        Err(error) => context.notes.push(format!("left out the test set: {error}")),
    }
    Ok(parts)
}

/// Steps into a lone folder that holds nothing but more folders, as unpacking an archive leaves.
fn without_wrappers(
    root: &Path,
    pictures: &[PathBuf],
    is_one_of_many: bool,
    context: &mut Context,
) -> PathBuf {
    let mut inner = root.to_owned();
    while let [only] = subfolders(&inner, pictures)[..]
        && pictures.iter().all(|path| subfolder(&inner.join(only), path).is_some())
    {
        inner.push(only);
    }
    // For a model's later files, a lone folder is as likely to be one class.
    let has_classes = subfolders(&inner, pictures).len() > 1;
    if inner == root || is_one_of_many || !has_classes {
        return root.to_owned();
    }
    context.note(root, format!("took the folders in {} as the classes", shown(&inner)));
    inner
}

/// The folder directly below `root` in which a file lies, at whatever depth.
fn subfolder<'a>(root: &Path, path: &'a Path) -> Option<&'a OsStr> {
    path.parent()?.strip_prefix(root).ok()?.iter().next()
}

fn subfolders<'a>(root: &Path, pictures: &'a [PathBuf]) -> Vec<&'a OsStr> {
    let folders: BTreeSet<_> = pictures.iter().filter_map(|path| subfolder(root, path)).collect();
    folders.into_iter().collect()
}

fn names(paths: &[PathBuf], root: &Path) -> String {
    listed(paths.iter().map(|path| shown(path.strip_prefix(root).unwrap_or(path))))
}

fn leave_out(root: &Path, pictures: &[PathBuf], reason: &str, context: &mut Context) {
    if !pictures.is_empty() {
        let count = counted(pictures.len(), "picture");
        let names = names(pictures, root);
        context.note(root, format!("left out {count} {reason}: {names}"));
    }
}

/// Labels the pictures below `root`, which may also be the one picture itself.
pub(super) fn labelled(
    root: &Path,
    pictures: Vec<PathBuf>,
    may_be_class: bool,
    context: &mut Context,
) -> Result<Part, DataError> {
    let options = context.options;
    let (found, reason): (Vec<Option<String>>, _) = if let Some(pattern) = &options.label_pattern {
        let label =
            |path: &PathBuf| pattern.find(&labels::tidy(&file_name(path))).map(labels::canonical);
        (pictures.iter().map(label).collect(), "whose name does not match --label-pattern")
    } else if let Some(file) = &options.labels {
        (picture_labels::by_name(file, &pictures, context)?, "that the --labels file does not list")
    } else {
        let is_class = may_be_class && pictures.iter().any(|path| path.parent() == Some(root));
        let own = root.file_name().filter(|_| is_class && subfolders(root, &pictures).is_empty());
        let label =
            |path: &PathBuf| Some(labels::tidy(&own.or(subfolder(root, path))?.to_string_lossy()));
        (pictures.iter().map(label).collect(), "outside the class folders")
    };
    if context.labels == Labels::Ignored {
        return Ok(Part::new(root, Content::Files(pictures), found.into_iter().collect()));
    }
    if found.iter().all(Option::is_none) {
        let example = quoted(&file_name(&pictures[0]));
        return Err(DataError::file(
            root,
            match (&options.label_pattern, &options.labels) {
                (Some(_), _) => {
                    format!("--label-pattern matches none of the file names, such as {example}")
                }
                (_, Some(file)) => {
                    format!("{} lists none of the file names, such as {example}", shown(file))
                }
                _ => format!(
                    "the pictures have no labels; put each class in a subfolder, or pass \
                 --label-pattern REGEX if names such as {example} hold the label, or --labels FILE \
                 with a table of file name and label"
                ),
            },
        ));
    }
    let mut has_label = found.iter().map(Option::is_some);
    let (kept, unlabelled): (Vec<_>, Vec<_>) =
        pictures.into_iter().partition(|_| has_label.next() == Some(true));
    leave_out(root, &unlabelled, reason, context);
    Ok(Part::new(root, Content::Files(kept), Some(found.into_iter().flatten().collect())))
}
