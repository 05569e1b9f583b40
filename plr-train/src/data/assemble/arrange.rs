//! Finds the samples in an array: along which axis they lie, and whether they are pictures.

use std::path::Path;

use crate::base::data_error::Parsed;
use crate::data::assemble::context::Context;
use crate::data::assemble::options::LabelColumn;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::array::Array;
use crate::data::formats::picture;
use crate::data::formats::values::Values;
use crate::data::set::labels;
use crate::data::set::samples::Shape;

/// Which end of an array counts the samples, when the labels do not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stacking {
    /// NumPy and IDX count the samples along the first axis.
    SamplesFirst,
    /// MATLAB stacks pictures along the last axis.
    PicturesLast,
}

pub(super) fn arrange(
    path: &Path,
    mut array: Array,
    labels: Option<Vec<String>>,
    stacking: Stacking,
    context: &mut Context,
) -> Parsed<Part> {
    let dimensions = array.dimensions();
    if array.element.is_text() || array.len() == 0 || !(1..=4).contains(&array.sizes.len()) {
        let kind = if array.element.is_text() { "text" } else { "numbers" };
        return Err(format!(
            "an array of {kind} ({dimensions}) holds no samples; save rows or pictures of numbers"
        ));
    }
    let count = labels.as_ref().map(Vec::len);
    if count.is_none_or(|count| count == 1) && is_one_sample(&array.sizes, context) {
        array.sizes.insert(0, 1);
    }
    let axis = sample_axis(&array.sizes, count, stacking, context).ok_or_else(|| {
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
        context.note(path, format!("took each column of the {dimensions} array as a sample"));
    }
    let columns = sizes.iter().product();
    let values = array.into_values(&axes)?;
    match label_position(columns, context).filter(|_| labels.is_none() && columns > 1) {
        Some(position) => Ok(take_label_column(path, columns, values, position, context)),
        None => Ok(Part::new(path, Content::Rows(columns, values), labels)),
    }
}

fn is_one_sample(sizes: &[usize], context: &Context) -> bool {
    match (sizes, context.flat_size()) {
        (&[values], _) => context.widths().contains(&values),
        (&[height, width] | &[height, width, 3], Some(size)) => size == (width, height),
        _ => false,
    }
}

fn sample_axis(
    sizes: &[usize],
    count: Option<usize>,
    stacking: Stacking,
    context: &Context,
) -> Option<usize> {
    let last = sizes.len() - 1;
    let pictures_last = stacking == Stacking::PicturesLast && last >= 2;
    let ends = if pictures_last { [last, 0] } else { [0, last] };
    let mut ends = ends.into_iter().filter(|&axis| count.is_none_or(|count| sizes[axis] == count));
    let values: usize = sizes.iter().product();
    let fitting = ends.clone().find(|&axis| context.widths().contains(&(values / sizes[axis])));
    fitting.or(ends.next())
}

/// A matrix has a label column only if the caller, or the training file, says so.
fn label_position(columns: usize, context: &Context) -> Option<usize> {
    let widths = context.widths();
    match context.options.label_column {
        _ if widths.contains(&columns) => None,
        Some(LabelColumn::First) => Some(0),
        Some(LabelColumn::Last) => Some(columns - 1),
        Some(LabelColumn::Named(ref name))
            if name.parse().is_ok_and(|number| (1..=columns).contains(&number)) =>
        {
            name.parse::<usize>().ok().map(|number| number - 1)
        }
        _ if widths.contains(&(columns - 1)) => {
            context.schema()?.label_position.filter(|&position| position < columns)
        }
        _ => None,
    }
}

fn take_label_column(
    path: &Path,
    columns: usize,
    values: Values,
    position: usize,
    context: &mut Context,
) -> Part {
    context.note(path, format!("took column {} as the label", position + 1));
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
