//! The way in: sends each path to the reader for its format.

use std::path::{Path, PathBuf};

use crate::base::data_error::DataError;
use crate::base::text::{listed, shown};
use crate::data::assemble::context::Context;
use crate::data::assemble::file::read_file;
use crate::data::assemble::join::join;
use crate::data::assemble::listing::{Listing, file_name, has_picture_ending};
use crate::data::assemble::options::{Labels, ReadOptions};
use crate::data::assemble::part::Part;
use crate::data::assemble::{folder, label_file};
use crate::data::formats::picture;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;

/// What a `read` function found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The samples; the training samples if [`test`](Self::test) is set.
    pub data: Dataset,
    /// The samples that the source itself sets aside for testing: a `test` folder beside `train`,
    /// or `x_test` beside `x_train`. They have the shape of [`data`](Self::data).
    pub test: Option<Dataset>,
    /// What was guessed and what was left out. Show these to the user.
    pub notes: Vec<String>,
    /// Every file that was read, for its samples or its labels. No output should replace one.
    pub files: Vec<PathBuf>,
}

/// Reads labelled samples from files and folders, and joins them, matching labels by name.
///
/// ```
/// use plr_train::data::{ReadOptions, read};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("fruit.csv");
/// std::fs::write(&path, "weight;fruit\n150,5;apple\n8,2;cherry\n")?;
/// let loaded = read(&[path], &ReadOptions::default())?;
/// assert_eq!(loaded.data.classes(), ["apple", "cherry"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(paths: &[PathBuf], options: &ReadOptions) -> Result<Loaded, DataError> {
    load(paths, options, None, Labels::Required)
}

/// Like [`read`], but samples without labels are no error: they make an unlabelled set.
pub fn read_any(paths: &[PathBuf], options: &ReadOptions) -> Result<Loaded, DataError> {
    load(paths, options, None, Labels::Ignored)
}

/// Reads samples for a model that exists already. Pictures are resized to its shape, flat rows
/// are scaled as its training file was, and columns are matched by name.
///
/// ```
/// use plr_train::data::{Dataset, Expected, Labels, ReadOptions, read_like};
///
/// let training = Dataset::from_table(2, vec![1.0, 2.0, 3.0, 4.0], &["a", "b"])?;
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("new.csv");
/// std::fs::write(&path, "5,6\n")?;
/// let expected = Expected::of(&training);
/// let loaded = read_like(&[path], &ReadOptions::default(), &expected, Labels::Ignored)?;
/// assert_eq!((loaded.data.len(), loaded.data.is_labelled()), (1, false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_like(
    paths: &[PathBuf],
    options: &ReadOptions,
    expected: &Expected,
    labels: Labels,
) -> Result<Loaded, DataError> {
    load(paths, options, Some(expected), labels)
}

fn load(
    paths: &[PathBuf],
    options: &ReadOptions,
    expected: Option<&Expected>,
    labels: Labels,
) -> Result<Loaded, DataError> {
    let mut context = Context::new(options, expected, labels);
    if let Some((width, height)) = context.flat_size() {
        picture::check_size(width, height).map_err(DataError::Samples)?;
    }
    let mut parts = Vec::new();
    for path in label_files_last(paths.to_vec(), options) {
        if path.is_dir() {
            parts.extend(read_folder(&path, paths.len() > 1, &mut context)?);
        } else {
            parts.extend(read_file(&path, &mut context)?);
        }
    }
    let (for_testing, for_training): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.is_test);
    if for_training.is_empty() {
        return Err(DataError::Samples("no file or folder with samples was given".into()));
    }
    let mut data = join(for_training, &mut context)?;
    data.labels_file.clone_from(&options.labels);
    let like_data = Expected::of(&data);
    let mut context = Context { expected: Some(&like_data), ..context };
    let test = (!for_testing.is_empty()).then(|| join(for_testing, &mut context)).transpose()?;
    let files = [context.files, context.label_files, Vec::from_iter(options.labels.clone())];
    Ok(Loaded { data, test, notes: context.notes, files: files.concat() })
}

/// Moves back the files that may only hold another's labels, until that is known.
fn label_files_last(mut paths: Vec<PathBuf>, options: &ReadOptions) -> Vec<PathBuf> {
    let beside = paths
        .iter()
        .filter(|path| !has_picture_ending(path))
        .filter_map(|path| label_file::beside(path));
    let labels: Vec<PathBuf> = beside.chain(options.labels.clone()).collect();
    paths.sort_by_key(|path| labels.contains(path));
    paths
}

fn read_folder(
    root: &Path,
    is_one_of_many: bool,
    context: &mut Context,
) -> Result<Vec<Part>, DataError> {
    let listing = Listing::of(root)?;
    if !listing.pictures.is_empty() {
        context.files.extend(listing.pictures.iter().cloned());
        return folder::read(root, listing, is_one_of_many, context);
    }
    let mut files = listing.others.clone();
    files.retain(|file| {
        let is_packed_twin = file.extension().is_some_and(|ending| ending == "gz")
            && listing.others.contains(&file.with_extension(""));
        file.parent() == Some(root) && file.is_file() && !is_packed_twin && !has_word(file, &PROSE)
    });
    let mut files = label_files_last(files, context.options);
    if files.is_empty() {
        return Err(DataError::file(
            root,
            "the folder holds no PNG, JPEG, Netpbm or BMP pictures and no data files of its own; \
             pass the files themselves",
        ));
    }
    let is_split = files.iter().any(|file| has_word(file, &TRAINING) && !has_word(file, &TESTING));
    let is_test = |file: &PathBuf| is_split && has_word(file, &TESTING);
    files.sort_by_key(is_test);
    let mut parts = Vec::new();
    let mut names = Vec::new();
    for file in &files {
        let found = read_file(file, context)?;
        if !found.is_empty() {
            let role = if is_test(file) { " (the test set)" } else { "" };
            names.push(format!("{}{role}", shown(file.strip_prefix(root).unwrap_or(file))));
        }
        parts.extend(
            found.into_iter().map(|part| Part { is_test: part.is_test || is_test(file), ..part }),
        );
    }
    context.note(root, format!("read the samples in {}", listed(names)));
    Ok(parts)
}

const TRAINING: [&str; 4] = ["train", "training", "tra", "trn"];
const TESTING: [&str; 5] = ["test", "testing", "tes", "tst", "t10k"];
const PROSE: [&str; 10] = ["md", "names", "pdf", "html", "json", "py", "ipynb", "plr", "sh", "rst"];

fn has_word(file: &Path, words: &[&str]) -> bool {
    let name = file_name(file).to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
}
