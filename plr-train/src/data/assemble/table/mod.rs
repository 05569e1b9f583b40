//! Makes a part of a table, by giving each column its role.

mod asked;
mod clocks;
mod explain;
mod guess;
mod kind;
mod label;
pub(super) mod one_hot;
pub(super) mod restated;
mod roles;
mod sift;
pub(super) mod survey;
pub(super) mod trained;

use std::collections::HashMap;
use std::path::Path;

use crate::base::data_error::Parsed;
use crate::base::text::{counted, listed};
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::options::LabelColumn;
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::table::kind::{Kind, is_old_index};
use crate::data::assemble::table::label::Table;
use crate::data::assemble::table::roles::Roles;
use crate::data::assemble::table::sift::{Sifted, sift};
use crate::data::formats::capture::Capture;
use crate::data::formats::table::body::Known;
use crate::data::formats::table::cells::unescaped;
use crate::data::formats::table::clock::Clock;
use crate::data::formats::table::number::{Decimal, any_number};
use crate::data::formats::table::rows::{self, Fault, Rows};
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text::Record;
use crate::data::formats::values::Values;
use crate::data::set::labels;
use crate::data::set::layout::Layout;
use crate::data::set::schema::{Columns, Schema};

/// The lines of a file, and what is known of it beyond them.
pub(super) struct Lines<'a> {
    pub records: Vec<Record<'a>>,
    /// Whether the last line has its line end.
    pub is_ended: bool,
    pub is_rewritten: bool,
    pub apart: Apart,
}

pub(super) fn read(path: &Path, lines: Lines, context: &mut Context) -> Parsed<Part> {
    let capture = Capture::of(&lines.records)?;
    let (part, once, notes) = match &capture {
        None => assemble(path, lines, &HashMap::new(), context)?,
        Some(capture) => {
            let rewritten = Lines { records: capture.records(), is_rewritten: true, ..lines };
            match assemble(path, rewritten, &capture.times, context) {
                Ok(found) => match as_trained(path, lines, &found.0, context) {
                    Some(raw) => raw,
                    None => {
                        capture.notes.iter().for_each(|note| context.note_once(path, note));
                        found
                    }
                },
                // A model may have been trained on such lines as they stand, without the readings
                // that their prefixes or brackets hid.
                Err(problem)
                    if context.expected.is_some_and(|expected| !expected.schema.is_capture) =>
                {
                    assemble(path, lines, &HashMap::new(), context).map_err(|_| problem)?
                }
                Err(problem) => return Err(problem),
            }
        }
    };
    notes.iter().for_each(|note| context.note(path, note));
    once.iter().for_each(|note| context.note_once(path, note));
    context.has_tables = true;
    Ok(Part { schema: Schema { is_capture: capture.is_some(), ..part.schema }, ..part })
}

/// The part, the notes on its columns, and those on its rows.
type Assembled = (Part, Vec<String>, Vec<String>);

/// The lines as they stand, if the model's classes show that it was trained on them so: with a
/// reading lost in a prefix, or with punctuation in its labels.
fn as_trained(path: &Path, lines: Lines, rewritten: &Part, context: &Context) -> Option<Assembled> {
    let expected = context.expected.filter(|it| !it.schema.is_capture && !it.classes.is_empty())?;
    let known =
        |labels: &[String]| labels.iter().filter(|label| expected.classes.contains(label)).count();
    let labels = rewritten.labels.as_deref().filter(|labels| 2 * known(labels) < labels.len())?;
    let raw = assemble(path, lines, &HashMap::new(), context).ok()?;
    let is_by_place =
        expected.schema.columns == Columns::Unnamed && expected.schema.layout.is_none();
    let fits = match &raw.0.labels {
        Some(raw_labels) => known(raw_labels) > known(labels),
        // What passed for the label is then the last reading.
        None => is_by_place && context.keeps_unlabelled(),
    };
    fits.then_some(raw)
}

