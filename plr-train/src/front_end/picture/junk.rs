//! Synthetic junk: flat frames and noise.

use rand::Rng;

use crate::data::set::samples::Shape;

/// Draws a flat frame, or noise of any strength on any level.
pub(super) fn draw(shape: Shape, rng: &mut impl Rng, out: &mut [u8]) {
    let level = match rng.random_range(0..10) {
        0 => 0.0,
        1 => 255.0,
        2 | 3 => 128.0,
        _ => rng.random_range(0.0..255.0),
    };
    let is_tinted = shape.channels == 3 && rng.random();
    let levels: [f32; 3] =
        [(); 3].map(|()| if is_tinted { rng.random_range(0.0..255.0) } else { level });
    // Squaring makes faint noise as common as strong noise.
    let strength = if rng.random_ratio(1, 8) { 0.0 } else { 200.0 * rng.random::<f32>().powi(2) };
    let (kind, is_grey) = (rng.random_range(0..5), rng.random::<bool>());
    for pixel in out.chunks_mut(shape.channels) {
        let mut noise = 0.0;
        for (channel, (value, level)) in pixel.iter_mut().zip(levels).enumerate() {
            if channel == 0 || !is_grey {
                let mut uniform = || rng.random_range(-1.0..1.0_f32);
                noise = match kind {
                    0 => uniform().signum(),
                    1 | 2 => uniform(),
                    _ => uniform() + uniform() + uniform(),
                };
            }
            *value = (level + strength * noise).round() as u8;
        }
    }
}
