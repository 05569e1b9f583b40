//! Makes a part of a table, whose columns have their roles.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::base::data_error::Parsed;
use crate::base::statistics::median;
use crate::base::text::{counted, listed};
use crate::data::apply::channels;
use crate::data::apply::part::{Content, Part};
use crate::data::apply::sift::sift;
use crate::data::apply::timeline::steps;
use crate::data::formats::capture::Capture;
use crate::data::formats::table::body::Known;
use crate::data::formats::table::cells::unescaped;
use crate::data::formats::table::clock::Clock;
use crate::data::formats::table::names::is_label_name;
use crate::data::formats::table::number::{Decimal, any_number, hexadecimal};
use crate::data::formats::table::rows::{self, Fault, Rows};
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text::{self, Record};
use crate::data::formats::values::Values;
use crate::data::log::Log;
use crate::data::rules::kind::Kind;
use crate::data::rules::label_column::hot;
use crate::data::rules::options::LabelColumn;
use crate::data::rules::released;
use crate::data::rules::table::{Roles, Table};
use crate::data::rules::value::{OuterLabel, Rules};
use crate::data::set::labels;
use crate::data::set::layout::Layout;
use crate::data::set::schema::{Columns, Schema};

pub(crate) type ChooseRoles = fn(&Table) -> Parsed<Roles>;

pub(super) struct Reader<'a> {
    pub path: &'a Path,
    /// Whether the last line has its line end.
    pub is_ended: bool,
    pub outer: OuterLabel,
    /// With none, the table is one sensor's, and all its readings are taken.
    pub roles: Option<ChooseRoles>,
    pub rules: &'a Rules<'a>,
}

/// The tables of one or several sensors, the notes on their columns, and those on their rows.
struct Read(Vec<(String, Part)>, Vec<String>, Vec<String>);

pub(super) fn read_sensor(path: &Path, text: &str, rules: &Rules, log: &mut Log) -> Parsed<Part> {
    let is_ended = text.ends_with(['\n', '\r']);
    Reader { path, is_ended, outer: OuterLabel::Implied, roles: None, rules }
        .read(text::records(text), log)
}

