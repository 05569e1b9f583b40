//! The way in: sends each path to the reader for its format.

use std::path::{Path, PathBuf};

use super::arrange::{Habit, arrange};
use super::array::Array;
use super::bundle::{self, Variable};
use super::error::{InFile, Parsed, listed, shown};
use super::folder::Listing;
use super::input::{Format, Input};
use super::join::join;
use super::part::{Content, Part, Reading};
use super::{DataError, Dataset, Expected, Labels, ReadOptions};
use super::{folder, idx, label_file, libsvm, matlab, npy, table};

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
    let mut reading = Reading {
        options,
        labels,
        expected,
        first_table: None,
        label_files: Vec::new(),
        notes: Vec::new(),
    };
    if let Some((width, height)) = reading.flat_size() {
        super::picture::check_size(width, height).map_err(DataError::Samples)?;
    }
    let mut parts = Vec::new();
    for path in label_files_last(paths.to_vec(), options) {
        if path.is_dir() {
            parts.extend(read_folder(&path, paths.len() > 1, &mut reading)?);
        } else {
            parts.extend(read_file(&path, &mut reading)?);
        }
    }
    let (for_testing, for_training): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.is_test);
    if for_training.is_empty() {
        return Err(DataError::Samples("no file or folder with samples was given".into()));
    }
    let mut data = join(for_training, &mut reading)?;
    data.labels_file.clone_from(&options.labels);
    let like_data = Expected::of(&data);
    let mut reading = Reading { expected: Some(&like_data), ..reading };
    let test = (!for_testing.is_empty()).then(|| join(for_testing, &mut reading)).transpose()?;
    Ok(Loaded { data, test, notes: reading.notes })
}

/// Moves back the files that may only hold another's labels, until that is known.
fn label_files_last(mut paths: Vec<PathBuf>, options: &ReadOptions) -> Vec<PathBuf> {
    let beside = paths
        .iter()
        .filter(|path| !folder::has_picture_ending(path))
        .filter_map(|path| label_file::beside(path));
    let labels: Vec<PathBuf> = beside.chain(options.labels.clone()).collect();
    paths.sort_by_key(|path| labels.contains(path));
    paths
}

fn read_folder(
    root: &Path,
    is_one_of_many: bool,
    reading: &mut Reading,
) -> Result<Vec<Part>, DataError> {
    let listing = Listing::of(root)?;
    if !listing.pictures.is_empty() {
        return folder::read(root, listing, is_one_of_many, reading);
    }
    let mut files = listing.others.clone();
    files.retain(|file| {
        let is_packed_twin = file.extension().is_some_and(|ending| ending == "gz")
            && listing.others.contains(&file.with_extension(""));
        file.parent() == Some(root) && file.is_file() && !is_packed_twin && !has_word(file, &PROSE)
    });
    let mut files = label_files_last(files, reading.options);
    if files.is_empty() {
        return Err(DataError::file(
            root,
            "the folder holds no PNG, JPEG, Netpbm or BMP pictures and no data files of its own; pass the files themselves",
        ));
    }
    let is_split = files.iter().any(|file| has_word(file, &TRAINING) && !has_word(file, &TESTING));
    let is_test = |file: &PathBuf| is_split && has_word(file, &TESTING);
    files.sort_by_key(is_test);
    let (mut parts, mut names) = (Vec::new(), Vec::new());
    for file in &files {
        let found = read_file(file, reading)?;
        if !found.is_empty() {
            let role = if is_test(file) { " (the test set)" } else { "" };
            names.push(format!("{}{role}", shown(file.strip_prefix(root).unwrap_or(file))));
        }
        parts.extend(
            found.into_iter().map(|part| Part { is_test: part.is_test || is_test(file), ..part }),
        );
    }
    reading.note(root, format!("read the samples in {}", listed(names)));
    Ok(parts)
}

const TRAINING: [&str; 4] = ["train", "training", "tra", "trn"];
const TESTING: [&str; 5] = ["test", "testing", "tes", "tst", "t10k"];
const PROSE: [&str; 10] = ["md", "names", "pdf", "html", "json", "py", "ipynb", "plr", "sh", "rst"];

fn has_word(file: &Path, words: &[&str]) -> bool {
    let name = folder::name(file).to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word))
}

fn read_file(path: &Path, reading: &mut Reading) -> Result<Vec<Part>, DataError> {
    if reading.label_files.iter().any(|file| file == path) {
        return Ok(Vec::new());
    }
    let input = Input::open(path)?;
    let parts = match input.format {
        Format::Picture => vec![folder::labelled(path, vec![path.to_owned()], false, reading)?],
        Format::Text => vec![read_text(path, input, reading)?],
        Format::Zip => bundle::read(path, arrays(path, input)?, Habit::SamplesFirst, reading)?,
        Format::Matlab => bundle::read(path, arrays(path, input)?, Habit::PicturesLast, reading)?,
        format => {
            let array = lone_array(input).in_file(path)?;
            let labels = label_file::in_order(path, &array.ends(), reading)?;
            let part = arrange(path, array, labels, Habit::SamplesFirst, reading).in_file(path)?;
            vec![Part { is_idx: format == Format::Idx, ..part }]
        }
    };
    if reading.labels == Labels::Required && parts.iter().any(|part| part.labels.is_none()) {
        return Err(DataError::file(
            path,
            "the samples have no labels; pass --labels FILE, or --label-column first|last if a column holds them",
        ));
    }
    if let Content::Rows(columns, _) = parts[0].content {
        reading.first_table.get_or_insert_with(|| (columns, parts[0].schema.clone()));
    }
    Ok(parts)
}

fn read_text(path: &Path, input: Input, reading: &mut Reading) -> Result<Part, DataError> {
    let text = table::decode(input.into_bytes(path)?).in_file(path)?;
    let records = table::records(&text);
    let has_labels_apart =
        reading.labels_file().is_some() || label_file::lies_beside(path, records.len(), reading);
    let mut part = if libsvm::is_libsvm(&records) {
        libsvm::read(path, records, reading).in_file(path)?
    } else {
        table::read(path, records, has_labels_apart, reading).in_file(path)?
    };
    if part.labels.is_none() || reading.labels_file().is_some() {
        part.labels = label_file::in_order(path, &[part.content.len()], reading)?;
    }
    Ok(part)
}

/// The arrays in a binary file, with their names if it has any.
pub(super) fn arrays(path: &Path, input: Input) -> Result<Vec<Variable>, DataError> {
    match input.format {
        Format::Zip => npy::read_archive(input.into_bytes(path)?),
        Format::Matlab => matlab::read(&input.into_bytes(path)?),
        _ => {
            lone_array(input).map(|array| vec![Variable { name: String::new(), array: Ok(array) }])
        }
    }
    .in_file(path)
}

fn lone_array(mut input: Input) -> Parsed<Array> {
    match input.format {
        Format::Idx => idx::read(input),
        Format::Npy => npy::read(&mut input.reader, input.most_bytes),
        Format::Foreign(advice) => Err(advice.into()),
        _ => Err("this is a picture, where an array or a table is needed".into()),
    }
}
