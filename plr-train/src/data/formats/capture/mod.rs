//! Rewrites what serial monitors and programs print as a plain table, line for line.

mod arff;
mod fields;
pub(crate) mod line;
mod pairs;
mod prefix;

use std::collections::HashMap;

use crate::base::data_error::Parsed;
use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::words;
use crate::data::formats::table::number::{is_number, is_quantity};
use crate::data::formats::table::sheet::spread;
use crate::data::formats::table::text::Record;
use line::{Line, LineLayout};
use prefix::{python_bytes, without_colours};

/// The form of a file is judged by this many lines.
const JUDGED_LINES: usize = 60;

/// A file's lines as those of a plain table.
#[derive(Default)]
pub(crate) struct Capture {
    lines: Vec<(usize, String)>,
    /// The seconds that stood before a line, by its number.
    pub times: HashMap<usize, f64>,
    pub notes: Vec<&'static str>,
}

impl Capture {
    /// Nothing, if the lines are a plain table already.
    pub fn of(records: &[Record]) -> Parsed<Option<Self>> {
        if let Some(lines) = arff::table(records)? {
            return Ok(Some(Self { lines, notes: vec!["read as ARFF"], ..Self::default() }));
        }
        if let Some(capture) = Self::of_readings(records) {
            return Ok(Some(capture));
        }
        // Trying a few lines first spares a large, plain table a copy.
        let is_plain = Self::rewritten(&spread(records, JUDGED_LINES)).notes.is_empty();
        Ok((!is_plain).then(|| Self::rewritten(records)))
    }

    pub fn records(&self) -> Vec<Record<'_>> {
        let filled = self.lines.iter().filter(|(_, text)| !text.trim().is_empty());
        filled.map(|(line, text)| Record { line: *line, text }).collect()
    }

    /// The readings as `record` takes them, if each takes several lines.
    fn of_readings(records: &[Record]) -> Option<Self> {
        let middle = &records[records.len().saturating_sub(JUDGED_LINES) / 2..];
        let judged = &middle[..middle.len().min(JUDGED_LINES)];
        let parsed =
            |records: &[Record]| Vec::from_iter(records.iter().map(|it| line::parse(it.text)));
        let named = judged.iter().filter(|record| is_named(record.text)).count();
        if 2 * named <= judged.len() || !are_readings(judged, &parsed(judged)) {
            return None;
        }
        let lines = parsed(records);
        let mut cycle = line::cycle(lines.iter());
        // A capture may start at any line, and acceleration or x usually leads.
        let leads = |it: &&LineLayout| {
            it.names.first().is_some_and(|it| it.starts_with(['a', 'A', 'x', 'X']))
        };
        let first = cycle.iter().position(leads).unwrap_or(0);
        cycle.rotate_left(first);
        let header = (0, line::column_names(&cycle).join("\t"));
        let notes = vec!["took each reading from its lines as `record` does"];
        let mut capture = Self { lines: vec![header], notes, ..Self::default() };
        let mut reading = line::Reading::default();
        for (&Record { line: number, text }, line) in records.iter().zip(&lines) {
            let torn = reading.torn;
            let part = cycle.iter().position(|&layout| Some(layout) == line.layout());
            if let (Some(part), Line::Values(_, numbers)) = (part, line)
                && let Some(values) = reading.push(part, cycle.len(), numbers)
            {
                let cells: Vec<String> = values.iter().map(f64::to_string).collect();
                capture.lines.push((number, cells.join("\t")));
                let time = prefix::split(&without_colours(text)).and_then(|(time, _)| time);
                capture.times.extend(time.map(|time| (number, time)));
            } else if part.is_none() || reading.torn > torn {
                capture.lines.push((number, "# no reading".into()));
            }
        }
        Some(capture)
    }

    fn rewritten(records: &[Record]) -> Self {
        let lines = records.iter().map(|record| (record.line, record.text.to_owned())).collect();
        let mut capture = Self { lines, ..Self::default() };
        if capture.mostly(|text| text.starts_with("\u{1b}[")) {
            capture.change("left out the terminal's colour codes", without_colours);
        }
        if capture.mostly(prefix::is_surely_there) {
            for (line, text) in &mut capture.lines {
                if let Some((time, rest)) = prefix::split(text) {
                    capture.times.extend(time.map(|time| (*line, time)));
                    *text = rest.to_owned();
                }
            }
            capture.notes.push("left out the time before each line, as a clock");
        }
        if capture.mostly(|text| python_bytes(text).is_some()) {
            let inside = |text: &str| python_bytes(text).unwrap_or(text).replace("\\t", "\t");
            capture.change("left out Python's b'' around each line", inside);
        }
        if capture.mostly(|text| without_checksum(text).is_some()) {
            let bare = |text: &str| without_checksum(text).unwrap_or("# no reading").to_owned();
            capture.change("left out the checksum that ends each line", bare);
        }
        if capture.mostly(has_final_semicolon) {
            let bare = |text: &str| text.trim_end().trim_end_matches([';', ',']).to_owned();
            capture.change("left out the semicolon that ends each line", bare);
        }
        if let Some(lines) = pairs::table(&capture.lines) {
            capture.lines = lines;
            capture.notes.push("read each line as pairs of a name and a value");
            return capture;
        }
        if capture.mostly(has_bracketed_list) {
            capture.change("left out the brackets around the values", without_brackets);
        }
        if capture.mostly(|text| tagged(text).is_some_and(|tagged| tagged.is_sure)) {
            let parted = |text: &str| {
                tagged(text).map_or(text.into(), |Tagged { tag, rest, .. }| format!("{tag},{rest}"))
            };
            capture.change("took what stands before each line's values as a column", parted);
        }
        capture
    }

    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        2 * self.lines.iter().filter(|(_, text)| test(text)).count() > self.lines.len()
    }

    fn change(&mut self, note: &'static str, change: impl Fn(&str) -> String) {
        self.lines.iter_mut().for_each(|(_, text)| *text = change(text));
        self.notes.push(note);
    }
}