impl Reader<'_> {
    pub fn read(&self, records: Vec<Record>, log: &mut Log) -> Parsed<Part> {
        let capture = Capture::of(&records)?;
        let Read(mut parts, once, notes) = match &capture {
            None => self.parse(records, None)?,
            Some(capture) => {
                let found = self.parse(capture.records(), Some(&capture.times));
                let labels = found.as_ref().ok().and_then(|read| read.0[0].1.labels.as_deref());
                let is_better = |raw: &Read| {
                    let raw = raw.0[0].1.labels.as_deref();
                    labels
                        .map_or(found.is_err(), |it| released::fits_raw_lines(self.rules, raw, it))
                };
                let may_be_raw = released::may_need_raw_lines(self.rules, labels);
                let raw = may_be_raw.then(|| self.parse(records, None).ok()).flatten();
                match raw.filter(is_better) {
                    Some(raw) => raw,
                    None => {
                        capture.notes.iter().for_each(|note| log.note_once(self.path, note));
                        found?
                    }
                }
            }
        };
        notes.iter().for_each(|note| log.note(self.path, note));
        once.iter().for_each(|note| log.note_once(self.path, note));
        let mut part = if parts.len() == 1 {
            parts.remove(0).1
        } else {
            channels::join(parts, self.rules, log)?
        };
        part.schema.is_capture = capture.is_some();
        Ok(part)
    }

    /// `times` are those that stood before the lines of a capture.
    fn parse(&self, records: Vec<Record>, times: Option<&HashMap<usize, f64>>) -> Parsed<Read> {
        let rules = self.rules;
        let stated = match &rules.options.label_column {
            Some(LabelColumn::Named(name)) => Some(name),
            _ => None,
        };
        let labels =
            Vec::from_iter(stated.into_iter().chain(&rules.schema.label_name).map(String::as_str));
        let inputs = rules.schema.column_names().unwrap_or_default();
        let picture_width = rules.flat_size.map(|(width, _)| width);
        let sheet = &Sheet::of(records, Known { labels: &labels, inputs, picture_width })?;
        let table = Table::new(sheet, self.outer, rules)?;
        let sensor = (0..sheet.width).find(|&it| self.roles.is_some() && table.names_sensors(it));
        let choose = self.roles.filter(|_| sensor.is_none());
        let table = match (choose, sensor) {
            (Some(_), _) => table.with_chosen_columns()?,
            (_, Some(_)) => table.with_shared_clocks(),
            _ => table,
        };
        let mut roles = choose.unwrap_or(all_readings)(&table).map_err(|problem| {
            // A stray cell misleads every choice, so it is the likelier cause.
            let overflow = sheet.rows.iter().skip(1).find_map(|row| sheet.overflow(row));
            let overflow = overflow.filter(|_| !rules.schema.skips_bad_rows);
            overflow.map_or(problem, |overflow| overflow + "; correct it, or pass --skip-bad-rows")
        })?;
        if self.outer == OuterLabel::Stated {
            roles.label = 0..0;
        }
        let stride = roles.picture_rows.unwrap_or(1);
        let width = roles.inputs.len() * stride;
        if width == 0 {
            return Err("there is no column of readings beside the label, the clocks and the \
                indices; list the inputs in --columns"
                .into());
        } else if !rules.widths.is_empty()
            && !rules.widths.contains(&width)
            && !rules.are_recordings
        {
            return Err(rules.wrong_width(width));
        } else if times.is_some() {
            released::check_hidden_reading(&table, &roles)?;
        }
        let mut parsed = rows::parse(sheet, &roles.inputs, roles.label_column(), &mut roles.notes)?;
        name_hot_columns(sheet, &roles, &mut parsed);
        let mut notes = Vec::new();
        if !sheet.skipped.is_empty() {
            let (count, lines) =
                (counted(sheet.skipped.len(), "line"), sheet.skipped.iter().map(usize::to_string));
            notes.push(format!("skipped {count} of titles, units or messages: {}", listed(lines)));
        }
        let (kept, labels) = sift(&table, &roles, &mut parsed, self.is_ended, &mut notes)?;
        if stride > 1 && kept.len() < sheet.rows.len() {
            return Err("a row of the picture is damaged; correct it or remove the file".into());
        }
        let records = Vec::from_iter(kept.iter().step_by(stride).map(|&row| sheet.rows[row]));
        let names = |column| {
            cells(sheet, &records, column).into_iter().map(|it| labels::canonical(&unescaped(it)))
        };
        let skipped_before =
            |at: usize| sheet.skipped.partition_point(|&line| line < records[at].line);
        let clock = clock(&table, &records, times, parsed.decimal);
        // A message between two rows cuts nothing, if the clock shows that nothing was lost.
        let steps = clock.iter().find(|_| !sheet.skipped.is_empty()).map(|it| steps(&it.ticks));
        let usual = steps.as_ref().and_then(|steps| median(steps.iter().copied()));
        let runs_on = |at: usize| {
            steps.as_ref().zip(usual).is_some_and(|it| (0.0..=1.5 * it.1).contains(&it.0[at - 1]))
        };
        let is_break = |&at: &usize| {
            kept[at] > kept[at - 1] + 1
                || skipped_before(at) > skipped_before(at - 1) && !runs_on(at)
        };
        let part = Part {
            lines: records.iter().map(|record| record.line).collect(),
            groups: table.group.map(|column| names(column).collect()),
            clock,
            breaks: (1..records.len()).filter(|_| stride == 1).filter(is_break).collect(),
            schema: roles
                .picture_rows
                .map_or_else(|| schema(&table, &roles), |_| Schema::default()),
            ..Part::new(self.path, Content::Rows(width, Values::Floats(parsed.values)), labels)
        };
        let explained = explain(&table, &roles, sensor);
        let Some(sensor) = sensor else {
            return Ok(Read(vec![(String::new(), part)], explained, notes));
        };
        let mut sensors: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        names(sensor).zip(0..).for_each(|(name, row)| sensors.entry(name).or_default().push(row));
        let parts = sensors.into_iter().map(|(name, rows)| (name, part.pick(&rows)));
        Ok(Read(parts.collect(), explained, notes))
    }
}

fn all_readings(table: &Table) -> Parsed<Roles> {
    let mut inputs = table.free(&[]);
    inputs.retain(|&column| !table.names_sensors(column));
    let label = table.named_label(&inputs).or_else(|| table.suggested(&inputs));
    inputs.retain(|&column| table.kinds[column] == Kind::Readings && Some(column) != label);
    Ok(Roles::new(inputs, label))
}

fn cells<'a>(sheet: &Sheet, records: &[Record<'a>], column: usize) -> Vec<&'a str> {
    records
        .iter()
        .map(|it| sheet.separator.cells(it.text).nth(column).unwrap_or_default())
        .collect()
}

