//! Finds the samples in an array: along which axis they lie, and whether they are pictures.

use std::path::Path;

use super::array::Array;
use super::error::Parsed;
use super::part::{Content, Part, Reading, Values};
use super::{LabelColumn, Shape, labels, picture};

/// Which end of an array counts the samples, when the labels do not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Habit {
    SamplesFirst,
    /// MATLAB stacks pictures along the last axis.
    PicturesLast,
}

pub(super) fn arrange(
    path: &Path,
    mut array: Array,
    labels: Option<Vec<String>>,
    habit: Habit,
    reading: &mut Reading,
) -> Parsed<Part> {
    let dimensions = array.dimensions();
    if array.element.is_text() || array.len() == 0 || !(1..=4).contains(&array.sizes.len()) {
        let kind = if array.element.is_text() { "text" } else { "numbers" };
        return Err(format!(
            "an array of {kind} ({dimensions}) holds no samples; save rows or pictures of numbers"
        ));
    }
    let count = labels.as_ref().map(Vec::len);
    if count.is_none_or(|count| count == 1) && is_one_sample(&array.sizes, reading) {
        array.sizes.insert(0, 1);
    }
    let axis = sample_axis(&array.sizes, count, habit, reading).ok_or_else(|| {
        format!(
            "the array is {dimensions}, but there are {} labels; give one label a sample",
            count.unwrap_or_default()
        )
    })?;
    let mut axes: Vec<usize> = (0..array.sizes.len()).filter(|&other| other != axis).collect();
    let mut sizes: Vec<usize> = axes.iter().map(|&axis| array.sizes[axis]).collect();
    if matches!(sizes[..], [1 | 3, _, last] if last != 1 && last != 3) {
        // Channels come first, as PyTorch has them.
        axes.rotate_left(1);
        sizes.rotate_left(1);
    }
    axes.insert(0, axis);
    let shape = match sizes[..] {
        [] | [_] => None,
        [height, width] => Some(Shape { width, height, channels: 1 }),
        [height, width, channels @ (1 | 3)] => Some(Shape { width, height, channels }),
        _ => return Err(format!("the array is {dimensions}, but pictures have 1 or 3 channels")),
    };
    if let Some(shape) = shape {
        picture::check_size(shape.width, shape.height)?;
        return Ok(Part::new(path, Content::Pictures(shape, array.into_values(&axes)?), labels));
    }
    if axis != 0 {
        reading.note(path, format!("took each column of the {dimensions} array as a sample"));
    }
    let (columns, values) = (sizes.iter().product(), array.into_values(&axes)?);
    match label_position(columns, reading).filter(|_| labels.is_none() && columns > 1) {
        Some(position) => Ok(take_label_column(path, columns, values, position, reading)),
        None => Ok(Part::new(path, Content::Rows(columns, values), labels)),
    }
}

fn is_one_sample(sizes: &[usize], reading: &Reading) -> bool {
    match (sizes, reading.flat_size()) {
        (&[values], _) => reading.widths().contains(&values),
        (&[height, width] | &[height, width, 3], Some(size)) => size == (width, height),
        _ => false,
    }
}

fn sample_axis(
    sizes: &[usize],
    count: Option<usize>,
    habit: Habit,
    reading: &Reading,
) -> Option<usize> {
    let last = sizes.len() - 1;
    let pictures_last = habit == Habit::PicturesLast && last >= 2;
    let ends = if pictures_last { [last, 0] } else { [0, last] };
    let mut ends = ends.into_iter().filter(|&axis| count.is_none_or(|count| sizes[axis] == count));
    let values: usize = sizes.iter().product();
    let fitting = ends.clone().find(|&axis| reading.widths().contains(&(values / sizes[axis])));
    fitting.or(ends.next())
}

/// A matrix has a label column only if the caller, or the training file, says so.
fn label_position(columns: usize, reading: &Reading) -> Option<usize> {
    let widths = reading.widths();
    match reading.options.label_column {
        _ if widths.contains(&columns) => None,
        Some(LabelColumn::First) => Some(0),
        Some(LabelColumn::Last) => Some(columns - 1),
        _ if widths.contains(&(columns - 1)) => {
            reading.schema()?.label_position.filter(|&position| position < columns)
        }
        _ => None,
    }
}

fn take_label_column(
    path: &Path,
    columns: usize,
    values: Values,
    position: usize,
    reading: &mut Reading,
) -> Part {
    reading.note(path, format!("took column {} as the label", position + 1));
    let mut values = values.into_floats();
    let column = values.iter().skip(position).step_by(columns);
    let labels = column.map(|value| labels::canonical(&value.to_string())).collect();
    let mut positions = (0..columns).cycle();
    values.retain(|_| positions.next() != Some(position));
    let mut part =
        Part::new(path, Content::Rows(columns - 1, Values::Floats(values)), Some(labels));
    part.schema.label_position = Some(position);
    part
}