fn assemble(
    path: &Path,
    lines: Lines,
    times: &HashMap<usize, f64>,
    context: &Context,
) -> Parsed<Assembled> {
    let sheet = sheet(lines.records, context)?;
    let table = roles::table(&sheet, lines.apart, context);
    let (mut roles, asked) = roles::choose(&table).map_err(|problem| {
        // A stray cell misleads every guess, so it is the likelier cause.
        let overflow = sheet.rows.iter().skip(1).find_map(|row| sheet.overflow(row));
        let overflow = overflow
            .filter(|_| !context.skips_bad_rows() && !problem.contains("no column is named"));
        overflow.map_or(problem, |overflow| overflow + "; correct it, or pass --skip-bad-rows")
    })?;
    let width = roles.inputs.len() * roles.picture_rows.unwrap_or(1);
    if !table.widths.is_empty() && !table.widths.contains(&width) && !context.reads_recordings() {
        return Err(context.wrong_width(width));
    }
    if lines.is_rewritten {
        check_spare_reading(&table, &roles)?;
    }
    let mut parsed = rows::parse(&sheet, &roles.inputs, roles.label_column(), &mut roles.notes)?;
    if roles.label.len() > 1 {
        name_hot_columns(&sheet, &roles, &mut parsed);
    }
    let decimal = parsed.decimal;
    let label = roles.label.clone().next();
    let Sifted { rows, values, labels, mut notes } =
        sift(&sheet, parsed, label, lines.is_ended, context)?;
    if roles.picture_rows.is_some() && rows.len() < sheet.rows.len() {
        return Err("a row of the picture is damaged; correct it or remove the file".into());
    }
    if !sheet.skipped.is_empty() {
        let count = counted(sheet.skipped.len(), "line");
        let lines = listed(sheet.skipped.iter().map(usize::to_string));
        notes.insert(0, format!("skipped {count} of titles, units or messages: {lines}"));
    }
    let records: Vec<Record> =
        rows.iter().step_by(roles.picture_rows.unwrap_or(1)).map(|&row| sheet.rows[row]).collect();
    let mut part = Part::new(path, Content::Rows(width, Values::Floats(values)), labels);
    part.lines = records.iter().map(|record| record.line).collect();
    let group = |cell| labels::canonical(&unescaped(cell));
    part.groups =
        roles.group.map(|column| cells(&sheet, &records, column).into_iter().map(group).collect());
    part.clock = clock(&table, &records, times, decimal);
    if roles.picture_rows.is_none() {
        part.breaks = breaks(&sheet, &rows);
        part.schema = schema(&sheet, &roles);
    }
    let explained = explain::notes(&table, &roles, &asked);
    Ok((part, [roles.notes, explained].concat(), notes))
}

/// Refuses to take a reading that a prefix or a bracket had hidden from the model for the label.
fn check_spare_reading(table: &Table, roles: &Roles) -> Parsed<()> {
    let Table { sheet, context, .. } = table;
    let is_by_place = context.expected.is_some() && sheet.header.is_none();
    let is_reading = |label: usize| {
        let has_fractions = sheet.column(label).filter_map(any_number).any(|it| it.fract() != 0.0);
        let has_text = (0..sheet.width).any(|column| table.kinds[column] == Kind::Text);
        let has_layout = context.schema().is_some_and(|schema| schema.layout.is_some());
        !table.is_text(label) && !has_layout && (has_fractions || has_text)
    };
    match roles.label_column() {
        Some(label) if is_by_place && is_reading(label) => {
            Err(context.wrong_width(roles.inputs.len() + 1))
        }
        _ => Ok(()),
    }
}

fn sheet<'a>(records: Vec<Record<'a>>, context: &Context) -> Parsed<Sheet<'a>> {
    let stated = match &context.options.label_column {
        Some(LabelColumn::Named(name)) => Some(name),
        _ => None,
    };
    let trained = context.schema().and_then(|schema| schema.label_name.as_ref());
    let labels: Vec<&str> = stated.into_iter().chain(trained).map(String::as_str).collect();
    let inputs = context.schema().and_then(Schema::column_names).unwrap_or_default();
    let picture_width = context.flat_size().map(|(width, _)| width);
    Sheet::of(records, Known { labels: &labels, inputs, picture_width })
}

