//! Brings pictures from files, arrays and flat rows to one scale and one size.

use rayon::prelude::*;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::counted;
use crate::data::apply::part::{Content, Joined, Part, append};
use crate::data::apply::scale;
use crate::data::formats::picture;
use crate::data::formats::values::Values;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::limits;
use crate::data::set::origin::FullSize;
use crate::data::set::resize::resize;
use crate::data::set::samples::{Samples, Shape, check_held};
use crate::data::set::view::View;

/// Turns flat rows into pictures, crops all that are in memory, and gives their size before that.
pub(crate) fn unfold(part: &mut Part, rules: &Rules) -> Parsed<Option<(usize, usize)>> {
    fn cut<T: Copy + Default>(
        shape: Shape,
        mut values: Vec<T>,
        is_flat: bool,
        rules: &Rules,
    ) -> Parsed<(Shape, Vec<T>)> {
        // MATLAB's rows run down each picture's columns, one channel after another.
        let Shape { width, height, channels } = shape;
        for picture in values
            .chunks_exact_mut(shape.values())
            .take_while(|_| is_flat && rules.schema.column_major)
        {
            let columns = picture.to_vec();
            for (at, &value) in columns.iter().enumerate() {
                let (channel, x, y) = (at / (width * height), at / height % width, at % height);
                picture[(y * width + x) * channels + channel] = value;
            }
        }
        match rules.schema.crop {
            Some(crop) => crop.cut(shape, values),
            None => Ok((shape, values)),
        }
    }
    let (shape, values, is_flat) = match std::mem::take(&mut part.content) {
        Content::Rows(columns, values) => {
            let unknown = "it holds flat rows, but the other files hold pictures; pass --shape WxH";
            let (width, height) = rules.flat_size.ok_or(unknown)?;
            if !rules.widths.contains(&columns) {
                return Err(rules.wrong_width(columns));
            }
            (Shape { width, height, channels: columns / (width * height) }, values, true)
        }
        Content::Pictures(shape, values) => (shape, values, false),
        other => {
            part.content = other;
            return Ok(None);
        }
    };
    let (cropped, values) = match values {
        Values::Bytes(all) => cut(shape, all, is_flat, rules).map(|it| (it.0, Values::Bytes(it.1))),
        Values::Floats(all) => {
            cut(shape, all, is_flat, rules).map(|it| (it.0, Values::Floats(it.1)))
        }
    }?;
    part.content = Content::Pictures(cropped, values);
    Ok(Some((shape.width, shape.height)))
}

/// Holds the pictures, which are [unfolded](unfold), at `shape`.
pub(crate) fn join(
    parts: Vec<Part>,
    shape: Shape,
    source: Shape,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Dataset> {
    check_held(shape)?;
    let (mut pixels, mut joined) = (Vec::new(), Joined::default());
    for mut part in parts {
        let (path, count) = (part.path.clone(), part.len());
        limits::bytes_of([joined.origins.len() + count, shape.values()]).in_file(&path)?;
        scale::to_pixels(&mut part, rules, log).in_file(&path)?;
        if let Content::Files(_) = part.content {
            append(&mut pixels, decode(part, shape, &mut joined, rules, log)?);
        } else if let Content::Pictures(from, Values::Bytes(full)) =
            std::mem::take(&mut part.content)
        {
            if from.channels > shape.channels {
                log.lost_colour.get_or_insert(path.clone());
            }
            let (held, full_size) = if from == shape {
                (full, FullSize::Held)
            } else {
                let mut held = limits::zeroed(count, shape.values()).in_file(&path)?;
                let pairs = full.par_chunks(from.values()).zip(held.par_chunks_mut(shape.values()));
                pairs
                    .try_for_each(|(picture, out)| resize(from, picture, shape, out))
                    .in_file(&path)?;
                (held, FullSize::Kept(from, full))
            };
            append(&mut pixels, held);
            joined.add(part, count, full_size);
        }
    }
    if pixels.is_empty() {
        let last = log.notes.last().map_or("", String::as_str);
        return Err(DataError::Samples(format!("no picture could be read; {last}")));
    }
    joined.into_dataset(Samples::Pictures { shape, source, pixels }, rules)
}

/// Decodes and shrinks the files in parallel, so that only one picture a thread is at full size.
fn decode(
    part: Part,
    shape: Shape,
    joined: &mut Joined,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Vec<u8>> {
    let Part { path: root, content: Content::Files(files), labels, groups, .. } = part else {
        return Ok(Vec::new());
    };
    let view =
        View { crop: rules.schema.crop, range: rules.schema.range, scope: rules.schema.scope };
    let (size, total, mut kept) = (shape.values(), files.len(), 0);
    let mut pixels = limits::zeroed(total, size).in_file(&root)?;
    let results: Vec<Parsed<usize>> = (files.par_iter().zip(pixels.par_chunks_mut(size)))
        .map(|(file, out)| {
            let (from, full) = picture::decode(file, view)?;
            resize(from, &full, shape, out).map(|()| from.channels)
        })
        .collect();
    if results.iter().flatten().any(|&channels| channels > shape.channels) {
        log.lost_colour.get_or_insert(root.clone());
    }
    for (index, (path, result)) in files.into_iter().zip(results).enumerate() {
        match result {
            Err(problem) if path == root => return Err(DataError::file(&root, problem)),
            Err(problem) => log.note(&path, problem),
            Ok(_) => {
                pixels.copy_within(index * size..(index + 1) * size, kept * size);
                kept += 1;
                let [labels, groups] =
                    [&labels, &groups].map(|it| it.as_ref().map(|it| vec![it[index].clone()]));
                let full_size = FullSize::PictureFile(picture::decode, view);
                joined.add(Part { path, labels, groups, ..Part::default() }, 1, full_size);
            }
        }
    }
    log.unreadable += total - kept;
    if 0 < kept && kept < total {
        let lost = counted(total - kept, "unreadable picture");
        log.note(&root, format!("left out {lost} of {total}"));
    }
    pixels.truncate(kept * size);
    Ok(pixels)
}
