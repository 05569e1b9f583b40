//! Decodes one picture file to 8-bit grey or RGB, upright and on white.

use std::io::Cursor;
use std::path::Path;

use image::codecs::pnm::PnmDecoder;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba};

use crate::base::data_error::{CUT_SHORT, DataError, Parsed};
use crate::base::text::printable;
use crate::data::formats::detect::picture_format;
use crate::data::formats::file::OpenFile;
use crate::data::set::limits;
use crate::data::set::samples::Shape;
use crate::data::set::view::{Crop, View, shade};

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

/// What the header of a picture tells.
pub(crate) struct Heading {
    /// The width and the height when upright.
    pub size: (usize, usize),
    /// Whether a value takes more than 8 bits.
    pub is_deep: bool,
}

pub(crate) fn heading(path: &Path) -> Parsed<Heading> {
    let bytes = contents(path)?;
    let mut decoder = decoder(&bytes)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let size = match orientation(&mut decoder) {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => (height, width),
        _ => (width, height),
    };
    Ok(Heading { size, is_deep: is_deep(decoder.color_type()) })
}

fn is_deep(colour: ColorType) -> bool {
    colour.bytes_per_pixel() > colour.channel_count()
}

/// The picture has three channels only if some pixel is not grey.
pub(crate) fn decode(path: &Path, view: View) -> Parsed<(Shape, Vec<u8>)> {
    let bytes = contents(path)?;
    let picture = upright(&bytes)?;
    let colour = picture.color();
    let shape = shape_of(&picture);
    let pixels = match (view.range_of_file(is_deep(colour)), colour.has_color(), colour.has_alpha())
    {
        (Some(range), ..) => stored(picture, &bytes).0.into_iter().map(shade(range)).collect(),
        (_, false, false) => picture.into_luma8().into_raw(),
        (_, false, true) => on_white(&picture.into_luma_alpha8(), 1),
        (_, true, false) => picture.into_rgb8().into_raw(),
        (_, true, true) => on_white(&picture.into_rgba8(), 3),
    };
    let (shape, pixels) = match view.crop {
        Some(crop) => crop.cut(shape, pixels)?,
        None => (shape, pixels),
    };
    Ok(without_idle_colour(shape, pixels))
}

/// The values as the file stores them, and the most that it could store.
pub(crate) fn values(path: &Path, crop: Option<Crop>) -> Parsed<(Vec<f32>, f32)> {
    let bytes = contents(path)?;
    let picture = upright(&bytes)?;
    let shape = shape_of(&picture);
    let (values, most) = stored(picture, &bytes);
    Ok((if let Some(crop) = crop { crop.cut(shape, values)?.1 } else { values }, most))
}

fn upright(bytes: &[u8]) -> Parsed<DynamicImage> {
    let mut decoder = decoder(bytes)?;
    let orientation = orientation(&mut decoder);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(describe)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn shape_of(picture: &DynamicImage) -> Shape {
    let channels = if picture.color().has_color() { 3 } else { 1 };
    Shape { width: picture.width() as usize, height: picture.height() as usize, channels }
}

/// Undoes the decoder's stretching of Netpbm values. What is transparent takes the highest value.
fn stored(picture: DynamicImage, file: &[u8]) -> (Vec<f32>, f32) {
    let colour = picture.color();
    let is_float = matches!(colour, ColorType::Rgb32F | ColorType::Rgba32F);
    let most = match PnmDecoder::new(Cursor::new(file)) {
        Ok(netpbm) => netpbm.header().maximal_sample() as f32,
        Err(_) if is_float => 1.0,
        Err(_) if is_deep(colour) => u16::MAX.into(),
        Err(_) => u8::MAX.into(),
    };
    let channels = shape_of(&picture).channels;
    let picture = picture.into_rgba32f();
    let values = picture.pixels().flat_map(|&Rgba([red, green, blue, alpha])| {
        let blend = move |value: f32| (value * alpha + (1.0 - alpha)) * most;
        [red, green, blue].into_iter().take(channels).map(blend)
    });
    (values.map(|value| if is_float { value } else { value.round() }).collect(), most)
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
        .ok_or("this is not a PNG, JPEG, Netpbm, BMP, TIFF or WebP picture; convert it to PNG")?;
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
        // These can hold a large, flat picture in a few dozen bytes.
        ImageFormat::Tiff | ImageFormat::WebP => 1 << 17,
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
