//! Chooses one black and one white for all the pictures of a set.

use std::path::PathBuf;

use rayon::prelude::*;

use crate::base::data_error::{DataError, InFile};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::scale;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::picture::{self, Heading};
use crate::data::formats::values::Values;
use crate::data::set::samples::extremes_of;
use crate::data::set::schema::Schema;
use crate::data::set::view::{Crop, Reach, View};

/// A usual scale must leave at least this share of the grey levels in use.
const LEAST_SHARE: f32 = 0.5;
/// The range is judged by at most this many files, and about this many values.
const MOST_FILES: usize = 200;
const MOST_VALUES: usize = 200_000;

type Range = (f32, f32);

/// The caller's range, else the model's, else one that suits the values.
pub(super) fn choose(
    parts: &[Part],
    headings: &[(PathBuf, Heading)],
    crop: Option<Crop>,
    schema: &Schema,
    context: &mut Context,
) -> View {
    let deep: Vec<&PathBuf> =
        headings.iter().filter(|file| file.1.is_deep).map(|file| &file.0).collect();
    let numbers: Vec<&Values> = parts.iter().filter_map(numbers).collect();
    if let Some(range) = context.options.range {
        // Later pictures of 8 bits have been scaled already, unless the range is meant for such.
        let has_bytes = deep.len() < headings.len() || parts.iter().any(|part| part.is_idx);
        let is_for_all =
            has_bytes || context.expected.is_some() && schema.reach != Reach::DeepFiles;
        let reach = if is_for_all { Reach::All } else { Reach::DeepFiles };
        return View { crop, range: Some(range), reach };
    } else if context.expected.is_some() {
        return View { crop, range: schema.range, reach: schema.reach };
    }
    let found = if numbers.is_empty() {
        let own = (2 * deep.len() > headings.len()).then(|| of_files(&deep, crop)).flatten();
        own.map(|range| (range, Reach::DeepFiles))
    } else {
        Some(of_numbers(&numbers))
    };
    if let Some(((black, white), reach)) = found {
        let reason = match reach {
            Reach::Numbers => "",
            _ => ", to keep the detail of these values; --range LOW:HIGH sets others",
        };
        context.note(&parts[0].path, format!("took {black} as black and {white} as white{reason}"));
    }
    View {
        crop,
        range: found.map(|found| found.0),
        reach: found.map_or(Reach::Numbers, |found| found.1),
    }
}

/// The values of a part that are not pixels already.
fn numbers(part: &Part) -> Option<&Values> {
    match &part.content {
        Content::Pictures(_, values) if !part.is_idx => Some(values),
        _ => None,
    }
}

fn of_numbers(numbers: &[&Values]) -> (Range, Reach) {
    let extremes = scale::extremes(numbers.iter().copied());
    let usual = scale::usual_range(extremes);
    let floats = numbers.iter().filter_map(|values| match values {
        Values::Floats(floats) => Some(floats),
        Values::Bytes(_) => None,
    });
    let count: usize = floats.clone().map(Vec::len).sum();
    let some: Vec<f32> = floats.flat_map(|floats| thinned(floats, count / MOST_VALUES)).collect();
    // Whole numbers up to 255 lose nothing, unless they are degrees with hardly any contrast.
    let is_faint =
        count >= 256 && extremes.0 > 0.0 && extremes.1 - extremes.0 < 32.0 && usual.1 == 255.0;
    let is_exact = usual.1 <= 255.0 && some.iter().all(|value| value.fract() == 0.0) && !is_faint;
    match own_range(some, extremes, usual) {
        Some(own) if !is_exact => (own, Reach::DeepFiles),
        _ if usual.1 > 255.0 => (usual, Reach::DeepFiles),
        _ => (usual, Reach::Numbers),
    }
}

/// Nothing, if the files fill enough of the scale that they are stored on.
fn of_files(files: &[&PathBuf], crop: Option<Crop>) -> Option<Range> {
    let files: Vec<_> = files.iter().step_by(files.len().div_ceil(MOST_FILES)).collect();
    let glance = |file: &&&PathBuf| {
        let (values, most) = picture::values(file, crop).ok()?;
        let finite = values.iter().copied().filter(|value| value.is_finite());
        let some: Vec<f32> = thinned(&values, values.len() * files.len() / MOST_VALUES).collect();
        Some((some, extremes_of(finite), most))
    };
    let glances: Vec<_> = files.par_iter().filter_map(glance).collect();
    let most = glances.first()?.2;
    let extremes = extremes_of(glances.iter().flat_map(|(_, (low, high), _)| [*low, *high]));
    let some: Vec<f32> =
        glances.into_iter().flat_map(|glance| glance.0).filter(|value| value.is_finite()).collect();
    let own = own_range(some, extremes, (0.0, most))?;
    // 12 bits in a 16-bit file keep their camera's scale.
    let usual = scale::usual_range(own);
    Some(if share(own, usual) < LEAST_SHARE { own } else { usual })
}

/// Every few values, at a stride that does not keep to one column of the pictures.
fn thinned(values: &[f32], stride: usize) -> impl Iterator<Item = f32> {
    let stride = stride.max(1);
    values.chunks(stride).zip(0..).map(|(run, turn): (_, usize)| run[turn * 7919 / 13 % run.len()])
}

fn share(part: Range, whole: Range) -> f32 {
    (part.1 - part.0) / (whole.1 - whole.0)
}

/// The values' own range, if `usual` would leave them few levels.
fn own_range(mut some: Vec<f32>, extremes: Range, usual: Range) -> Option<Range> {
    let places =
        (some.len() >= 1000).then(|| (some.len() / 500, some.len() - 1 - some.len() / 500));
    let mut quantile = |place: usize| *some.select_nth_unstable_by(place, f32::total_cmp).1;
    let own = match places {
        Some((low, high)) => (quantile(low), quantile(high)),
        None => extremes,
    };
    // A few dead pixels must not flatten all the others.
    let own = if own.0 < own.1 && share(own, extremes) < 0.125 { own } else { extremes };
    (own.0 < own.1 && share(own, usual) < LEAST_SHARE).then_some(own)
}

/// Turns the numbers of a part into pixels.
pub(super) fn apply(part: &mut Part, view: View, context: &mut Context) -> Result<(), DataError> {
    let Content::Pictures(_, values) = &mut part.content else {
        return Ok(());
    };
    let range = match view.range {
        _ if part.is_idx && view.reach != Reach::All => return Ok(()),
        Some(range) if context.expected.is_none() && context.options.range.is_none() => range,
        Some((black, white)) if view.reach != Reach::Numbers || context.options.range.is_some() => {
            let (low, high) = scale::extremes([&*values]);
            let span = white - black;
            let is_off_scale = high < black - 2.0 * span
                || low > white + 2.0 * span
                || high - low < span / 1000.0 && low < high;
            if is_off_scale && context.options.range.is_none() {
                let problem = scale::off_scale((low, high), (black, white));
                return Err(DataError::file(&part.path, problem));
            } else if low < black - span / 4.0 || high > white + span / 4.0 {
                let note =
                    format!("values below {black} became black, and those above {white} white");
                context.note_once(&part.path, note);
            }
            (black, white)
        }
        trained => scale::later_range(values, trained).in_file(&part.path)?,
    };
    let numbers = std::mem::replace(values, Values::Bytes(Vec::new()));
    *values = Values::Bytes(scale::to_pixels(numbers, range));
    Ok(())
}
