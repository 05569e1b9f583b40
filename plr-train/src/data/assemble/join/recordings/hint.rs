//! Tells the user when rows look like a recording that was read without `--window`.

use crate::data::assemble::context::Context;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::values::Values;
use crate::data::set::limits;

/// The rows that are looked at, from the start of a file.
const ROWS: usize = 2000;
/// Windows need labels that last at least this many rows.
const SHORTEST_RUN: usize = 16;
/// The most rows that are suggested for a window.
const LONGEST_WINDOW: usize = 64;

/// Adds the hint for the first of the parts that calls for one.
pub(in crate::data::assemble::join) fn give(parts: &[Part], context: &mut Context) {
    let found = parts.iter().take(20).find_map(|part| Some((part, hint(part)?)));
    if let Some((part, hint)) =
        found.filter(|_| context.expected.is_none() && context.flat_size().is_none())
    {
        context.note(&part.path, hint);
    }
}

fn hint(part: &Part) -> Option<String> {
    match &part.content {
        Content::Rows(columns, Values::Floats(values)) if *columns <= limits::CHANNELS => {
            let rows = part.content.len().min(ROWS);
            let goes_on =
                |row: &usize| part.labels.as_ref().is_none_or(|it| it[*row] == it[row - 1]);
            let steps: Vec<usize> = (1..rows).filter(goes_on).collect();
            let smooth =
                (0..*columns).filter(|&column| is_smooth(&values[column..], *columns, &steps));
            let is_ordered = part.clock.is_some() || 2 * smooth.count() >= *columns;
            let runs = rows - steps.len();
            // A count of rows works without a clock, which a time does not.
            let window = (rows / runs.max(1) / 2).clamp(SHORTEST_RUN, LONGEST_WINDOW);
            (is_ordered && rows >= SHORTEST_RUN * runs).then(|| {
                format!(
                    "the rows follow each other in time, and each was taken as a sample; to \
                     classify movement or vibration, cut windows with --window N, such as --window \
                     {window} in rows, or --window 2s if a clock or --rate gives their rate"
                )
            })
        }
        Content::Pictures(shape, Values::Floats(values))
            if shape.channels == 1
                && shape.width.min(shape.height) <= limits::CHANNELS
                && shape.width.max(shape.height) >= 3 * shape.width.min(shape.height)
                && values.iter().take(ROWS * ROWS).any(|&value| value < 0.0) =>
        {
            Some(
                "if the array holds windows of a sensor's readings, pass their rate as --rate HZ"
                    .into(),
            )
        }
        _ => None,
    }
}

/// Whether a column changes far less from one row to the next than over several. `steps` are the
/// rows that have the label of the row before.
fn is_smooth(column: &[f32], stride: usize, steps: &[usize]) -> bool {
    const FAR: usize = 8;
    let mut near = 0.0;
    let mut far = 0.0;
    for rows in steps.windows(FAR).filter(|rows| rows[FAR - 1] - rows[0] == FAR - 1) {
        let before = column[(rows[0] - 1) * stride];
        near += (column[rows[0] * stride] - before).abs();
        far += (column[rows[FAR - 1] * stride] - before).abs();
    }
    steps.len() >= 4 * SHORTEST_RUN && 1.5 * near < far
}
