//! What shows only once all tables are read: copies of the label, a quantity in its place, and rows
//! that are a recording.

use std::collections::{HashMap, HashSet};

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{listed, quoted};
use crate::data::apply::part::{Content, Part};
use crate::data::apply::{rows, scale};
use crate::data::formats::values::Values;
use crate::data::log::{Fallible, Log};
use crate::data::rules::label_column::Tally;
use crate::data::rules::value::{OuterLabel, Rules};
use crate::data::set::limits;
use crate::data::set::samples::check_columns;

/// With fewer rows to a class, a coarse sensor may stand still by chance.
const FEWEST_ROWS: usize = 5;
/// Windows need labels that last at least this many rows.
const SHORTEST_RUN: usize = 16;

/// Leaves out each column whose whole number tells the class, and one-hot copies of the label.
pub(crate) fn leave_out_label_copies(parts: &mut [Part], rules: &mut Rules, log: &mut Log) {
    let is_open = rules.options.columns.is_none() && rules.flat_size.is_none();
    let Some(fixed) = is_open.then(|| fixed_columns(parts)).flatten() else { return };
    let distinct =
        |values: &[f32]| values.iter().map(|it| it.to_bits()).collect::<HashSet<_>>().len();
    let marks_one = |values: &[f32]| distinct(values) == 2 && values.iter().sum::<f32>() == 1.0;
    let marks = fixed.iter().filter(|(_, values)| marks_one(values)).count();
    let is_copy = |it: &[f32]| distinct(it) == it.len() || marks_one(it) && marks + 1 >= it.len();
    let copies = Vec::from_iter(fixed.iter().filter(|it| is_copy(&it.1)).map(|it| it.0));
    if copies.is_empty() {
        return;
    }
    let (width, schema) = (parts[0].rows().0, &mut rules.schema);
    let columns = listed(copies.iter().map(|&input| {
        let name = schema.column_names().map(|names| format!(" ({})", quoted(&names[input])));
        format!("column {}{}", schema.layout(width).inputs[input] + 1, name.unwrap_or_default())
    }));
    let remedy = "if it is a sensor, list it in --columns";
    log.note(&parts[0].path, format!("left out {columns} as a copy of the label; {remedy}"));
    let is_kept: Vec<bool> = (0..width).map(|input| !copies.contains(&input)).collect();
    schema.keep_inputs(&is_kept);
    rules.widths = vec![width - copies.len()];
    for part in parts {
        if let Content::Rows(columns, Values::Floats(values)) = &mut part.content {
            let mut places = is_kept.iter().cycle();
            values.retain(|_| places.next() == Some(&true));
            *columns -= copies.len();
        }
    }
}

/// The inputs that have one whole value in each class, with those values. Nothing, unless all parts
/// are labelled tables, and some other input varies.
fn fixed_columns(parts: &[Part]) -> Option<Vec<(usize, Vec<f32>)>> {
    let width = parts.first()?.rows().0;
    let mut firsts: HashMap<&str, &[f32]> = HashMap::new();
    let (mut fixed, mut count) = (Vec::from_iter(0..width), 0);
    for part in parts {
        let (columns, values) = part.rows();
        let labels = part.labels.as_ref().filter(|_| columns == width && !part.lines.is_empty())?;
        for (row, label) in values.chunks_exact(width).zip(labels).filter(|_| !part.is_test) {
            let first = *firsts.entry(label).or_insert(row);
            fixed.retain(|&input| row[input] == first[input] && row[input].fract() == 0.0);
            fixed.first()?;
            count += 1;
        }
    }
    let values = |input: usize| (input, firsts.values().map(|row| row[input]).collect());
    (firsts.len() > 1 && count >= FEWEST_ROWS * firsts.len() && fixed.len() < width)
        .then(|| fixed.into_iter().map(values).collect())
}

