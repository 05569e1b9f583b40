//! Decodes one picture file to 8-bit grey or RGB, upright and on white.

use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::base::data_error::{CUT_SHORT, DataError, Parsed};
use crate::base::text::printable;
use crate::data::formats::detect::picture_format;
use crate::data::formats::file::OpenFile;
use crate::data::set::limits;
use crate::data::set::samples::Shape;

pub(crate) fn check_size(width: usize, height: usize) -> Parsed<()> {
    let sides = 1..=limits::PICTURE_SIDE;
    if sides.contains(&width) && sides.contains(&height) {
        return Ok(());
    }
    Err(format!(
        "a picture of {width}x{height} is outside the limit of 1 to {} pixels a side",
        limits::PICTURE_SIDE
    ))
}

/// The width and the height of the upright picture, from its header alone.
pub(crate) fn size(path: &Path) -> Parsed<(usize, usize)> {
    let bytes = contents(path)?;
    let mut decoder = decoder(&bytes)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    Ok(match orientation(&mut decoder) {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
        _ => (width, height),
    })
}

/// The picture has three channels only if some pixel is not grey.
pub(crate) fn decode(path: &Path) -> Parsed<(Shape, Vec<u8>)> {
    let bytes = contents(path)?;
    let mut decoder = decoder(&bytes)?;
    let orientation = orientation(&mut decoder);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(describe)?;
    picture.apply_orientation(orientation);
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (channels, pixels) = match (picture.color().has_color(), picture.color().has_alpha()) {
        (false, false) => (1, picture.into_luma8().into_raw()),
        (false, true) => (1, on_white(&picture.into_luma_alpha8(), 1)),
        (true, false) => (3, picture.into_rgb8().into_raw()),
        (true, true) => (3, on_white(&picture.into_rgba8(), 3)),
    };
    Ok(without_idle_colour(Shape { width, height, channels }, pixels))
}

/// Drops two channels if they only repeat the first.
pub(crate) fn without_idle_colour(shape: Shape, pixels: Vec<u8>) -> (Shape, Vec<u8>) {
    let (triples, _) = pixels.as_chunks();
    if shape.channels == 1 || triples.iter().any(|[r, g, b]| r != g || g != b) {
        return (shape, pixels);
    }
    (Shape { channels: 1, ..shape }, triples.iter().map(|[r, _, _]| *r).collect())
}

fn on_white(pixels: &[u8], channels: usize) -> Vec<u8> {
    let mut blended = Vec::with_capacity(pixels.len() / (channels + 1) * channels);
    for pixel in pixels.chunks_exact(channels + 1) {
        let alpha = u32::from(pixel[channels]);
        let blend = |&value: &u8| (u32::from(value) * alpha + 255 * (255 - alpha) + 127) / 255;
        blended.extend(pixel[..channels].iter().map(|value| blend(value) as u8));
    }
    blended
}

fn contents(path: &Path) -> Parsed<Vec<u8>> {
    OpenFile::open(path).and_then(|opened| opened.into_bytes(path)).map_err(|error| match error {
        DataError::Io { cause, .. } => cause.to_string(),
        DataError::File { problem, .. } | DataError::Samples(problem) => problem,
    })
}

/// Damaged EXIF data is no reason to refuse the pixels.
fn orientation(decoder: &mut impl ImageDecoder) -> Orientation {
    decoder.orientation().unwrap_or(Orientation::NoTransforms)
}

/// A decoder whose header has passed the limits.
fn decoder(bytes: &[u8]) -> Parsed<impl ImageDecoder> {
    let format = picture_format(bytes)
        .ok_or("this is not a PNG, JPEG, Netpbm or BMP picture; convert it to PNG")?;
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(describe)?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize)?;
    if decoder.total_bytes() > limits::PICTURE_BYTES as u64 {
        return Err(format!(
            "a picture of {width}x{height} takes more than the limit of {} MiB; shrink it",
            limits::PICTURE_BYTES >> 20
        ));
    }
    let most_pixels_a_byte = match format {
        ImageFormat::Png => 8 * limits::DEFLATE_RATIO,
        ImageFormat::Pnm => 8,
        _ => 1024,
    };
    let is_short = u64::from(width) * u64::from(height) > most_pixels_a_byte * bytes.len() as u64;
    if is_short || format == ImageFormat::Jpeg && !jpeg_has_end(bytes) {
        return Err(CUT_SHORT.into());
    }
    Ok(decoder)
}

/// The JPEG decoder would fill the missing part of a cut file with grey, and say nothing.
fn jpeg_has_end(bytes: &[u8]) -> bool {
    const SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    // Segments are skipped whole, because a thumbnail inside one has an end of its own.
    let mut rest = &bytes[2..];
    while let &[0xff, marker @ 0xc0..=0xfe, high, low, ..] = rest
        && marker != SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END)
}

fn describe(error: ImageError) -> String {
    let cause = printable(error.to_string().trim());
    format!("the picture cannot be decoded ({cause}); save it again as PNG")
}
