//! The way in: sends each path to the reader for its format.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::base::data_error::DataError;
use crate::base::text::{file_name, listed, shown};
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::file::read_file;
use crate::data::assemble::join::join;
use crate::data::assemble::options::{Labels, ReadOptions};
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::sources::entry::Entry;
use crate::data::assemble::sources::{folder, labelling};
use crate::data::assemble::table::restated;
use crate::data::assemble::{applicable, label_file};
use crate::data::formats::table::sheet::NO_ROWS;
use crate::data::formats::table::text::UNKNOWN_FORMAT;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::labels;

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
    #[doc(hidden)]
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
/// use plr_train::data::{Labels, ReadOptions, read_like};
///
/// # let (_, model) = plr_train::unstable::trained()?;
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("new.csv");
/// std::fs::write(&path, ["0"; 64].join(","))?;
/// let loaded = read_like(&[path], &ReadOptions::default(), &model.expected(), Labels::Ignored)?;
/// assert_eq!(model.predict(&loaded.data)?.len(), 1);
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
    applicable::check_values(&context)?;
    let mut entries = folder::entries(paths, &mut context)?;
    let (apart, label_source) = labelling::label(&mut entries, &mut context)?;
    let mut parts = read_entries(entries, apart, &mut context)?;
    restated::leave_out(&mut parts, &mut context);
    for part in &mut parts {
        part.schema.label_source.clone_from(&label_source);
        part.schema.skips_bad_rows = options.skip_bad_rows;
        part.schema.group_pattern = options.group_pattern.as_ref().map(|it| it.text().to_owned());
    }
    let (for_testing, for_training): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.is_test);
    if for_training.is_empty() {
        return Err(DataError::Samples("no file or folder with samples was given".into()));
    }
    let mut data = join(for_training, &mut context)?;
    applicable::check(&data, &context)?;
    data.labels_file.clone_from(&options.labels);
    data.provenance.losses.extend(lost_classes(&data, &context));
    let like_data = Expected::of(&data);
    let mut context = context.expecting(&like_data);
    let test = (!for_testing.is_empty()).then(|| join(for_testing, &mut context)).transpose()?;
    let files = [context.files, context.label_files, Vec::from_iter(options.labels.clone())];
    Ok(Loaded { data, test, notes: context.notes, files: files.concat() })
}

fn read_entries(
    mut entries: Vec<Entry>,
    apart: Apart,
    context: &mut Context,
) -> Result<Vec<Part>, DataError> {
    // A file that may only hold another's labels waits until that is known.
    let others = entries.iter().filter(|entry| !entry.is_picture);
    let beside = others.filter_map(|entry| label_file::beside(&entry.path));
    let label_files: HashSet<PathBuf> = beside.chain(context.options.labels.clone()).collect();
    entries.sort_by_key(|entry| (label_files.contains(&entry.path), entry.is_test));
    let mut parts = Vec::new();
    let mut names = Vec::new();
    let mut first_refusal = None;
    let are_together = |a: &Entry, b: &Entry| {
        a.is_picture && b.is_picture && (&a.root, a.is_test) == (&b.root, b.is_test)
    };
    for entries in entries.chunk_by(are_together) {
        let entry = &entries[0];
        if entry.is_picture {
            parts.push(pictures(entries, context));
        } else if !context.label_files.contains(&entry.path) {
            match read_file(entry, apart, context) {
                Ok(found) => parts.extend(found),
                Err(error) if !entry.is_named() && holds_no_samples(&error) => {
                    context.notes.push(format!("left out {error}"));
                    first_refusal.get_or_insert(error);
                    continue;
                }
                Err(error) => return Err(error),
            }
            let role = if entry.is_test { " (the test set)" } else { "" };
            names.extend(
                (entry.label.is_none() && !entry.is_named()).then(|| shown(&entry.path) + role),
            );
        }
    }
    if !names.is_empty() {
        context.notes.push(format!("read the samples in {}", listed(names)));
    }
    first_refusal.filter(|_| parts.is_empty()).map_or(Ok(parts), Err)
}

/// Whether a file is notes or the like, and not damaged data.
fn holds_no_samples(error: &DataError) -> bool {
    matches!(error, DataError::File { problem, .. } if problem.starts_with(NO_ROWS) || problem == UNKNOWN_FORMAT)
}

/// The pictures of one folder make one part, so that they are decoded in parallel.
fn pictures(entries: &[Entry], context: &mut Context) -> Part {
    let Entry { root, is_test, .. } = &entries[0];
    let files: Vec<PathBuf> = entries.iter().map(|entry| entry.path.clone()).collect();
    context.files.extend_from_slice(&files);
    context.pending_note.take().inspect(|note| context.note(root, note));
    let labels = entries.iter().map(|entry| entry.label.clone()).collect();
    let groups = entries.iter().map(|entry| entry.group.clone()).collect();
    Part { is_test: *is_test, groups, ..Part::new(root, Content::Files(files), labels) }
}

fn lost_classes(data: &Dataset, context: &Context) -> Option<String> {
    let is_class = |folder: &&PathBuf| data.classes().contains(&labels::tidy(&file_name(folder)));
    let (found, lost): (Vec<_>, Vec<_>) = context.class_folders.iter().partition(is_class);
    (!found.is_empty() && !lost.is_empty()).then(|| {
        let lost = listed(lost.into_iter().map(|folder| shown(folder)));
        format!("no sample could be read in these class folders, so they are no classes: {lost}")
    })
}