fn name_hot_columns(sheet: &Sheet, Roles { label: columns, .. }: &Roles, parsed: &mut Rows) {
    let rows = sheet.rows.iter().zip(&mut parsed.labels).take_while(|_| columns.len() > 1);
    for (record, label) in rows.filter(|(_, label)| label.is_ok()) {
        let cells = || sheet.separator.cells(record.text).skip(columns.start).take(columns.len());
        *label = match hot(cells()) {
            Some(class) => {
                Ok(sheet.name(columns.start + class).map_or(class.to_string(), labels::canonical))
            }
            None if cells().all(|it| it.is_empty() || any_number(it) == Some(0.0)) => continue,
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
    times: Option<&HashMap<usize, f64>>,
    decimal: Decimal,
) -> Option<Clock> {
    let sheet = table.sheet;
    let mut columns = (0..sheet.width).filter(|&column| table.kinds[column].is_clock());
    if !table.rules.are_recordings {
        return (columns.next().is_some() || times.is_some_and(|it| !it.is_empty()))
            .then(Clock::default);
    }
    let of_column =
        |it| Clock::of(sheet.name(it).unwrap_or_default(), &cells(sheet, records, it), decimal);
    let of_prefixes =
        || records.iter().map(|it| times?.get(&it.line).copied()).collect::<Option<_>>();
    // The finest clock stands still least often.
    let coarseness = |clock: &Clock| {
        let standstills = clock.ticks.windows(2).filter(|pair| pair[0] == pair[1]).count();
        (standstills, clock.seconds_per_tick.is_none())
    };
    columns
        .filter_map(of_column)
        .min_by_key(coarseness)
        .or_else(|| of_prefixes().map(Clock::of_times))
}

fn schema(Table { sheet, group, .. }: &Table, roles: &Roles) -> Schema {
    let (inputs, label) = (&roles.inputs, roles.label_column());
    let name = |column: usize| sheet.name(column).map(String::from);
    let is_plain = inputs.len() + roles.label.len() == sheet.width
        && inputs.is_sorted()
        && !inputs.iter().any(|&column| released::is_index(sheet, column));
    let layout = Layout { width: sheet.width, inputs: inputs.clone(), label };
    let names: Option<_> = inputs.iter().map(|&column| name(column)).collect();
    Schema {
        label_position: layout.label_position(),
        label_name: label.and_then(name).filter(|name| !name.is_empty()),
        group_name: group.map(|group| name(group).unwrap_or((group + 1).to_string())),
        columns: names.map_or(Columns::Unnamed, Columns::Names),
        layout: (!is_plain && roles.label.len() < 2).then_some(layout),
        ..Schema::default()
    }
}

/// Says what became of each column.
fn explain(table: &Table, roles: &Roles, sensor: Option<usize>) -> Vec<String> {
    let sheet = table.sheet;
    let mut uses: BTreeMap<(&str, &str), Vec<usize>> = BTreeMap::new();
    let mut add = |verb, role, column| uses.entry((verb, role)).or_default().push(column);
    let role =
        if roles.label.len() == 1 { "as the label" } else { "as one-hot labels, a class each" };
    for column in roles.label.clone() {
        let is_empty = table.kinds[column] == Kind::Empty;
        if is_empty { add("left out", "as empty", column) } else { add("took", role, column) }
    }
    table.group.into_iter().for_each(|column| add("took", "as the group", column));
    sensor.into_iter().for_each(|column| add("took", "as the name of each row's sensor", column));
    for &column in &roles.inputs {
        if sheet.column(column).next().and_then(hexadecimal).is_some() {
            add("read", "as hexadecimal, without a sign", column);
        }
    }
    let used = roles.inputs.iter().copied().chain(roles.label.clone()).chain(sensor);
    for column in table.free(&Vec::from_iter(used)).into_iter().filter(|_| table.inputs.is_none()) {
        let is_label = sheet.name(column).is_some_and(is_label_name);
        let reason = match table.outer_label {
            OuterLabel::Stated if is_label => "as a label that those from outside replace",
            _ => table.kinds[column].reason(),
        };
        add("left out", reason, column);
    }
    let note = |((verb, role), columns): ((&str, &str), Vec<usize>)| {
        format!("{verb} {} {role}", listed(columns.into_iter().map(|it| sheet.describe(it))))
    };
    roles.notes.iter().cloned().chain(uses.into_iter().rev().map(note)).collect()
}
