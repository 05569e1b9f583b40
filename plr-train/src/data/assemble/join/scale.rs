//! Turns the numbers in rows and arrays into pixels.

use crate::base::data_error::Parsed;
use crate::data::formats::values::Values;
use crate::data::set::samples::{Shape, extremes_of};
use crate::data::set::view::shade;

const BYTE: (f32, f32) = (0.0, 255.0);

/// The smallest and the largest of all values. Bytes count from 0.
pub(super) fn extremes<'a>(values: impl IntoIterator<Item = &'a Values>) -> (f32, f32) {
    let each = values.into_iter().map(|values| match values {
        Values::Bytes(bytes) => (0.0, bytes.iter().copied().fold(0, u8::max).into()),
        Values::Floats(floats) => extremes_of(floats.iter().copied()),
    });
    let filled = each.filter(|(low, high)| low <= high);
    extremes_of(filled.flat_map(|(low, high)| [low, high]))
}

/// The usual scale that holds these extremes, or else the extremes themselves.
pub(super) fn usual_range((low, high): (f32, f32)) -> (f32, f32) {
    let usual = [1.0, 16.0, 255.0, 1023.0, 4095.0, 65535.0].map(|high| (0.0, high));
    // Resampling and rounding leave values a little outside their scale.
    let holds =
        |&(black, white): &(f32, f32)| low >= black - 0.02 * high.abs() && high <= 1.02 * white;
    let found = usual.into_iter().chain([(-1.0, 1.0)]).find(holds);
    found.unwrap_or(if low < high { (low, high) } else { (low.min(0.0), high.max(0.0)) })
}

/// The scale of a later file, which is that of the training file if that had one.
pub(super) fn later_range(values: &Values, trained: Option<(f32, f32)>) -> Parsed<(f32, f32)> {
    let (low, high) = extremes([values]);
    let is_whole = match values {
        Values::Bytes(_) => true,
        Values::Floats(floats) => floats.iter().all(|value| value.fract() == 0.0),
    };
    let Some((black, white)) = trained else {
        // The model knows pixels of 0 to 255, and a dark picture must stay dark.
        let is_bytes = is_whole && low >= 0.0 && high <= 255.0;
        return Ok(if is_bytes { BYTE } else { usual_range((low, high)) });
    };
    let slack = (white - black) / 2.0;
    let is_shrunk = white >= 16.0 && !is_whole && high <= 1.0 && high > 0.5;
    if low < black - slack || high > white + slack || is_shrunk {
        return Err(off_scale((low, high), (black, white)));
    }
    Ok((black, white))
}

pub(super) fn off_scale((low, high): (f32, f32), (black, white): (f32, f32)) -> String {
    format!(
        "the values run from {low} to {high}, but those of the training file were on a scale \
         of {black} to {white}; save them on that scale, or give theirs with --range LOW:HIGH"
    )
}

pub(super) fn to_pixels(values: Values, range: (f32, f32)) -> Vec<u8> {
    let pixel = shade(range);
    match values {
        Values::Bytes(bytes) if range == BYTE => bytes,
        Values::Bytes(bytes) => bytes.into_iter().map(|byte| pixel(byte.into())).collect(),
        Values::Floats(floats) => floats.iter().copied().map(pixel).collect(),
    }
}

/// Reorders pictures that run down their columns, one channel after another, as MATLAB's do.
pub(super) fn from_column_major<T: Copy + Default>(pixels: &mut [T], shape: Shape) {
    let Shape { width, height, channels } = shape;
    let mut columns = vec![T::default(); shape.values()];
    for picture in pixels.chunks_exact_mut(shape.values()) {
        columns.copy_from_slice(picture);
        for (at, &value) in columns.iter().enumerate() {
            let (channel, x, y) = (at / (width * height), at / height % width, at % height);
            picture[(y * width + x) * channels + channel] = value;
        }
    }
}
