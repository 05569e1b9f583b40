//! Joins the parts that the readers made into one data set.

mod joined;
mod pictures;
mod range;
mod recordings;
mod scale;
mod sparse;
mod table;

use crate::base::data_error::DataError;
use crate::data::assemble::context::Context;
use crate::data::assemble::join::joined::Joined;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::values::Values;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Form;

pub(super) fn join(mut parts: Vec<Part>, context: &mut Context) -> Result<Dataset, DataError> {
    let mut schema = context.expected.map_or(&parts[0].schema, |expected| &expected.schema).clone();
    if recordings::are_meant(&parts, context)? {
        return recordings::join(parts, schema, context);
    }
    recordings::hint::give(&parts, context);
    sparse::fill_in(&mut parts, &mut schema, context)?;
    let is_table = match context.expected.map(|expected| expected.form) {
        Some(form) => matches!(form, Form::Table { .. }),
        None if context.options.range.is_some() => {
            matches!(parts[0].content, Content::Rows(..)) && context.flat_size().is_none()
        }
        None => context.flat_size().is_none() && holds_measurements(&parts[0].content),
    };
    let mut joined =
        Joined { has_clock: parts.iter().any(|part| part.clock.is_some()), ..Joined::default() };
    let samples = if is_table {
        table::join(parts, &mut joined, context)?
    } else {
        pictures::join(parts, &mut schema, &mut joined, context)?
    };
    joined.into_dataset(samples, schema, context.labels)
}

/// Windows of sensor readings have two axes too, but do not look like brightness.
fn holds_measurements(content: &Content) -> bool {
    match content {
        Content::Rows(..) => true,
        Content::Pictures(shape, values @ Values::Floats(_)) if shape.channels == 1 => {
            shape.width == 1 || shape.height == 1 || scale::extremes([values]).0 < -1.02
        }
        _ => false,
    }
}
