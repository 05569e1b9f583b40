//! Finds the pictures in a folder, and their labels.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::{counted, listed, quoted, shown};
use super::input::{Format, Input};
use super::part::{Content, Part, Reading};
use super::{DataError, Labels, label_file, labels};

/// A file with one of these endings is meant as a picture, so it is named if it cannot be read.
const PICTURE_ENDINGS: [&str; 16] = [
    "avif", "bmp", "gif", "heic", "heif", "jpeg", "jpg", "jxl", "pam", "pbm", "pgm", "png", "ppm",
    "tif", "tiff", "webp",
];

/// The files below a folder, in natural order, without hidden ones and the litter of desktops.
#[derive(Default)]
pub(super) struct Listing {
    pub pictures: Vec<PathBuf>,
    pub others: Vec<PathBuf>,
}

impl Listing {
    pub fn of(root: &Path) -> Result<Self, DataError> {
        let mut listing = Self::default();
        listing.walk(root, &mut Vec::new())?;
        Ok(listing)
    }

    fn walk(&mut self, folder: &Path, above: &mut Vec<PathBuf>) -> Result<(), DataError> {
        let failed = |cause| DataError::io(folder, cause);
        let real = folder.canonicalize().map_err(failed)?;
        if above.contains(&real) {
            // A link leads back to a folder that is being read.
            return Ok(());
        }
        above.push(real);
        let entries = fs::read_dir(folder).map_err(failed)?.map(|entry| Ok(entry?.path()));
        let mut paths: Vec<PathBuf> = entries.collect::<Result<_, _>>().map_err(failed)?;
        paths.retain(|path| !is_litter(&lower_name(path)));
        paths.sort_by(|a, b| labels::natural_order(&name(a), &name(b)));
        for path in paths {
            if path.is_dir() {
                self.walk(&path, above)?;
            } else if is_picture(&path) {
                self.pictures.push(path);
            } else {
                self.others.push(path);
            }
        }
        above.pop();
        Ok(())
    }
}

pub(super) fn name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn lower_name(path: &Path) -> String {
    name(path).to_lowercase()
}

fn is_litter(name: &str) -> bool {
    let stem = name.strip_suffix(".txt").or(name.strip_suffix(".md")).unwrap_or(name);
    name.starts_with('.')
        || ["__macosx", "@eadir", "thumbs.db", "desktop.ini"].contains(&name)
        || ["readme", "license", "licence", "copyright"].contains(&stem)
}

pub(super) fn has_picture_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    PICTURE_ENDINGS.iter().any(|known| ending == *known)
}

fn is_picture(path: &Path) -> bool {
    // Opening a named pipe would wait for ever.
    let is_special = path.exists() && !path.is_file();
    !is_special
        && (has_picture_ending(path)
            || Input::open(path).is_ok_and(|input| input.format == Format::Picture))
}

/// The pictures of a folder: one part, or two if it holds `train` and `test`.
/// `is_one_of_many` lets a folder without subfolders be a class.
pub(super) fn read(
    root: &Path,
    listing: Listing,
    is_one_of_many: bool,
    reading: &mut Reading,
) -> Result<Vec<Part>, DataError> {
    let Listing { mut pictures, mut others } = listing;
    others.retain(|path| Some(path) != reading.options.labels.as_ref());
    if !others.is_empty() {
        let files = counted(others.len(), "file");
        reading.note(root, format!("skipped {files} with no picture: {}", names(&others, root)));
    }
    let root = unwrapped(root, &pictures, is_one_of_many, reading);
    let folders = subfolders(&root, &pictures);
    let find = |names: &[&str]| {
        let folder = |name: &&str| folders.iter().find(|folder| folder.eq_ignore_ascii_case(name));
        names.iter().find_map(folder).map(|folder| root.join(folder))
    };
    let test = find(&["test", "testing", "val", "valid", "validation"]);
    let (Some(train), Some(test)) = (find(&["train", "training"]), test) else {
        return Ok(vec![labelled(&root, pictures, is_one_of_many, reading)?]);
    };
    let mut take =
        |folder: &Path| pictures.extract_if(.., |path| path.starts_with(folder)).collect();
    let (for_training, for_testing) = (take(&train), take(&test));
    reading.note(
        &root,
        format!("{} is the training set and {} the test set", shown(&train), shown(&test)),
    );
    leave_out(&root, &pictures, "outside those two folders", reading);
    let mut parts = vec![labelled(&train, for_training, false, reading)?];
    match labelled(&test, for_testing, false, reading) {
        Ok(part) => parts.push(Part { is_test: true, ..part }),
        // Competitions publish their test pictures without labels.
        Err(error) => reading.notes.push(format!("left out the test set: {error}")),
    }
    Ok(parts)
}

/// Steps into a lone folder that holds nothing but more folders, as unpacking an archive leaves.
fn unwrapped(
    root: &Path,
    pictures: &[PathBuf],
    is_one_of_many: bool,
    reading: &mut Reading,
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
    reading.note(root, format!("took the folders in {} as the classes", shown(&inner)));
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

fn leave_out(root: &Path, pictures: &[PathBuf], reason: &str, reading: &mut Reading) {
    if !pictures.is_empty() {
        let (count, names) = (counted(pictures.len(), "picture"), names(pictures, root));
        reading.note(root, format!("left out {count} {reason}: {names}"));
    }
}

/// Labels the pictures below `root`, which may also be the one picture itself.
pub(super) fn labelled(
    root: &Path,
    pictures: Vec<PathBuf>,
    may_be_class: bool,
    reading: &mut Reading,
) -> Result<Part, DataError> {
    let options = reading.options;
    let (found, reason): (Vec<Option<String>>, _) = if let Some(pattern) = &options.label_pattern {
        let label =
            |path: &PathBuf| pattern.find(&labels::tidy(&name(path))).map(labels::canonical);
        (pictures.iter().map(label).collect(), "whose name does not match --label-pattern")
    } else if let Some(file) = &options.labels {
        (label_file::by_name(file, &pictures, reading)?, "that the --labels file does not list")
    } else {
        let is_class = may_be_class && pictures.iter().any(|path| path.parent() == Some(root));
        let own = root.file_name().filter(|_| is_class && subfolders(root, &pictures).is_empty());
        let label =
            |path: &PathBuf| Some(labels::tidy(&own.or(subfolder(root, path))?.to_string_lossy()));
        (pictures.iter().map(label).collect(), "outside the class folders")
    };
    if reading.labels == Labels::Ignored {
        return Ok(Part::new(root, Content::Files(pictures), found.into_iter().collect()));
    }
    if found.iter().all(Option::is_none) {
        let example = quoted(&name(&pictures[0]));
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
    leave_out(root, &unlabelled, reason, reading);
    Ok(Part::new(root, Content::Files(kept), Some(found.into_iter().flatten().collect())))
}
