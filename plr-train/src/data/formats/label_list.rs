//! The labels that Edge Impulse, Label Studio and Audacity export, for files and for parts of them.

use serde_json::Value;

use crate::base::data_error::Parsed;
use crate::data::formats::table::clock::time_of_day;
use crate::data::formats::table::number::{Decimal, any_number};
use crate::data::formats::table::text_rows::{TextRow, text_rows};
use crate::data::set::labels;

/// What the start and the end of a stretch count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scale {
    /// From the start of the recording.
    Seconds,
    Readings,
    /// The numbers in the recording's clock column.
    Clock,
}

/// A labelled part of a recording.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub start: f64,
    pub end: f64,
    pub scale: Scale,
    pub label: String,
}

/// What a list says of one file.
#[derive(Default)]
pub(crate) struct Listed {
    /// The file, or nothing if the list is about a single recording.
    pub name: Option<String>,
    pub label: Option<String>,
    pub stretches: Vec<Stretch>,
    pub is_test: bool,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn label(value: &Value) -> Option<String> {
    let text = if let [only] = items(value) { only } else { value }.as_str()?;
    Some(labels::tidy(text)).filter(|label| !label.is_empty())
}

/// Edge Impulse's `info.labels`, or a JSON export of Label Studio's.
pub(crate) fn from_json(text: &str) -> Parsed<Vec<Listed>> {
    let unknown = |cause: &str| {
        format!(
            "this is no list of Edge Impulse's or Label Studio's ({cause}); export it again, or \
             save a table with the columns file and label, and perhaps start and end"
        )
    };
    let list: Value = serde_json::from_str(text).map_err(|cause| unknown(&cause.to_string()))?;
    let found: Option<Vec<Listed>> = match &list {
        Value::Array(tasks) => tasks.iter().map(label_studio).collect(),
        _ => list["files"].as_array().and_then(|files| files.iter().map(edge_impulse).collect()),
    };
    found.ok_or_else(|| unknown("a file's name or a time is missing"))
}

fn edge_impulse(file: &Value) -> Option<Listed> {
    let stretch = |part: &Value| {
        let (start, end) = (part["startIndex"].as_f64()?, part["endIndex"].as_f64()?);
        Some(Stretch { start, end, scale: Scale::Readings, label: label(&part["label"])? })
    };
    Some(Listed {
        name: Some(file["path"].as_str()?.to_owned()),
        label: label(&file["label"]["label"]),
        stretches: items(&file["label"]["labels"]).iter().map(stretch).collect::<Option<_>>()?,
        is_test: file["category"] == "testing",
    })
}

/// A task in the full form, with `data` and `annotations`, or in the flat one.
fn label_studio(task: &Value) -> Option<Listed> {
    let fields = task.get("data").filter(|data| data.is_object()).unwrap_or(task).as_object()?;
    let name = fields.values().filter_map(Value::as_str).find(|text| text.contains('/'))?;
    let results = items(&task["annotations"][0]["result"]).iter().map(|result| &result["value"]);
    let results: Vec<&Value> = results.chain(fields.values().flat_map(items)).collect();
    let choice = results.iter().find_map(|result| label(&result["choices"]));
    let label = choice.or(label(&task["choice"])).or(label(&task["label"]));
    Some(Listed { name: Some(name.into()), label, stretches: regions(results)?, is_test: false })
}

/// Label Studio's stretches, which its CSV has as JSON in one cell.
pub(crate) fn regions_in(cell: &str) -> Option<Vec<Stretch>> {
    regions(serde_json::from_str::<Value>(cell).ok()?.as_array()?.iter().collect())
}

fn regions(results: Vec<&Value>) -> Option<Vec<Stretch>> {
    let time = |it: &Value| it.as_f64().or(it.as_str().and_then(time_in));
    let stretch = |region: &Value| {
        let in_series = label(&region["timeserieslabels"]).map(|label| (label, Scale::Clock));
        let (label, scale) = in_series.or(label(&region["labels"]).zip(Some(Scale::Seconds)))?;
        Some(Stretch { start: time(&region["start"])?, end: time(&region["end"])?, scale, label })
    };
    results.into_iter().filter(|result| result.get("start").is_some()).map(stretch).collect()
}

/// A number, or the seconds in a time such as `10:15:00.5`.
pub(crate) fn time_in(cell: &str) -> Option<f64> {
    any_number(cell).or_else(|| time_of_day(cell))
}

/// Reads the start and the end of each row from two columns.
pub(crate) struct Times {
    columns: [usize; 2],
    decimal: Decimal,
    /// If the second column is a duration: its unit, in those of the start.
    duration: Option<f64>,
}

impl Times {
    /// If no cell proves the decimal mark, `1,250` is a fraction, unless the times `are_whole`.
    pub fn of(
        rows: &[TextRow],
        columns: [usize; 2],
        are_whole: bool,
        duration: Option<f64>,
    ) -> Self {
        let mut cells = rows.iter().flat_map(|row| columns.map(|at| row.cells.get(at))).flatten();
        let proved = cells.clone().find_map(|cell| Decimal::proved_by(cell));
        let is_comma = !are_whole && cells.any(|cell| cell.contains(','));
        Self {
            columns,
            duration,
            decimal: proved.unwrap_or(if is_comma { Decimal::Comma } else { Decimal::Point }),
        }
    }

    pub fn in_row(&self, row: &TextRow) -> Parsed<(f64, f64)> {
        let [start, end] = self.columns.map(|at| {
            let cell = row.cells.get(at)?;
            self.decimal.parse_wide(cell).or_else(|| time_of_day(cell))
        });
        let end = self.duration.map_or(end, |unit| Some(start? + end? * unit));
        start.zip(end).filter(|(start, end)| start <= end).ok_or_else(|| {
            format!("line {}: the start and the end must be two times, in that order", row.line)
        })
    }
}

/// Audacity's label track, if most lines are seconds, seconds and a label, between tabs.
pub(crate) fn from_track(text: &str) -> Option<Parsed<Vec<Stretch>>> {
    let mut rows = text.contains('\t').then(|| text_rows(text))?;
    // A line that starts with a backslash gives the frequencies of the label above it.
    rows.retain(|row| row.cells.first().is_some_and(|cell| !cell.starts_with('\\')));
    let times = Times::of(&rows, [0, 1], false, None);
    let fits = |row: &&TextRow| row.cells.len() <= 3 && times.in_row(row).is_ok();
    // A table has a header, and the labels of samples behind their index have two columns.
    rows.first().filter(fits).and(rows.iter().find(|row| row.cells.len() == 3))?;
    let stretch = |row: &TextRow| {
        let label = labels::canonical(&row.cells.get(2..).unwrap_or_default().join(" "));
        times.in_row(row).map(|(start, end)| Stretch { start, end, scale: Scale::Seconds, label })
    };
    (2 * rows.iter().filter(fits).count() > rows.len()).then(|| rows.iter().map(stretch).collect())
}
