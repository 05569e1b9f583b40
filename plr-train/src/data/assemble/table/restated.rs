//! Finds the columns that only restate the label, once all tables are read.

use std::collections::{HashMap, HashSet};

use crate::base::text::{listed, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::values::Values;

/// With fewer rows to a class, a coarse sensor may stand still by chance.
const FEWEST_ROWS: usize = 5;

/// Leaves out each column whose whole number tells the class, and one-hot copies of the label.
pub(crate) fn leave_out(parts: &mut [Part], context: &mut Context) {
    let is_guessing = context.expected.is_none() && context.options.columns.is_none();
    let Some(fixed) = fixed_columns(parts).filter(|_| is_guessing && context.flat_size().is_none())
    else {
        return;
    };
    let distinct =
        |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<HashSet<_>>().len();
    let marks_one = |values: &[f32]| distinct(values) == 2 && values.iter().sum::<f32>() == 1.0;
    let marks = fixed.iter().filter(|(_, values)| marks_one(values)).count();
    let is_copy = |values: &[f32]| {
        distinct(values) == values.len() || marks_one(values) && marks + 1 >= values.len()
    };
    let copies: Vec<usize> =
        fixed.iter().filter(|(_, values)| is_copy(values)).map(|(input, _)| *input).collect();
    let Some(&Content::Rows(width, _)) =
        parts.first().map(|part| &part.content).filter(|_| !copies.is_empty())
    else {
        return;
    };
    let schema = &parts[0].schema;
    let columns = listed(copies.iter().map(|&input| {
        let number = schema.layout(width).inputs[input] + 1;
        let name = schema.column_names().map(|names| format!(" ({})", quoted(&names[input])));
        format!("column {number}{}", name.unwrap_or_default())
    }));
    context.note(
        &parts[0].path,
        format!(
            "left out {columns} as a copy of the label; if it is a sensor, list it in --columns"
        ),
    );
    let is_kept: Vec<bool> = (0..width).map(|input| !copies.contains(&input)).collect();
    for part in parts {
        if let Content::Rows(columns, Values::Floats(values)) = &mut part.content {
            let mut places = is_kept.iter().cycle();
            values.retain(|_| places.next() == Some(&true));
            *columns -= copies.len();
            part.schema.keep_inputs(&is_kept);
        }
    }
    context.first_table = None;
}

/// The inputs that have one whole value in each class, with those values. Nothing, unless all parts
/// are labelled tables, and some other input varies.
fn fixed_columns(parts: &[Part]) -> Option<Vec<(usize, Vec<f32>)>> {
    let Content::Rows(width, _) = parts.first()?.content else {
        return None;
    };
    let mut firsts: HashMap<&str, &[f32]> = HashMap::new();
    let mut fixed: Vec<usize> = (0..width).collect();
    let mut count = 0;
    for part in parts {
        let Content::Rows(columns, Values::Floats(values)) = &part.content else {
            return None;
        };
        let labels =
            part.labels.as_ref().filter(|_| *columns == width && !part.lines.is_empty())?;
        for (row, label) in values.chunks_exact(width).zip(labels).filter(|_| !part.is_test) {
            let first = *firsts.entry(label).or_insert(row);
            fixed.retain(|&input| row[input] == first[input] && row[input].fract() == 0.0);
            count += 1;
            if fixed.is_empty() {
                return None;
            }
        }
    }
    let values = |input: usize| (input, firsts.values().map(|row| row[input]).collect());
    (firsts.len() > 1 && count >= FEWEST_ROWS * firsts.len() && fixed.len() < width)
        .then(|| fixed.into_iter().map(values).collect())
}
