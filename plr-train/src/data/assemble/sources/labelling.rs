//! Labels files from outside: by a pattern, a list, their folders or their names.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::base::data_error::DataError;
use crate::base::text::{counted, file_name, quoted, shown};
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::sources::entry::{Entry, leave_out};
use crate::data::assemble::sources::list;
use crate::data::assemble::sources::places::{
    Found, by_pattern, for_a_model, for_training, search,
};
use crate::data::formats::sound::has_sound_ending;
use crate::data::set::layout::LabelSource;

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
    let are_sounds = entries.iter().all(|entry| has_sound_ending(&entry.path));
    if options.label_column.is_some()
        && stated_list.is_none()
        && context.owns_flags()
        && (are_sounds || entries.iter().all(|entry| entry.is_picture))
        && let Some(first) = entries.first()
    {
        let problem = "--label-column is about tables, and the data holds none; leave it out";
        return Err(DataError::file(&first.root, problem));
    }
    let (apart, source, lack) = if options.one_class.is_some() {
        assign(entries, vec![options.one_class.clone(); paths.len()]);
        (Apart::Stated, LabelSource::Within, "")
    } else if let Some(pattern) = &options.label_pattern {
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
        || options.label_column.is_some()
            && !has_pictures
            && !are_sounds
            && context.expected.is_none()
    {
        (Apart::No, LabelSource::Within, "")
    } else if !fits_remembered_pattern(entries, context) && by_lists(entries, context)? {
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

fn fits_remembered_pattern(entries: &[Entry], context: &Context) -> bool {
    let Some(LabelSource::Pattern(text)) = context.schema().map(|schema| &schema.label_source)
    else {
        return false;
    };
    text.parse().is_ok_and(|pattern| by_pattern(entries, &pattern).iter().all(Option::is_some))
}

fn assign(entries: &mut [Entry], found: Found) {
    entries.iter_mut().zip(found).for_each(|(entry, label)| entry.label = label);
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