fn cells<'a>(sheet: &Sheet, records: &[Record<'a>], column: usize) -> Vec<&'a str> {
    let cell =
        |record: &Record<'a>| sheet.separator.cells(record.text).nth(column).unwrap_or_default();
    records.iter().map(cell).collect()
}

fn name_hot_columns(sheet: &Sheet, roles: &Roles, parsed: &mut Rows) {
    for (record, label) in
        sheet.rows.iter().zip(&mut parsed.labels).filter(|(_, label)| label.is_ok())
    {
        let cells =
            || sheet.separator.cells(record.text).skip(roles.label.start).take(roles.label.len());
        *label = match one_hot::hot(cells()) {
            Some(class) => Ok(sheet
                .name(roles.label.start + class)
                .map_or(class.to_string(), labels::canonical)),
            None if cells()
                .all(|cell| cell.is_empty() || Decimal::Point.parse(cell) == Some(0.0)) =>
            {
                Ok(String::new())
            }
            None => {
                let text =
                    format!("line {}: the one-hot labels are not one 1 among 0s", record.line);
                Err(Fault { column: None, text }.into())
            }
        };
    }
}

/// The board's own clock if there is one, since a monitor notes only when a line arrived.
fn clock(
    table: &Table,
    records: &[Record],
    times: &HashMap<usize, f64>,
    decimal: Decimal,
) -> Option<Clock> {
    let sheet = table.sheet;
    let mut columns = (0..sheet.width).filter(|&column| table.kinds[column].is_clock());
    if !table.context.reads_recordings() {
        return (columns.next().is_some() || !times.is_empty()).then(Clock::default);
    }
    let of_column = |column| {
        Clock::of(sheet.name(column).unwrap_or_default(), &cells(sheet, records, column), decimal)
    };
    let of_prefixes = || {
        let times: Option<_> =
            records.iter().map(|record| times.get(&record.line).copied()).collect();
        times.map(Clock::of_times)
    };
    // The finest clock stands still least often.
    let coarseness = |clock: &Clock| {
        let standstills = clock.ticks.windows(2).filter(|pair| pair[0] == pair[1]).count();
        (standstills, clock.seconds_per_tick.is_none())
    };
    columns.filter_map(of_column).min_by_key(coarseness).or_else(of_prefixes)
}

/// The places among the `kept` rows before which a row or a message was left out.
fn breaks(sheet: &Sheet, kept: &[usize]) -> Vec<usize> {
    let skipped_before =
        |row: usize| sheet.skipped.partition_point(|&line| line < sheet.rows[row].line);
    let is_break = |&place: &usize| {
        kept[place] > kept[place - 1] + 1
            || skipped_before(kept[place]) > skipped_before(kept[place - 1])
    };
    (1..kept.len()).filter(is_break).collect()
}

fn schema(sheet: &Sheet, roles: &Roles) -> Schema {
    let Roles { inputs, .. } = roles;
    let label = roles.label_column();
    let name = |column: usize| sheet.name(column).map(String::from);
    let looks_like_index =
        |&column: &usize| sheet.name(column).is_some_and(|name| is_old_index(sheet, column, name));
    let is_plain = inputs.len() + roles.label.len() == sheet.width
        && inputs.is_sorted()
        && !inputs.iter().any(looks_like_index);
    let layout = Layout { width: sheet.width, inputs: inputs.clone(), label };
    Schema {
        label_position: layout.label_position(),
        label_name: label.and_then(name).filter(|name| !name.is_empty()),
        group_name: roles.group.map(|group| name(group).unwrap_or((group + 1).to_string())),
        columns: inputs
            .iter()
            .map(|&column| name(column))
            .collect::<Option<_>>()
            .map_or(Columns::Unnamed, Columns::Names),
        layout: (!is_plain && roles.label.len() < 2).then_some(layout),
        ..Schema::default()
    }
}
