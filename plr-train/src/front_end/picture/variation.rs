//! How pictures may differ from those that were taken: in their light, and in their angle.

use std::f32::consts::{FRAC_PI_2, TAU};

use rand::Rng;

use crate::data::set::samples::Shape;

// The largest changes at strength 1, as logarithms of factors: of the whole light, of red against
// blue as between daylight and a lamp, and of green against both.
const EXPOSURE: f32 = 0.3;
const WARMTH: f32 = 0.08;
const TINT: f32 = 0.03;
/// Other angles blur a picture a little, as a camera does not. So this share of the copies gets
/// quarter turns, which keep every pixel.
const QUARTER_TURNS: f64 = 0.4;
/// A background is plain if half of the border is this near to its median.
const PLAIN: u8 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Variation {
    /// How far the light is varied, where 1 is moderate.
    pub light: f32,
    pub any_angle: bool,
}

impl Variation {
    /// The angle of a copy, in radians.
    pub fn angle(&self, rng: &mut impl Rng) -> f32 {
        match self.any_angle {
            false => 0.0,
            true if rng.random_bool(QUARTER_TURNS) => {
                FRAC_PI_2 * f32::from(rng.random_range(0..4_u8))
            }
            true => rng.random_range(0.0..TAU),
        }
    }

    /// Shows a copy in other light.
    pub fn relight(&self, channels: usize, picture: &mut [u8], rng: &mut impl Rng) {
        if self.light == 0.0 {
            return;
        }
        let [exposure, warmth, tint] =
            [EXPOSURE, WARMTH, TINT].map(|most| self.light * most * rng.random_range(-1.0..1.0));
        let colour = if channels == 3 { [warmth, tint, -warmth] } else { [0.0; 3] };
        let gains = colour.map(|own| (256.0 * libm::expf(exposure + own)).round() as u32);
        for pixel in picture.chunks_exact_mut(channels) {
            for (value, gain) in pixel.iter_mut().zip(gains) {
                *value = ((u32::from(*value) * gain + 128) >> 8).min(255) as u8;
            }
        }
    }
}

/// The colour of a plain background, if the picture has one. It fills the corners of a turned copy,
/// where repeating the border would draw out a subject that touches it.
pub(super) fn background(shape: Shape, picture: &[u8]) -> Option<[u8; 3]> {
    let Shape { width, height, channels } = shape;
    let rows = (0..width).flat_map(|x| [x, (height - 1) * width + x]);
    let border = rows.chain((0..height).flat_map(|y| [y * width, y * width + width - 1]));
    let mut colour = [0; 3];
    for (channel, median) in colour.iter_mut().enumerate().take(channels) {
        let mut values: Vec<u8> =
            border.clone().map(|at| picture[at * channels + channel]).collect();
        *median = *values.select_nth_unstable(width + height).1;
        let near = values.iter().filter(|value| value.abs_diff(*median) <= PLAIN).count();
        if 2 * near < values.len() {
            return None;
        }
    }
    Some(colour)
}
