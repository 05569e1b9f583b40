//! Gives files the labels and groups that flags, lists and the rules call for.

use std::collections::HashSet;
use std::path::Path;

use crate::base::data_error::DataError;
use crate::base::text::{counted, file_name, quoted, shown};
use crate::data::files::entry::{Entry, Found, by_pattern, places};
use crate::data::files::folder::Files;
use crate::data::files::list;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::{OuterLabel, Rules};
use crate::data::set::background::is_usual_background;
use crate::data::set::layout::LabelSource;

/// Where labels outside the files come from, how they rank, and the label of each entry.
pub(crate) type Outer = (LabelSource, OuterLabel, Found);

/// Labels the entries as a flag or a list says. Nothing, if there is neither.
pub(crate) fn stated(
    files: &mut Files,
    rules: &mut Rules,
    log: &mut Log,
) -> Fallible<Option<Outer>> {
    let Files { entries, lists, .. } = files;
    let options = rules.options;
    let has_tables = entries.iter().any(|entry| !entry.is_picture && !entry.is_sound);
    let list = options.labels.as_ref().filter(|file| list::is_list(file, entries, rules));
    if options.one_class.is_some() {
        let found = vec![options.one_class.clone(); entries.len()];
        return Ok(Some((LabelSource::Within, OuterLabel::Stated, found)));
    } else if let Some(pattern) = &options.label_pattern {
        let source = LabelSource::Pattern(pattern.text().into());
        return Ok(Some((source, OuterLabel::Stated, by_pattern(entries, pattern))));
    } else if let Some(file) = list {
        list::label(file, &mut Vec::from_iter(entries.iter_mut()), rules, log)?;
        rules.labels_file = None;
        return Ok(Some((LabelSource::Within, OuterLabel::Stated, Vec::new())));
    } else if options.labels.is_some() {
        return Ok(Some((LabelSource::Within, OuterLabel::Absent, Vec::new())));
    } else if options.label_column.is_some() && has_tables
        || by_stored_pattern(entries, rules).is_some_and(|found| found.iter().all(Option::is_some))
    {
        return Ok(None);
    }
    // Class folders say all that a table of some other name would.
    if entries.iter().filter_map(|entry| entry.folder.as_ref()).collect::<HashSet<_>>().len() > 1 {
        lists.drain(..).for_each(|list| log.note(&list, "left out; pass it as --labels to use it"));
    }
    for file in std::mem::take(lists).into_iter().chain(list::beside(entries)) {
        let folder = file.parent().unwrap_or(&file);
        // A label track has the name of its recording.
        let is_track =
            entries.iter().any(|it| it.is_sound && it.path.file_stem() == file.file_stem());
        let is_meant = |path: &Path| {
            !is_track || path.file_stem() == file.file_stem() && path.parent() == Some(folder)
        };
        let below =
            entries.iter_mut().filter(|it| is_meant(&it.path) && it.path.starts_with(folder));
        list::label(&file, &mut Vec::from_iter(below), rules, log)?;
    }
    let is_listed = entries.iter().any(Entry::is_labelled);
    Ok(is_listed.then_some((LabelSource::FileName, OuterLabel::Implied, Vec::new())))
}

fn by_stored_pattern(entries: &[Entry], rules: &Rules) -> Option<Found> {
    match &rules.schema.label_source {
        LabelSource::Pattern(text) => Some(by_pattern(entries, &text.parse().ok()?)),
        _ => None,
    }
}

