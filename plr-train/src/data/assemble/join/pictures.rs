//! Brings pictures from files, arrays and flat rows to one scale and one size.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::counted;
use crate::data::assemble::context::Context;
use crate::data::assemble::join::joined::{Joined, append};
use crate::data::assemble::join::{range, scale};
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::picture::{self, Heading};
use crate::data::formats::values::Values;
use crate::data::set::expected::Form;
use crate::data::set::limits;
use crate::data::set::origin::{FullSize, Source};
use crate::data::set::resize::{resize, usual_size};
use crate::data::set::samples::{Samples, Shape, check_held};
use crate::data::set::schema::Schema;
use crate::data::set::view::{Crop, View};

/// A model takes raw pictures of the common original size up to this many pixels.
const MOST_SOURCE_PIXELS: usize = 131_072;

const NOT_FLAT_ROWS: &str = "--shape and --column-major are about flat rows, and the data holds \
    none; leave them out, or change the size of pictures with --resize";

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
    if context.owns_flags() {
        let is_other_size = |size| match parts[0].content {
            Content::Pictures(shape, _) => size != (shape.width, shape.height),
            _ => true,
        };
        let options = context.options;
        if !has_rows && (options.column_major || options.shape.is_some_and(is_other_size)) {
            return Err(DataError::file(&parts[0].path, NOT_FLAT_ROWS));
        }
    }
    let crop = context.options.crop.or(schema.crop);
    for part in &mut parts {
        part.is_idx &= matches!(part.content, Content::Pictures(_, Values::Bytes(_)));
        let content = std::mem::replace(&mut part.content, Content::Files(Vec::new()));
        let content = to_pictures(content, schema, context).in_file(&part.path)?;
        if let Content::Pictures(shape, _) = content
            && expected.is_none()
            && crop.is_some()
        {
            schema.uncropped = Some((shape.width, shape.height));
        }
        part.content = cropped(content, crop).in_file(&part.path)?;
    }
    let headings = if expected.is_none() { headings(&parts) } else { Vec::new() };
    let view = range::choose(&parts, &headings, crop, schema, context);
    if expected.is_none() {
        *schema = Schema { range: view.range, reach: view.reach, crop, ..std::mem::take(schema) };
    }
    parts.iter_mut().try_for_each(|part| range::apply(part, view, context))?;
    let (shape, source) = match expected {
        Some(shapes) => shapes,
        None => choose_shapes(&parts, &headings, crop, context)?,
    };
    check_held(shape)?;
    let mut pixels = Vec::new();
    for Part { path, content, labels, lines, groups, .. } in parts {
        let count = content.len();
        limits::bytes_of([joined.origins.len() + count, shape.values()]).in_file(&path)?;
        if let Content::Files(files) = content {
            let pictures = Files { root: &path, files, labels, groups };
            append(&mut pixels, decode(pictures, view, shape, joined, context)?);
        } else if let Content::Pictures(from, Values::Bytes(full)) = content {
            note_lost_colour(from.channels > shape.channels, &path, context);
            joined.groups.extend(groups.into_iter().flatten());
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

/// Turns flat rows into pictures, row by row.
fn to_pictures(content: Content, schema: &Schema, context: &Context) -> Parsed<Content> {
    let Content::Rows(columns, mut values) = content else {
        return Ok(content);
    };
    let (width, height) = (context.flat_size())
        .ok_or("it holds flat rows, but the other files hold pictures; pass --shape WxH")?;
    picture::check_size(width, height)?;
    if !context.widths().contains(&columns) {
        return Err(context.wrong_width(columns));
    }
    let shape = Shape { width, height, channels: columns / (width * height) };
    match &mut values {
        _ if !schema.column_major => {}
        Values::Bytes(bytes) => scale::from_column_major(bytes, shape),
        Values::Floats(floats) => scale::from_column_major(floats, shape),
    }
    Ok(Content::Pictures(shape, values))
}

fn cropped(content: Content, crop: Option<Crop>) -> Parsed<Content> {
    Ok(match (content, crop) {
        (Content::Pictures(shape, Values::Bytes(bytes)), Some(crop)) => {
            let (shape, bytes) = crop.cut(shape, bytes)?;
            Content::Pictures(shape, Values::Bytes(bytes))
        }
        (Content::Pictures(shape, Values::Floats(floats)), Some(crop)) => {
            let (shape, floats) = crop.cut(shape, floats)?;
            Content::Pictures(shape, Values::Floats(floats))
        }
        (content, _) => content,
    })
}

/// The picture files whose headers can be read. The others are reported when they are decoded.
fn headings(parts: &[Part]) -> Vec<(PathBuf, Heading)> {
    let files = parts.par_iter().flat_map(|part| match &part.content {
        Content::Files(files) => &files[..],
        _ => &[],
    });
    files.filter_map(|file| Some((file.clone(), picture::heading(file).ok()?))).collect()
}

/// The shape to hold the pictures at, and the one that a model takes raw.
fn choose_shapes(
    parts: &[Part],
    headings: &[(PathBuf, Heading)],
    crop: Option<Crop>,
    context: &mut Context,
) -> Result<(Shape, Shape), DataError> {
    let mut sizes = BTreeMap::new();
    let mut may_have_colour = !headings.is_empty();
    for (file, Heading { size, .. }) in headings {
        crop.map_or(Ok(()), |crop| crop.check(size.0, size.1)).in_file(file)?;
        *sizes.entry(crop.map_or(*size, |crop| (crop.width, crop.height))).or_insert(0) += 1;
    }
    for part in parts {
        if let Content::Pictures(shape, _) = part.content {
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
    let channels = if context.options.colour == Some(true) && may_have_colour { 3 } else { 1 };
    let shape = |(width, height)| Shape { width, height, channels };
    Ok((shape(held), shape(if is_common { (width, height) } else { held })))
}

fn resize_all(from: Shape, pixels: &[u8], to: Shape) -> Parsed<Vec<u8>> {
    let mut held = limits::zeroed(pixels.len() / from.values(), to.values())?;
    (pixels.par_chunks(from.values()).zip(held.par_chunks_mut(to.values())))
        .try_for_each(|(picture, out)| resize(from, picture, to, out))?;
    Ok(held)
}

fn note_lost_colour(is_lost: bool, path: &Path, context: &mut Context) {
    if is_lost && context.expected.is_none() && context.options.colour.is_none() {
        context.note_once(
            path,
            "the pictures have colour, and were turned grey; train with --colour to keep it",
        );
    }
}

/// The picture files of one part.
struct Files<'a> {
    root: &'a Path,
    files: Vec<PathBuf>,
    labels: Option<Vec<String>>,
    groups: Option<Vec<String>>,
}

/// Decodes and shrinks the files in parallel, so that only one picture a thread is at full size.
fn decode(
    Files { root, files, labels, groups }: Files,
    view: View,
    shape: Shape,
    joined: &mut Joined,
    context: &mut Context,
) -> Result<Vec<u8>, DataError> {
    let size = shape.values();
    let mut pixels = limits::zeroed(files.len(), size).in_file(root)?;
    let results: Vec<Parsed<usize>> = (files.par_iter().zip(pixels.par_chunks_mut(size)))
        .map(|(file, out)| {
            let (from, full) = picture::decode(file, view)?;
            resize(from, &full, shape, out).map(|()| from.channels)
        })
        .collect();
    note_lost_colour(
        results.iter().flatten().any(|&channels| channels > shape.channels),
        root,
        context,
    );
    let mut groups = groups.into_iter().flatten();
    let total = files.len();
    let mut kept = 0;
    let mut labels = labels.into_iter().flatten();
    for (index, (path, result)) in files.into_iter().zip(results).enumerate() {
        let label = labels.next();
        let group = groups.next();
        match result {
            Err(problem) if path == root => return Err(DataError::file(root, problem)),
            Err(problem) => context.note(&path, problem),
            Ok(_) => {
                pixels.copy_within(index * size..(index + 1) * size, kept * size);
                kept += 1;
                joined.labels.extend(label);
                joined.groups.extend(group);
                let full_size = FullSize::PictureFile(picture::decode, view);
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
