//! Sends one file to the reader for its format.

use std::path::Path;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::quoted;
use crate::data::apply::part::{Content, Part};
use crate::data::apply::table::{self, ChooseRoles};
use crate::data::apply::{arrays, channels};
use crate::data::files::entry::Entry;
use crate::data::files::label_file;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::spreadsheet::Workbook;
use crate::data::formats::table::cells::Separator;
use crate::data::formats::table::number::is_number;
use crate::data::formats::table::sheet::spread;
use crate::data::formats::table::text::{self, Record};
use crate::data::formats::{json, libsvm};
use crate::data::log::{Fallible, Log};
use crate::data::rules::released;
use crate::data::rules::value::{OuterLabel, Rules};

/// One part, or two if the file sets samples aside for testing.
pub(crate) fn read(
    entry: &Entry,
    roles: ChooseRoles,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Vec<Part>> {
    let path = &entry.path;
    let has_outer = entry.is_labelled() || rules.is_for_answers();
    let outer = if has_outer { rules.outer_label } else { OuterLabel::Absent };
    let opened = OpenFile::open(path)?;
    log.files.push(path.clone());
    let mut parts = match opened.format {
        Format::Picture => vec![Part::new(path, Content::Files(vec![path.clone()]), None)],
        format if format == Format::Sound || entry.is_sound => {
            vec![Part::new(path, Content::Sound, None)]
        }
        _ if !entry.sensors.is_empty() => vec![read_sensors(entry, rules, log)?],
        Format::Text => {
            vec![read_text(path, &opened.into_text(path)?.0, outer, roles, rules, log)?]
        }
        Format::Workbook => {
            let workbook = Workbook::read(&opened.into_bytes(path)?).in_file(path)?;
            let join = |log: &mut Log| join_sheets(path, &workbook, rules, log);
            let is_joined = rules.are_recordings
                && !released::takes_one_sheet(rules, || {
                    Some(join(&mut Log::default())?.ok()?.rows().0)
                });
            if let Some(joined) = is_joined.then(|| join(log)).flatten() {
                vec![joined.in_file(path)?]
            } else {
                let (text, note) = workbook.text(&|name| rules.may_be_class(name)).in_file(path)?;
                drop(workbook);
                note.inspect(|note| log.note(path, note));
                vec![read_text(path, &text, outer, roles, rules, log)?]
            }
        }
        _ => arrays::read(entry, opened, rules, log)?,
    };
    for part in &mut parts {
        let count = part.len();
        let each = |name: &Option<String>| name.clone().map(|name| vec![name; count]);
        if entry.is_labelled() && (part.labels.is_none() || outer == OuterLabel::Stated) {
            (part.labels, part.stretches) = (each(&entry.label), entry.stretches.clone());
        }
        part.groups = part.groups.take().or(each(&entry.group));
        part.is_test |= entry.is_test;
        if rules.needs_labels() && part.labels.is_none() && part.stretches.is_empty() {
            let problem = "the samples have no labels; pass --labels FILE, --label-column if a \
                column holds them, or --label-pattern '^[^.]+' if the file is named for its class. \
                To find anomalies with no labels, train with --normal";
            return Err(DataError::file(path, problem));
        }
    }
    Ok(parts)
}

pub(crate) fn pictures(entries: &[Entry], log: &mut Log) -> Part {
    let files = Vec::from_iter(entries.iter().map(|entry| entry.path.clone()));
    log.files.extend_from_slice(&files);
    let labels = entries.iter().map(|entry| entry.label.clone()).collect();
    let groups = entries.iter().map(|entry| entry.group.clone()).collect();
    let Entry { root, is_test, .. } = &entries[0];
    Part { is_test: *is_test, groups, ..Part::new(root, Content::Files(files), labels) }
}

fn read_sensors(entry: &Entry, rules: &Rules, log: &mut Log) -> Fallible<Part> {
    let mut sensors = Vec::new();
    for (name, path) in &entry.sensors {
        let (text, _) = OpenFile::open(path)?.into_text(path)?;
        log.files.push(path.clone());
        sensors.push((name.clone(), table::read_sensor(path, &text, rules, log).in_file(path)?));
    }
    channels::join(sensors, rules, log).in_file(&entry.path)
}

/// One recording of a workbook's sheets, if it has one for each of several sensors.
fn join_sheets(
    path: &Path,
    workbook: &Workbook,
    rules: &Rules,
    log: &mut Log,
) -> Option<Parsed<Part>> {
    let sheets = workbook.sensors()?;
    if let Some(others) = workbook.besides(&Vec::from_iter(sheets.iter().map(|it| it.0))) {
        log.note_once(path, format!("left out the sheets of no known sensor: {others}"));
    }
    let read = |(name, text): (&String, String)| {
        let part = table::read_sensor(path, &text, rules, log)
            .map_err(|it| format!("in the sheet {}: {it}", quoted(name)))?;
        Ok((name.clone(), part))
    };
    let sensors: Parsed<Vec<_>> = sheets.into_iter().map(read).collect();
    Some(sensors.and_then(|sensors| channels::join(sensors, rules, log)))
}

fn read_text(
    path: &Path,
    text: &str,
    outer: OuterLabel,
    roles: ChooseRoles,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Part> {
    let records = text::records(text);
    // An object a line is a table of pairs.
    let is_object = |it: &&Record| it.text.starts_with('{') && it.text.trim_end().ends_with('}');
    if json::is_json(text) && records.iter().take(2).filter(is_object).count() < 2 {
        return json::read(text)
            .and_then(|it| channels::of_export(path, it, rules, log))
            .in_file(path);
    }
    let is_beside =
        rules.labels_file.is_some() || label_file::lies_beside(path, records.len(), rules);
    let mut part = if libsvm::is_libsvm(&records) {
        let sparse = libsvm::read(records).in_file(path)?;
        log.note(path, "read as LIBSVM, with the label first on each line");
        let mut part = Part::new(path, Content::Sparse(sparse.rows), sparse.labels);
        part.lines = sparse.lines;
        part.schema.first_index = sparse.is_zero_based.then_some(0);
        part
    } else {
        let outer =
            if is_beside && outer != OuterLabel::Stated { OuterLabel::Beside } else { outer };
        let is_ended = text.ends_with(['\n', '\r']);
        table::Reader { path, is_ended, outer, roles: Some(roles), rules }
            .read(records, log)
            .in_file(path)?
    };
    if part.labels.is_none() && (is_beside || outer == OuterLabel::Absent)
        || rules.labels_file.is_some()
    {
        part.labels = label_file::in_order(path, &[part.len()], rules, log)?;
    }
    Ok(part)
}

/// Whether a file is notes or of an unknown format, and not damaged data.
pub(crate) fn holds_no_samples(path: &Path) -> bool {
    let Some(text) = label_file::text_of(path) else {
        let opened = OpenFile::open(path).ok().filter(|opened| opened.format == Format::Text);
        return opened.is_some_and(|opened| opened.into_bytes(path).is_ok());
    };
    let records = spread(&text::records(&text), 5000);
    let separator = Separator::of_numbers(&spread(&records, 100));
    !json::is_json(&text)
        && !records.iter().any(|record| separator.cells(record.text).any(is_number))
}
