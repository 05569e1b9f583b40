//! Brings pictures from files, arrays and flat rows to one scale and one size.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::counted;
use crate::data::assemble::context::Context;
use crate::data::assemble::join::joined::{Joined, append};
use crate::data::assemble::join::scale;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::picture;
use crate::data::formats::values::Values;
use crate::data::set::expected::Form;
use crate::data::set::limits;
use crate::data::set::origin::{FullSize, Source};
use crate::data::set::resize::{resize, usual_size};
use crate::data::set::samples::{Samples, Shape, check_held};
use crate::data::set::schema::Schema;

/// A model takes raw pictures of the common original size up to this many pixels.
const MOST_SOURCE_PIXELS: usize = 131_072;

const NOT_FLAT_ROWS: &str = "ignored --shape and --column-major, which are about flat rows; \
    --resize changes the size of pictures";

pub(super) fn join(
    mut parts: Vec<Part>,
    schema: &mut Schema,
    joined: &mut Joined,
    context: &mut Context,
) -> Result<Samples, DataError> {
    let expected = match context.expected.map(|expected| expected.form) {
        Some(Form::Pictures { shape, source }) => Some((shape, source)),
        _ => None,
    };
    let has_rows = parts.iter().any(|part| matches!(part.content, Content::Rows(..)));
    schema.column_major |= context.options.column_major && has_rows;
    if expected.is_none() {
        let is_other_size = |size| match parts[0].content {
            Content::Pictures(shape, _) => size != (shape.width, shape.height),
            _ => true,
        };
        let options = context.options;
        if !has_rows && (options.column_major || options.shape.is_some_and(is_other_size)) {
            context.note(&parts[0].path, NOT_FLAT_ROWS);
        }
        schema.range = common_range(&parts, context);
    }
    for part in &mut parts {
        let content = std::mem::replace(&mut part.content, Content::Files(Vec::new()));
        part.content = to_pixels(content, part.is_idx, schema, context).in_file(&part.path)?;
    }
    let (shape, source) = expected.unwrap_or_else(|| choose_shapes(&parts, context));
    check_held(shape)?;
    let mut pixels = Vec::new();
    for Part { path, content, labels, lines, .. } in parts {
        let count = content.len();
        limits::bytes_of([joined.origins.len() + count, shape.values()]).in_file(&path)?;
        if let Content::Files(files) = content {
            append(&mut pixels, decode(&path, files, labels, shape, joined, context)?);
        } else if let Content::Pictures(from, Values::Bytes(full)) = content {
            let (held, full_size) = if from == shape {
                (full, FullSize::Held)
            } else {
                (resize_all(from, &full, shape).in_file(&path)?, FullSize::Kept(from, full))
            };
            append(&mut pixels, held);
            joined.add(Source { path, lines, full_size }, count, labels);
        }
    }
    if pixels.is_empty() {
        let last = context.notes.last().map_or("", String::as_str);
        return Err(DataError::Samples(format!("no picture could be read; {last}")));
    }
    let (shape, pixels) = match expected {
        Some(_) => (shape, pixels),
        None => picture::without_idle_colour(shape, pixels),
    };
    let source = Shape { channels: shape.channels, ..source };
    Ok(Samples::Pictures { shape, source, pixels })
}

/// The scale of all the numbers that are not pixels already.
fn common_range(parts: &[Part], context: &mut Context) -> Option<(f32, f32)> {
    let numbers = parts.iter().filter_map(|part| match &part.content {
        Content::Pictures(_, Values::Bytes(_)) if part.is_idx => None,
        Content::Pictures(_, values) | Content::Rows(_, values) => Some(values),
        _ => None,
    });
    numbers.clone().next()?;
    let (black, white) = scale::usual_range(scale::extremes(numbers));
    context.note(&parts[0].path, format!("took {black} as black and {white} as white"));
    Some((black, white))
}

