//! The size at which pictures are held, and the way there.

use plr_infer::{Frame, PixelFormat};

use crate::base::data_error::Parsed;
use crate::data::set::limits;
use crate::data::set::samples::Shape;

/// Larger pictures shrink to about this many pixels, 48 x 48.
const USUAL_PIXELS: usize = 2304;

/// The size at which pictures of this size are held when the caller names none.
pub(crate) fn usual_size(width: usize, height: usize) -> (usize, usize) {
    let by_area = ((width * height) as f64 / USUAL_PIXELS as f64).sqrt();
    let ratio = by_area.max(width.max(height) as f64 / limits::HELD_SIDE as f64);
    if ratio <= 1.0 {
        return (width, height);
    }
    // With a whole ratio, no pixel is smeared over two.
    let divides = |&whole: &usize| {
        width.is_multiple_of(whole)
            && height.is_multiple_of(whole)
            && width.max(height) / whole <= limits::HELD_SIDE
    };
    let near = (0.93 * ratio).ceil() as usize..=(1.2 * ratio) as usize;
    let distance = |whole: &usize| (*whole as f64 - ratio).abs();
    match near.filter(divides).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(whole) => (width / whole, height / whole),
        None => {
            let side = |length: usize| ((length as f64 / ratio).round() as usize).max(1);
            (side(width), side(height))
        }
    }
}

/// Resizes one picture, and changes its channels, exactly as the device does.
pub(crate) fn resize(from: Shape, pixels: &[u8], to: Shape, out: &mut [u8]) -> Parsed<()> {
    if from == to {
        out.copy_from_slice(pixels);
        return Ok(());
    }
    let format = if from.channels == 1 { PixelFormat::Grey } else { PixelFormat::Rgb888 };
    let frame = Frame::new(format, from.width, from.height);
    let mut work = vec![0; 3 * to.width];
    plr_infer::resize(&frame, pixels, to.width, to.height, to.channels, &mut work, out)
        .map_err(|cause| format!("a picture of {from} cannot be resized to {to}: {cause}"))
}
