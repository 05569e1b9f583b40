//! Chooses one size, one black and one white for all the pictures of a set.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::base::data_error::InFile;
use crate::base::statistics::extremes_of;
use crate::data::apply::part::{Content, Part};
use crate::data::apply::scale;
use crate::data::formats::picture::{self, Heading};
use crate::data::formats::values::Values;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::resize::usual_size;
use crate::data::set::samples::{Samples, Shape};
use crate::data::set::view::{Crop, RangeScope};

/// A model takes raw pictures of the common original size up to this many pixels.
const MOST_SOURCE_PIXELS: usize = 131_072;
/// A usual scale must leave at least this share of the grey levels in use.
const LEAST_SHARE: f32 = 0.5;
/// The range is judged by at most this many files, and about this many values.
const MOST_FILES: usize = 200;
const MOST_VALUES: usize = 200_000;

type Range = (f32, f32);

/// Sets the range, and gives the shape to hold the pictures at and the one that a model takes raw.
pub(crate) fn shapes(parts: &[Part], rules: &mut Rules, log: &mut Log) -> Fallible<(Shape, Shape)> {
    let files = parts.par_iter().flat_map(|part| match &part.content {
        Content::Files(files) => &files[..],
        _ => &[],
    });
    // The files whose headers cannot be read are reported when they are decoded.
    let headings: Vec<_> =
        files.filter_map(|file| Some((file, picture::heading(file).ok()?))).collect();
    choose_range(parts, &headings, rules, log);
    let (crop, mut sizes) = (rules.schema.crop, BTreeMap::new());
    let mut may_have_colour = !headings.is_empty();
    for (file, Heading { size, .. }) in &headings {
        crop.map_or(Ok(()), |crop| crop.check(size.0, size.1)).in_file(file)?;
        *sizes.entry(crop.map_or(*size, |crop| (crop.width, crop.height))).or_insert(0) += 1;
    }
    for part in parts {
        if let Content::Pictures(shape, _) = part.content {
            *sizes.entry((shape.width, shape.height)).or_insert(0) += part.len();
            may_have_colour |= shape.channels == 3;
        }
    }
    let commonest = sizes.iter().max_by_key(|&(&size, &count)| (count, Reverse(size)));
    let (width, height) = commonest.map_or((1, 1), |(&size, _)| size);
    let held @ (to_width, to_height) =
        rules.options.resize.unwrap_or_else(|| usual_size(width, height));
    let (path, is_common) =
        (&parts[0].path, sizes.len() == 1 && width * height <= MOST_SOURCE_PIXELS);
    match sizes.len() {
        1 if !is_common => log.note(
            path,
            format!("shrank the pictures from {width}x{height} to {to_width}x{to_height}"),
        ),
        count @ 2.. => log.note(
            path,
            format!("the pictures have {count} sizes; each was resized to {to_width}x{to_height}"),
        ),
        _ => {}
    }
    let channels = if rules.options.colour == Some(true) && may_have_colour { 3 } else { 1 };
    let shape = |(width, height)| Shape { width, height, channels };
    Ok((shape(held), shape(if is_common { (width, height) } else { held })))
}

/// Turns pictures grey whose colour says nothing, and tells of colour that was lost.
pub(crate) fn settle_colour(data: &mut Dataset, rules: &Rules, log: &mut Log) {
    if let Samples::Pictures { shape, source, pixels } = &mut data.samples {
        (*shape, *pixels) = picture::without_idle_colour(*shape, std::mem::take(pixels));
        source.channels = shape.channels;
    }
    if let Some(path) = log.lost_colour.take().filter(|_| rules.options.colour.is_none()) {
        log.note(
            &path,
            "the pictures have colour, and were turned grey; train with --colour to keep it",
        );
    }
}

fn choose_range(
    parts: &[Part],
    headings: &[(&PathBuf, Heading)],
    rules: &mut Rules,
    log: &mut Log,
) {
    let deep = Vec::from_iter(headings.iter().filter(|file| file.1.is_deep).map(|file| file.0));
    let numbers = Vec::from_iter(parts.iter().filter_map(|part| match &part.content {
        Content::Pictures(_, values) if !part.is_idx => Some(values),
        _ => None,
    }));
    let has_bytes = deep.len() < headings.len() || parts.iter().any(|part| part.is_idx);
    let found = match rules.options.range {
        Some(range) => {
            Some((range, if has_bytes { RangeScope::All } else { RangeScope::DeepFiles }))
        }
        None if !numbers.is_empty() => Some(of_numbers(&numbers)),
        None if 2 * deep.len() > headings.len() => {
            of_files(&deep, rules.schema.crop).zip(Some(RangeScope::DeepFiles))
        }
        None => None,
    };
    let Some((range @ (black, white), scope)) = found else { return };
    (rules.schema.range, rules.schema.scope) = (Some(range), scope);
    if rules.options.range.is_none() {
        log.note(
            &parts[0].path,
            format!("took {black} as black and {white} as white; --range LOW:HIGH sets others"),
        );
    }
}

fn of_numbers(numbers: &[&Values]) -> (Range, RangeScope) {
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
        Some(own) if !is_exact => (own, RangeScope::DeepFiles),
        _ if usual.1 > 255.0 => (usual, RangeScope::DeepFiles),
        _ => (usual, RangeScope::Numbers),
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
