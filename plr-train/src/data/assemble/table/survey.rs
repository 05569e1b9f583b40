//! Decides whether tables hold their own labels, or are labelled by their folders or names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::table::guess::is_classes;
use crate::data::assemble::table::roles;
use crate::data::formats::capture::Capture;
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::libsvm;
use crate::data::formats::table::body::Known;
use crate::data::formats::table::names::{is_group_name, is_label_name, suggests_label};
use crate::data::formats::table::number::any_number;
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text;

const MOST_FILES: usize = 12;
const MOST_ROWS: usize = 200;
const MOST_INPUTS: usize = 64;
/// A smaller share of the variance than this, beyond chance, shows nothing.
const LEAST_SHARE: f64 = 0.1;

/// The column that one table would take for its label, if it were alone.
pub(crate) enum OwnLabel {
    None,
    /// Several columns could be it.
    Unclear,
    /// Its name, or the format, leaves no doubt.
    Sure,
    Guessed(Guess),
}

pub(crate) struct Guess {
    has_header: bool,
    is_text: bool,
    /// The cells of the column, each with some of its row's readings.
    rows: Vec<(String, Vec<f64>)>,
}

/// Nothing, if the file is no table.
pub(crate) fn own_label(path: &Path, context: &Context) -> Option<OwnLabel> {
    // A pipe can be read only once.
    let opened = path.is_file().then(|| OpenFile::open(path).ok()).flatten()?;
    let (text, _) = matches!(opened.format, Format::Text | Format::Workbook)
        .then(|| opened.into_text(path).ok())??;
    let records = text::records(&text);
    if libsvm::is_libsvm(&records) {
        return Some(OwnLabel::Sure);
    }
    let capture = Capture::of(&records).ok()?;
    let known = Known { picture_width: context.flat_size().map(|size| size.0), ..Known::default() };
    let Ok(sheet) = Sheet::of(capture.as_ref().map_or(records, Capture::records), known) else {
        return Some(OwnLabel::None);
    };
    let table = roles::table(&sheet, Apart::No, context);
    let Ok((roles, _)) = roles::choose(&table) else {
        let has_classes = |column: usize| match table.is_text(column) {
            true => table.may_hold_classes(column),
            false => is_classes(sheet.column(column)),
        };
        let is_unclear = [0, sheet.width - 1].into_iter().any(has_classes);
        return Some(if is_unclear { OwnLabel::Unclear } else { OwnLabel::None });
    };
    let Some(label) = roles.label_column() else {
        return Some(if roles.label.is_empty() { OwnLabel::None } else { OwnLabel::Sure });
    };
    let name = sheet.name(label).unwrap_or_default();
    // With the width known, a column to spare can only be the label.
    let is_spare = !table.widths.is_empty() && !table.is_text(label);
    let row = |cells: &Vec<&str>| {
        let inputs = roles.inputs.iter().step_by(roles.inputs.len().div_ceil(MOST_INPUTS));
        let readings =
            inputs.map(|&column| any_number(cells.get(column)?)).collect::<Option<_>>()?;
        Some(((*cells.get(label)?).to_owned(), readings))
    };
    let rows = sheet.sample.iter().step_by(sheet.sample.len().div_ceil(MOST_ROWS)).filter_map(row);
    Some(if is_label_name(name) || suggests_label(name) || is_spare {
        OwnLabel::Sure
    } else if is_group_name(name) {
        OwnLabel::None
    } else {
        let has_header = sheet.header.is_some();
        OwnLabel::Guessed(Guess { has_header, is_text: table.is_text(label), rows: rows.collect() })
    })
}

/// What speaks for the names that the files' places give them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Names {
    /// Such as `part1` and `part2`, which seldom mean classes.
    Serial,
    OfFiles,
    OfFolders,
}

/// Whether a column of these files is a likelier label than the name beside each.
pub(crate) fn holds_labels(files: &[(&Path, &str)], names: Names, context: &Context) -> bool {
    let count = files.len().min(MOST_FILES);
    let mut guesses = Vec::new();
    for &(path, name) in (0..count).map(|part| &files[part * files.len() / count]) {
        match own_label(path, context) {
            Some(OwnLabel::Sure) => return true,
            Some(OwnLabel::Unclear) if names == Names::Serial && !context.reads_recordings() => {
                return true;
            }
            Some(OwnLabel::Guessed(guess)) => guesses.push((name, guess)),
            _ => {}
        }
    }
    let rows =
        || guesses.iter().flat_map(|(name, guess)| guess.rows.iter().map(move |row| (*name, row)));
    let cells = || rows().map(|(_, (cell, _))| cell.as_str());
    if 2 * guesses.len() <= count || cells().collect::<HashSet<_>>().len() < 2 {
        return false;
    }
    let Guess { has_header, is_text, .. } = guesses[0].1;
    let is_numbering = is_classes(cells()) || cells().count() < 4 * count;
    let is_fixed =
        guesses.iter().all(|(_, guess)| guess.rows.iter().all(|row| row.0 == guess.rows[0].0));
    let is_own_text = is_text && names == Names::OfFiles;
    if is_own_text && (is_fixed || !has_header)
        || names == Names::Serial && (is_text || is_numbering)
    {
        return true;
    } else if context.reads_recordings() && !is_text {
        return false;
    }
    let by_cell =
        explained(rows().map(|(_, (cell, readings))| (cell.as_str(), &readings[..])).collect());
    let by_name = explained(rows().map(|(name, (_, readings))| (name, &readings[..])).collect());
    if is_own_text {
        return by_name < LEAST_SHARE || by_cell >= LEAST_SHARE / 2.0;
    } else if by_cell.max(by_name) < LEAST_SHARE {
        return is_numbering && !has_header && names == Names::OfFiles;
    }
    by_cell > by_name + LEAST_SHARE
        && (is_text || 3 * cells().collect::<HashSet<_>>().len() < cells().count())
}

/// The mean share of the readings' variance that their classes explain, beyond what chance would.
fn explained(rows: Vec<(&str, &[f64])>) -> f64 {
    let width = rows.iter().map(|(_, readings)| readings.len()).min().unwrap_or_default();
    let count = rows.len() as f64;
    let share = |input: usize| {
        let mean = rows.iter().map(|(_, readings)| readings[input]).sum::<f64>() / count;
        let mut classes: HashMap<&str, (f64, f64)> = HashMap::new();
        let mut total = 0.0;
        for (class, readings) in &rows {
            let (sum, size) = classes.entry(class).or_default();
            *sum += readings[input] - mean;
            *size += 1.0;
            total += (readings[input] - mean).powi(2);
        }
        let between: f64 = classes.values().map(|(sum, size)| sum * sum / size).sum();
        (total > 0.0).then(|| between / total - (classes.len() - 1) as f64 / (count - 1.0))
    };
    let shares: Vec<f64> = (0..width).filter_map(share).collect();
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
}