/// Refuses labels that are many numbers, of which some hardly occur.
pub(crate) fn refuse_quantity(parts: &[Part], rules: &Rules) -> Fallible<()> {
    let labels = parts.iter().flat_map(|part| part.labels.iter().flatten());
    if rules.outer_label != OuterLabel::Absent
        || !labels.clone().all(|it| it.parse::<f64>().is_ok())
    {
        return Ok(());
    }
    let tally = Tally::of(labels.map(String::as_str));
    let rare = tally.counts.values().filter(|&&count| count <= 2).count();
    let is_even = tally.counts.values().min() == tally.counts.values().max() && tally.repeats();
    let is_stated = rules.options.label_column.is_some() || rules.schema.label_position.is_none();
    let is_meant = tally.is_numbering() && (is_even || is_stated);
    if tally.distinct() < 20 || tally.is_whole() && (is_meant || 10 * rare < tally.distinct()) {
        return Ok(());
    }
    let problem = format!(
        "the label has {} different numbers, so it is a quantity, but PLR predicts classes; sort it \
         into a few ranges, or pass another --label-column. If they are classes, put a letter \
         before each",
        tally.distinct()
    );
    Err(DataError::file(&parts[0].path, problem))
}

/// Settles the first column's number and the width of sparse files.
pub(crate) fn sparse(parts: &[Part], rules: &mut Rules) -> Fallible<()> {
    let Some((first, width)) = rows::sparse_extent(parts, rules) else { return Ok(()) };
    rules.schema.first_index = Some(first as u8);
    if rules.widths.is_empty() {
        check_columns(width).in_file(&parts[0].path)?;
        rules.widths = vec![width];
    }
    let fits = rules.widths.iter().any(|&known| known >= width);
    fits.then_some(()).ok_or_else(|| DataError::file(&parts[0].path, rules.wrong_width(width)))
}

/// The values in a row, if the part is measurements and not pictures. Windows of sensor readings
/// have two axes too, but do not look like brightness.
pub(crate) fn width(part: &Part, rules: &Rules) -> Option<usize> {
    match &part.content {
        _ if rules.flat_size.is_some() => None,
        Content::Rows(columns, _) => Some(*columns),
        Content::Pictures(shape, values @ Values::Floats(_))
            if shape.channels == 1 && rules.options.range.is_none() =>
        {
            (shape.width.min(shape.height) == 1 || scale::extremes([values]).0 < -1.02)
                .then_some(shape.values())
        }
        _ => None,
    }
}

/// Tells the user when the samples look like a recording that was read without `--window`.
pub(crate) fn hint(part: &Part) -> Option<&'static str> {
    if let Content::Pictures(shape, Values::Floats(values)) = &part.content {
        let (short, long) = (shape.width.min(shape.height), shape.width.max(shape.height));
        let is_signal =
            short <= limits::CHANNELS && long >= 3 * short && values.iter().any(|&it| it < 0.0);
        return is_signal.then_some(
            "if the array holds windows of a sensor's readings, pass their rate as --rate HZ",
        );
    }
    let (width, values) = Some(part.rows()).filter(|it| it.0 <= limits::CHANNELS)?;
    let rows = (values.len() / width).min(2000);
    let runs =
        part.labels.as_ref().map_or(1, |labels| labels[..rows].chunk_by(|a, b| a == b).count());
    // In a recording, a column changes far less from one row to the next than over several.
    let change = |column: usize, lag: usize| -> f32 {
        let is_run = |&row: &usize| part.labels.as_ref().is_none_or(|it| it[row] == it[row - 8]);
        (8..rows)
            .filter(is_run)
            .map(|row| (values[row * width + column] - values[(row - lag) * width + column]).abs())
            .sum()
    };
    let smooth =
        (0..width).filter(|&it| rows > 4 * SHORTEST_RUN && 1.5 * change(it, 1) < change(it, 8));
    let is_ordered = part.clock.is_some() || 2 * smooth.count() >= width;
    (is_ordered && rows >= SHORTEST_RUN * runs.max(1)).then_some(
        "the rows follow each other in time, and each was taken as a sample; to classify movement \
         or vibration, cut windows: --window 64 counts rows, and --window 2s needs a rate",
    )
}