/// Whether the line starts with a name and a value. In a table, a name has a cell of its own.
fn is_named(text: &str) -> bool {
    let first = text.split([',', ';', '\t']).next().unwrap_or_default();
    let is_cell = is_quantity(first.trim()) || is_moment(first.trim());
    text.len() < 500
        && text.contains(char::is_alphabetic)
        && first.trim().contains([':', '=', ' '])
        && !is_cell
}

/// Whether these lines take turns between sensors or axes, and not between labels.
fn are_readings(records: &[Record], lines: &[Line]) -> bool {
    const SENSORS: &str = "acc gyr mag rot orient euler quat imu temp hum press roll pitch yaw";
    let cycle = line::cycle(lines.iter());
    let mut own =
        records.iter().zip(lines).filter(|it| it.1.layout().is_some_and(|it| cycle.contains(&it)));
    let names = line::column_names(&cycle);
    let is_sensor = |name: &String| {
        let word = words(name).into_iter().next().unwrap_or_default();
        word.len() <= 2 && word.ends_with(['x', 'y', 'z'])
            || SENSORS.split(' ').any(|it| word.starts_with(it))
    };
    let has_turns = cycle.len() > 1
        && (names.iter().any(is_sensor) || cycle.iter().all(|it| it.width == 1) && cycle.len() > 2);
    has_turns
        && 2 * own.clone().count() > records.len().max(2 * cycle.len())
        && own.all(|(record, _)| is_named(record.text))
}

/// A line such as `1000: 1.5,2.5` or `[IMU] 1.5,2.5`, where no comma ends the first word.
struct Tagged<'a> {
    tag: &'a str,
    rest: &'a str,
    /// Whether the word and the value cannot be one cell, as `room 3` can.
    is_sure: bool,
}

fn tagged(text: &str) -> Option<Tagged<'_>> {
    let (tag, rest) =
        text.split_once(' ').filter(|(tag, _)| !tag.contains([',', ';', '\t', '"']))?;
    let (first, _) = rest.split_once(',').filter(|(first, _)| !first.trim().contains(' '))?;
    let is_marked =
        tag.ends_with([':', ']']) || tag.starts_with(char::is_alphabetic) && first.contains('.');
    let is_sure = is_marked && is_number(first.trim()) && !rest.contains([';', '\t']);
    (!tag.is_empty()).then(|| Tagged { tag: tag.trim_end_matches(':'), rest, is_sure })
}

/// What a sentence in the style of NMEA, such as `$ACC,1,2,3*5A`, says.
fn without_checksum(text: &str) -> Option<&str> {
    let (sentence, checksum) = text.strip_prefix('$')?.trim_end().rsplit_once('*')?;
    u8::from_str_radix(checksum, 16).ok().map(|_| sentence)
}

fn has_final_semicolon(text: &str) -> bool {
    let bare = text.trim_end().strip_suffix(';');
    bare.is_some_and(|bare| !bare.contains(';') && bare.matches(',').count() > 1)
}

const OPENING: [char; 4] = ['(', '[', '{', '<'];
const CLOSING: [char; 4] = [')', ']', '}', '>'];

/// Whether brackets hold several values. `(2)` and `(2,5)` are negative numbers in a spreadsheet.
fn has_bracketed_list(text: &str) -> bool {
    let Some((before, rest)) = text.split_once(OPENING) else {
        return false;
    };
    let Some((inside, _)) = rest.split_once(CLOSING) else {
        return false;
    };
    let cells = inside.split([',', ';', ' ', '\t', '(', '[']);
    let is_whole_line = before.trim().is_empty() && rest[inside.len() + 1..].trim().is_empty();
    !before.contains('"')
        && (is_whole_line || !is_number(inside))
        && cells.filter(|cell| is_number(cell)).count() > usize::from(!is_whole_line)
}

fn without_brackets(text: &str) -> String {
    // In "(1, 2, 3) idle", the bracket is all that ends the last value.
    let text =
        if text.contains(',') { text.replace(") ", ",").replace("] ", ",") } else { text.into() };
    text.replace(OPENING, "").replace(CLOSING, "").replace('\'', "\"")
}
