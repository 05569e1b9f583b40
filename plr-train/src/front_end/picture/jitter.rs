//! Copies of a picture that are shifted, turned, zoomed and lit a little differently.

use rand::Rng;

use super::variation::background;
use crate::data::set::samples::Shape;

// The largest changes at strength 1: in parts of a side, in radians, and as factors less one.
const SHIFT: f32 = 0.05;
const TURN: f32 = 0.17;
const ZOOM: f32 = 0.1;
const LIGHT: f32 = 0.15;

/// Writes a jittered copy of `picture` to `out`, turned by a further `angle`. The border is
/// repeated outwards, unless the copy is turned so and the picture has a plain background.
pub(super) fn jitter(
    shape: Shape,
    picture: &[u8],
    strength: f32,
    angle: f32,
    rng: &mut impl Rng,
    out: &mut [u8],
) {
    if strength == 0.0 && angle == 0.0 {
        return out.copy_from_slice(picture);
    }
    let mut up_to = |most: f32| strength * most * rng.random_range(-1.0..1.0_f32);
    let (width, height) = (shape.width as f32, shape.height as f32);
    let (sine, cosine) = libm::sincosf(angle + up_to(TURN));
    let zoom = (1.0 + up_to(ZOOM), 1.0 + up_to(ZOOM));
    let shift = (width * up_to(SHIFT), height * up_to(SHIFT));
    let gain = ((1.0 + up_to(LIGHT)) * 256.0) as u32;

    let fill = if angle == 0.0 { None } else { background(shape, picture) };

    // Source positions are in 65,536ths of a pixel.
    let fixed = |value: f32| (value * 65_536.0) as i32;
    let (across, down) = ((cosine * zoom.0, sine * zoom.1), (-sine * zoom.0, cosine * zoom.1));
    let centre = ((width - 1.0) / 2.0, (height - 1.0) / 2.0);
    let corner = (
        centre.0 + shift.0 - centre.0 * across.0 - centre.1 * down.0,
        centre.1 + shift.1 - centre.0 * across.1 - centre.1 * down.1,
    );
    for (y, row) in out.chunks_mut(shape.width * shape.channels).enumerate() {
        let start = (fixed(corner.0 + y as f32 * down.0), fixed(corner.1 + y as f32 * down.1));
        let step = (fixed(across.0), fixed(across.1));
        match shape.channels {
            1 => sample_row::<1>(shape, picture, start, step, gain, fill, row),
            _ => sample_row::<3>(shape, picture, start, step, gain, fill, row),
        }
    }
}

/// Exchanges left and right.
pub(super) fn mirror(shape: Shape, picture: &mut [u8]) {
    for row in picture.chunks_mut(shape.width * shape.channels) {
        match shape.channels {
            1 => row.reverse(),
            _ => row.as_chunks_mut::<3>().0.reverse(),
        }
    }
}

/// Interpolates bilinearly along a line through the picture.
fn sample_row<const CHANNELS: usize>(
    shape: Shape,
    picture: &[u8],
    mut at: (i32, i32),
    step: (i32, i32),
    gain: u32,
    fill: Option<[u8; 3]>,
    row: &mut [u8],
) {
    let pixels = picture.as_chunks::<CHANNELS>().0;
    let neighbours = |place: i32, pixels: usize| {
        let place = place.clamp(0, (pixels as i32 - 1) << 16) as usize;
        (place >> 16, ((place >> 16) + 1).min(pixels - 1), (place >> 8) as u32 & 255)
    };
    // How far a place lies beyond the outermost pixels, in 256ths of one.
    let beyond = |place: i32, pixels: usize| (-place).max(place - ((pixels as i32 - 1) << 16)) >> 8;
    for out in row.as_chunks_mut::<CHANNELS>().0 {
        let ((left, right, rightness), (top, bottom, lowness)) =
            (neighbours(at.0, shape.width), neighbours(at.1, shape.height));
        for (channel, out) in out.iter_mut().enumerate() {
            let along = |y: usize| {
                let value = |x: usize| u32::from(pixels[y * shape.width + x][channel]);
                value(left) * (256 - rightness) + value(right) * rightness
            };
            let mut value = (along(top) * (256 - lowness) + along(bottom) * lowness) >> 8;
            if let Some(fill) = fill {
                let outside = beyond(at.0, shape.width).max(beyond(at.1, shape.height));
                let outside = outside.clamp(0, 256) as u32;
                value = ((value * (256 - outside)) >> 8) + u32::from(fill[channel]) * outside;
            }
            *out = ((value * gain + 0x8000) >> 16).min(255) as u8;
        }
        at = (at.0 + step.0, at.1 + step.1);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn strength_zero_copies_and_strength_one_moves_a_little() {
        let shape = Shape { width: 20, height: 12, channels: 3 };
        let ramp: Vec<u8> =
            (0..shape.values()).map(|at| (at / 3 % 20 * 5 + at % 3 * 30) as u8).collect();
        let (mut rng, mut out) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), vec![0; ramp.len()]);
        jitter(shape, &ramp, 0.0, 0.0, &mut rng, &mut out);
        assert_eq!(out, ramp);
        jitter(shape, &ramp, 1.0, 0.0, &mut rng, &mut out);
        let largest_change = out.iter().zip(&ramp).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        assert!((1..45).contains(&largest_change));
    }

    #[test]
    fn a_quarter_turn_keeps_every_pixel_and_other_turns_show_the_background_in_the_corners() {
        let shape = Shape { width: 9, height: 9, channels: 1 };
        // A bar that reaches the left border, on a background of 30.
        let bar: Vec<u8> =
            (0..81).map(|at| if (36..42).contains(&at) { 200 } else { 30 }).collect();
        let (mut rng, mut out) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), vec![0; 81]);
        jitter(shape, &bar, 0.0, std::f32::consts::FRAC_PI_2, &mut rng, &mut out);
        assert!((0..81).all(|at| out[at].abs_diff(bar[at % 9 * 9 + 8 - at / 9]) <= 1), "{out:?}");
        jitter(shape, &bar, 0.0, std::f32::consts::FRAC_PI_4, &mut rng, &mut out);
        assert_eq!([0, 8, 72, 80].map(|corner| out[corner]), [30; 4]);
    }
}
