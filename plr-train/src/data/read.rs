//! The way in. At each stage the rules are guessed, unless a model has them, and then applied.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{file_name, listed, shown};
use crate::data::apply::part::{Content, Part};
use crate::data::files::entry::Entry;
use crate::data::files::folder::Files;
use crate::data::files::label_file;
use crate::data::log::{Fallible, Log};
use crate::data::rules::matching;
use crate::data::rules::options::{Labels, ReadOptions};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::{Expected, Form};
use crate::data::set::labels;
use crate::data::set::layout::LabelSource;
use crate::data::{apply, flags, guess};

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
) -> Fallible<Loaded> {
    options.check()?;
    let (rules, form) = match expected {
        Some(expected) => Rules::of_model(options, expected, labels)?,
        None => (Rules::of_flags(options, labels), None),
    };
    let mut reading = Reading { rules, form, log: Log::default() };
    let mut files = Files::find(paths, options, &mut reading.log)?;
    let no_samples = || DataError::Samples("no file or folder with samples was given".into());
    files.entries.first().ok_or_else(no_samples)?;
    reading.label(&mut files)?;
    let count = files.entries.len();
    let (test, training): (Vec<_>, Vec<_>) =
        reading.parts(files.entries)?.into_iter().partition(|it| it.is_test);
    training.first().ok_or_else(no_samples)?;
    let mut data = reading.join(training)?;
    data.labels_file.clone_from(&options.labels);
    data.provenance.losses.extend(lost_classes(&data, &files.class_folders));

    let like_data = Expected::of(&data);
    let rules = Rules { classes: &like_data.classes, owns_flags: false, ..reading.rules };
    let mut reading = Reading { rules, form: Some(like_data.form), log: reading.log };
    let mut test = (!test.is_empty()).then(|| reading.join(test)).transpose()?;
    let Log { notes, files, label_files, unreadable, .. } = reading.log;
    for set in [&mut data].into_iter().chain(&mut test) {
        set.provenance.unreadable_share = unreadable as f64 / count as f64;
    }
    let files = [files, label_files, Vec::from_iter(options.labels.clone())].concat();
    Ok(Loaded { data, test, notes, files })
}

const NO_RECORDINGS: &str = "it is a recording, but the training data is pictures or single rows";

struct Reading<'a> {
    rules: Rules<'a>,
    /// The kind and the size of the samples. With none, the rules are yet to be guessed.
    form: Option<Form>,
    log: Log,
}