/// Turns rows and arrays into pictures of bytes, row by row.
fn to_pixels(
    content: Content,
    is_idx: bool,
    schema: &Schema,
    context: &Context,
) -> Parsed<Content> {
    let (shape, values, is_flat) = match content {
        Content::Pictures(shape, values) => (shape, values, false),
        Content::Rows(columns, values) => {
            let (width, height) = (context.flat_size())
                .ok_or("it holds flat rows, but the other files hold pictures; pass --shape WxH")?;
            picture::check_size(width, height)?;
            if !context.widths().contains(&columns) {
                return Err(context.wrong_width(columns));
            }
            (Shape { width, height, channels: columns / (width * height) }, values, true)
        }
        files => return Ok(files),
    };
    let mut pixels = match (values, schema.range) {
        (Values::Bytes(bytes), _) if is_idx && !is_flat => bytes,
        (values, Some(range)) if context.expected.is_none() => scale::to_pixels(values, range),
        (values, trained) => {
            let range = scale::later_range(&values, trained)?;
            scale::to_pixels(values, range)
        }
    };
    if is_flat && schema.column_major {
        scale::from_column_major(&mut pixels, shape);
    }
    Ok(Content::Pictures(shape, Values::Bytes(pixels)))
}

/// The shape to hold the pictures at, and the one that a model takes raw.
fn choose_shapes(parts: &[Part], context: &mut Context) -> (Shape, Shape) {
    let mut sizes = BTreeMap::new();
    let mut may_have_colour = false;
    for part in parts {
        if let Content::Files(files) = &part.content {
            // An unreadable file is reported when it is decoded.
            let found: Vec<_> =
                files.par_iter().filter_map(|file| picture::size(file).ok()).collect();
            found.into_iter().for_each(|size| *sizes.entry(size).or_insert(0) += 1);
            may_have_colour = true;
        } else if let Content::Pictures(shape, _) = part.content {
            *sizes.entry((shape.width, shape.height)).or_insert(0) += part.content.len();
            may_have_colour |= shape.channels == 3;
        }
    }
    let commonest = sizes.iter().max_by_key(|&(&size, &count)| (count, Reverse(size)));
    let (width, height) = commonest.map_or((1, 1), |(&size, _)| size);
    let held = context.options.resize.unwrap_or_else(|| usual_size(width, height));
    if sizes.len() > 1 {
        let count = sizes.len();
        context.note(
            &parts[0].path,
            format!("the pictures have {count} sizes; each was resized to {}x{}", held.0, held.1),
        );
    }
    let is_common = sizes.len() == 1 && width * height <= MOST_SOURCE_PIXELS;
    if sizes.len() == 1 && !is_common {
        context.note(
            &parts[0].path,
            format!("shrank the pictures from {width}x{height} to {}x{}", held.0, held.1),
        );
    }
    let channels = if context.options.colour && may_have_colour { 3 } else { 1 };
    let shape = |(width, height)| Shape { width, height, channels };
    (shape(held), shape(if is_common { (width, height) } else { held }))
}

fn resize_all(from: Shape, pixels: &[u8], to: Shape) -> Parsed<Vec<u8>> {
    let mut held = limits::zeroed(pixels.len() / from.values(), to.values())?;
    (pixels.par_chunks(from.values()).zip(held.par_chunks_mut(to.values())))
        .try_for_each(|(picture, out)| resize(from, picture, to, out))?;
    Ok(held)
}

/// Decodes and shrinks the files in parallel, so that only one picture a thread is at full size.
fn decode(
    root: &Path,
    files: Vec<PathBuf>,
    labels: Option<Vec<String>>,
    shape: Shape,
    joined: &mut Joined,
    context: &mut Context,
) -> Result<Vec<u8>, DataError> {
    let size = shape.values();
    let mut pixels = limits::zeroed(files.len(), size).in_file(root)?;
    let results: Vec<Parsed<()>> = (files.par_iter().zip(pixels.par_chunks_mut(size)))
        .map(|(file, out)| {
            let (from, full) = picture::decode(file)?;
            resize(from, &full, shape, out)
        })
        .collect();
    let total = files.len();
    let mut kept = 0;
    let mut labels = labels.into_iter().flatten();
    for (index, (path, result)) in files.into_iter().zip(results).enumerate() {
        let label = labels.next();
        match result {
            Err(problem) if path == root => return Err(DataError::file(root, problem)),
            Err(problem) => context.note(&path, problem),
            Ok(()) => {
                pixels.copy_within(index * size..(index + 1) * size, kept * size);
                kept += 1;
                joined.labels.extend(label);
                let full_size = FullSize::PictureFile(picture::decode);
                let source = Source { path, lines: Vec::new(), full_size };
                joined.origins.extend(source.origins(1));
            }
        }
    }
    if 0 < kept && kept < total {
        let lost = counted(total - kept, "unreadable picture");
        context.note(root, format!("left out {lost} of {total}"));
    }
    pixels.truncate(kept * size);
    Ok(pixels)
}