/// Looks where the rules have the labels, unless the known classes are plainly elsewhere.
pub(crate) fn by_rules(entries: &[Entry], rules: &Rules) -> Outer {
    // A recording of noise measures false alarms, whatever the model calls its background.
    let is_known = |it: &&String| {
        rules.classes.contains(it) || rules.are_recordings && is_usual_background(it)
    };
    let hits = |found: &Found| found.iter().flatten().filter(is_known).count();
    let is_any = |found: &Found| found.iter().any(Option::is_some);
    let source = rules.schema.label_source.clone();
    let [folders, parents, stems] = places(entries);
    // The working directory's name must not become a new class by accident.
    let meant_parent = |entry: &Entry| {
        let is_typed =
            !entry.is_named() || entry.path.parent().is_some_and(|it| it.file_name().is_some());
        let takes_any = is_typed || rules.classes.is_empty() || !rules.needs_labels();
        entry.parent().filter(|name| takes_any || is_known(&name))
    };
    let stored = match source {
        LabelSource::Pattern(_) => by_stored_pattern(entries, rules).unwrap_or_default(),
        LabelSource::FileName => stems.clone(),
        LabelSource::Folder if !is_any(&folders) => entries.iter().map(meant_parent).collect(),
        _ => folders.clone(),
    };
    // A picture named 3.png is more likely the third than a three.
    let is_numbered = stems.iter().flatten().all(|stem| stem.parse::<u64>().is_ok());
    let is_in_folders =
        is_any(&folders) && matches!(source, LabelSource::Within | LabelSource::Folder);
    let are_pictures = entries.iter().any(|entry| entry.is_picture);
    let is_better = |other: &Found| {
        let is_enough = if is_in_folders { !are_pictures } else { 2 * hits(other) > entries.len() };
        hits(other) > hits(&stored) && is_enough
    };
    let mut others = [folders, parents].into_iter().chain((!is_numbered).then_some(stems));
    let found = others.find(is_better).unwrap_or(stored);
    match source == LabelSource::Within && !are_pictures || !is_any(&found) {
        true if hits(&found) > 0 => (source, OuterLabel::Fallback, found),
        true => (source, OuterLabel::Absent, Vec::new()),
        false => (source, OuterLabel::Implied, found),
    }
}

/// Leaves out the files that should have an outer label and lack it.
pub(crate) fn leave_out_unlabelled(
    entries: &mut Vec<Entry>,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<()> {
    let (options, first) = (rules.options, &entries[0]);
    let is_due = matches!(rules.outer_label, OuterLabel::Implied | OuterLabel::Stated);
    if rules.is_for_answers() || !is_due && !first.is_picture {
        return Ok(());
    } else if !entries.iter().any(|entry| !entry.is_test && entry.is_labelled()) {
        let example = quoted(&file_name(&first.path));
        let problem = match &options.labels {
            Some(file) => {
                format!("{} lists none of the file names, such as {example}", shown(file))
            }
            _ if !first.is_picture || !rules.needs_labels() => return Ok(()),
            _ => format!(
                "the pictures have no labels; put each class in a subfolder, or pass \
                 --label-pattern REGEX if names such as {example} hold the label, or --labels FILE \
                 with a table of file name and label. To find anomalies with no labels, train with \
                 --normal"
            ),
        };
        return Err(DataError::file(&first.root, problem));
    }
    let has_pattern = options.label_pattern.is_some();
    let reason = if has_pattern {
        "whose name does not match --label-pattern"
    } else {
        "that no class folder or list gives one label"
    };
    // A file that the caller named may have labels of its own.
    let is_lost =
        |it: &mut Entry| !it.is_labelled() && (it.is_picture || !it.is_named() || has_pattern);
    let lost: Vec<Entry> = entries.extract_if(.., is_lost).collect();
    for lost in lost.chunk_by(|a, b| a.root == b.root || a.is_named() && b.is_named()) {
        log.left_out(&lost[0].root, &Vec::from_iter(lost.iter().map(|it| it.path.clone())), reason);
    }
    Ok(())
}

pub(crate) fn group(entries: &mut [Entry], rules: &Rules, log: &mut Log) -> Fallible<()> {
    let Some(pattern) = rules.schema.group_pattern.as_ref().and_then(|text| text.parse().ok())
    else {
        return Ok(());
    };
    entries.iter_mut().for_each(|entry| entry.group = entry.search(&pattern, true));
    let total = entries.len();
    let missed = Vec::from_iter(entries.iter_mut().filter(|entry| entry.group.is_none()));
    if missed.len() == total && rules.options.group_pattern.is_some() {
        let problem = "--group-pattern matches neither this path nor any other; correct it";
        return Err(DataError::file(&missed[0].path, problem));
    } else if (1..total).contains(&missed.len()) {
        let files = counted(missed.len(), "file");
        log.note(
            &missed[0].path,
            format!("--group-pattern misses {files} such as this, so each is a group of its own"),
        );
        missed.into_iter().for_each(|entry| entry.group = Some(shown(&entry.path)));
    }
    Ok(())
}