impl Reading<'_> {
    fn label(&mut self, files: &mut Files) -> Fallible<()> {
        let Self { rules, form, log } = self;
        let (source, outer, found) = match apply::labels::stated(files, rules, log)? {
            Some(stated) => stated,
            None if form.is_some() => apply::labels::by_rules(&files.entries, rules),
            None => guess::labels::outer(&files.entries, rules, log)?,
        };
        let entries = &mut files.entries;
        entries.iter_mut().zip(found).for_each(|(entry, label)| entry.label = label);
        rules.outer_label = outer;
        match entries.iter().find(|entry| !entry.sensors.is_empty() || !entry.stretches.is_empty())
        {
            Some(entry) if form.is_some() && !rules.are_recordings => {
                return Err(DataError::file(&entry.path, NO_RECORDINGS));
            }
            found => rules.are_recordings |= found.is_some(),
        }
        files.class_folders.retain(|_| source == LabelSource::Folder);
        // Pictures in class folders are the usual case, which takes no room in a model.
        if form.is_none() && !(entries[0].is_picture && source == LabelSource::Folder) {
            rules.schema.label_source = source;
        }
        flags::check_labels(entries, rules)?;
        apply::labels::leave_out_unlabelled(entries, rules, log)?;
        apply::labels::group(entries, rules, log)
    }

    fn parts(&mut self, mut entries: Vec<Entry>) -> Fallible<Vec<Part>> {
        let Self { rules, form, log } = self;
        // A file that may only hold another's labels waits until that is known.
        let beside = entries
            .iter()
            .filter(|it| !it.is_picture)
            .filter_map(|it| label_file::beside(&it.path));
        let label_files: HashSet<PathBuf> = beside.chain(rules.options.labels.clone()).collect();
        entries.sort_by_key(|entry| (label_files.contains(&entry.path), entry.is_test));
        let (mut parts, mut names, mut refusal) = (Vec::new(), Vec::new(), None);
        let mut has_columns = form.is_some();
        // The pictures of one folder make one part, so that they are decoded in parallel.
        let are_together = |a: &Entry, b: &Entry| {
            a.is_picture && b.is_picture && (&a.root, a.is_test) == (&b.root, b.is_test)
        };
        for entries in entries.chunk_by(are_together) {
            let entry = &entries[0];
            if entry.is_picture {
                parts.push(apply::file::pictures(entries, log));
                continue;
            } else if log.label_files.contains(&entry.path) {
                continue;
            }
            let roles = if has_columns { matching::roles } else { guess::columns::roles };
            match apply::file::read(entry, roles, rules, log) {
                Ok(found) => {
                    has_columns = has_columns || adopt_columns(&found[0], rules);
                    parts.extend(found);
                    let role = if entry.is_test { " (the test set)" } else { "" };
                    if !entry.is_labelled() && !entry.is_named() {
                        names.push(shown(&entry.path) + role);
                    }
                }
                Err(error) if !entry.is_named() && apply::file::holds_no_samples(&entry.path) => {
                    log.notes.push(format!("left out {error}"));
                    log.unreadable += usize::from(entry.is_labelled());
                    refusal.get_or_insert(error);
                }
                Err(error) => return Err(error),
            }
        }
        if !names.is_empty() {
            log.notes.push(format!("read the samples in {}", listed(names)));
        }
        if form.is_none() {
            guess::rows::refuse_quantity(&parts, rules)?;
            guess::rows::leave_out_label_copies(&mut parts, rules, log);
        }
        refusal.filter(|_| parts.is_empty()).map_or(Ok(parts), Err)
    }

    fn join(&mut self, mut parts: Vec<Part>) -> Fallible<Dataset> {
        let Self { rules, form, log } = self;
        let recording =
            parts.iter().find(|it| matches!(it.content, Content::Sound | Content::Signals(_)));
        if let Some(part) = recording.filter(|_| form.is_some() && !rules.are_recordings) {
            return Err(DataError::file(&part.path, NO_RECORDINGS));
        } else if recording.is_some() || rules.are_recordings {
            flags::check(&parts, false, rules)?;
            rules.are_recordings = true;
            return self.join_recordings(parts);
        } else if form.is_none() {
            guess::rows::sparse(&parts, rules)?;
            for part in parts.iter().take(20).filter(|_| rules.flat_size.is_none()) {
                guess::rows::hint(part).inspect(|hint| log.note_once(&part.path, hint));
            }
        }
        apply::rows::fill_in(&mut parts, rules, log)?;
        let width = match *form {
            Some(Form::Table { columns }) => Some(columns),
            Some(_) => None,
            None => guess::rows::width(&parts[0], rules),
        };
        flags::check(&parts, width.is_none(), rules)?;
        if let Some(width) = width {
            rules.widths = vec![width];
            return apply::rows::join(parts, width, rules);
        }
        for part in &mut parts {
            let size = apply::pictures::unfold(part, rules).in_file(&part.path)?;
            if form.is_none() && rules.schema.crop.is_some() {
                rules.schema.uncropped = size.or(rules.schema.uncropped);
            }
        }
        if let Some(Form::Pictures { shape, source }) = *form {
            return apply::pictures::join(parts, shape, source, rules, log);
        }
        let (shape, source) = guess::pictures::shapes(&parts, rules, log)?;
        let mut data = apply::pictures::join(parts, shape, source, rules, log)?;
        guess::pictures::settle_colour(&mut data, rules, log);
        Ok(data)
    }

    fn join_recordings(&mut self, parts: Vec<Part>) -> Fallible<Dataset> {
        let Self { rules, form, log } = self;
        let (cut, are_sounds) = match *form {
            Some(Form::Sounds(cut)) => (Some(cut), true),
            Some(Form::Signals(cut)) => (Some(cut), false),
            _ => (None, parts.iter().any(|part| matches!(part.content, Content::Sound))),
        };
        if are_sounds {
            let headers = apply::sounds::headers(&parts)?;
            let cut = cut.map_or_else(|| guess::recordings::sounds(&headers, rules), Ok)?;
            return apply::sounds::join(parts, &headers, cut, rules, log);
        }
        let mut takes = Vec::new();
        for part in parts {
            takes.extend(apply::take::takes(part, rules, log)?);
        }
        let cut = cut.map_or_else(|| guess::recordings::signals(&mut takes, rules, log), Ok)?;
        let mut data = apply::signals::join(takes, cut, rules, log)?;
        if form.is_none() {
            log.lost_class.take().map_or(Ok(()), Err)?;
            rules.schema.steady_classes = guess::gestures::steady_classes(&data, rules);
            data.schema.clone_from(&rules.schema);
        }
        Ok(apply::rest::leave_out(data, rules, log))
    }
}

/// Makes the columns of the first table the rule for all others, if this part is one.
fn adopt_columns(part: &Part, rules: &mut Rules) -> bool {
    rules.schema.first_index = rules.schema.first_index.or(part.schema.first_index);
    let width = match &part.content {
        Content::Rows(width, _) => *width,
        Content::Signals(signals) => signals.channels,
        _ => return false,
    };
    let (schema, own) = (&mut rules.schema, part.schema.clone());
    (schema.columns, schema.layout, schema.is_capture) = (own.columns, own.layout, own.is_capture);
    (schema.label_position, schema.label_name) = (own.label_position, own.label_name);
    (schema.group_name, schema.has_microbit_axes) = (own.group_name, own.has_microbit_axes);
    if rules.flat_size.is_none() {
        rules.widths = vec![width];
    }
    (rules.columns, rules.checks_columns) = (None, false);
    true
}

fn lost_classes(data: &Dataset, folders: &[PathBuf]) -> Option<String> {
    let is_class = |folder: &&PathBuf| data.classes().contains(&labels::tidy(&file_name(folder)));
    let (found, lost): (Vec<_>, Vec<_>) = folders.iter().partition(is_class);
    (!found.is_empty() && !lost.is_empty()).then(|| {
        let lost = listed(lost.into_iter().map(|folder| shown(folder)));
        format!("no sample could be read in these class folders, so they are no classes: {lost}")
    })
}
