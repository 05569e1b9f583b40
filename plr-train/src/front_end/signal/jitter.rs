//! Copies of a window as another person, or a sensor mounted a little differently, would give them.

use rand::Rng;

use crate::data::set::schema::Schema;
use crate::data::set::windows::Window;

// The largest changes at strength 1: in radians around each axis, as logarithms of factors, and
// in parts of a window beyond the readings that there are.
const TURN: f32 = 0.45;
const FORCE: f32 = 0.25;
const TEMPO: f32 = 0.2;
const OVERHANG: f32 = 0.12;

#[derive(Clone, Debug, Default)]
pub(super) struct Jitter {
    /// The first channel of each sensor that has three axes.
    sensors: Vec<usize>,
    step: usize,
}

impl Jitter {
    pub fn new(schema: &Schema, channels: usize, step: usize) -> Self {
        let sensors = match schema.column_names() {
            Some(names) => {
                let firsts = names.windows(3).enumerate().filter(|(_, names)| are_axes(names));
                firsts.map(|(first, _)| first).collect()
            }
            None if matches!(channels, 3 | 6 | 9) => (0..channels).step_by(3).collect(),
            None => Vec::new(),
        };
        Self { sensors, step }
    }

    /// Writes a changed copy of `window` to `out`. At strength 0 it is only taken from a little
    /// earlier or later in its recording, as a stream's windows are.
    pub fn apply(
        &self,
        window: Window<'_, f32>,
        strength: f32,
        rng: &mut impl Rng,
        out: &mut [f32],
    ) {
        // Interpolation smooths noise a little, so some copies go without.
        let keeps_tempo = rng.random_ratio(1, 3);
        let mut up_to = |most: f32| most * rng.random_range(-1.0..1.0_f32);
        let tempo = if keeps_tempo { 1.0 } else { libm::expf(up_to(strength * TEMPO)) };
        let length = window.len as f32;
        let slip = f64::from(up_to(0.5 * self.step.min(window.len) as f32));
        let last_start = window.recording.len() / window.channels - window.len;
        let inside = (window.start as f64 + slip).clamp(0.0, last_start as f64);
        let shift = up_to(strength * OVERHANG * length) + 0.5 * length * (1.0 - tempo);
        resample(window, (inside + f64::from(shift)).round(), tempo.into(), out);
        if strength > 0.0 {
            strengthen(out, window.channels, libm::expf(up_to(strength * FORCE)));
            self.turn(out, window.channels, [(); 3].map(|()| up_to(strength * TURN)));
        }
    }

    pub fn is_one_sensor(&self, channels: usize) -> bool {
        channels == 3 && !self.sensors.is_empty()
    }

    /// Turns every sensor by the same `angles` around its three axes.
    pub fn turn(&self, readings: &mut [f32], channels: usize, angles: [f32; 3]) {
        for (axis, angle) in angles.into_iter().enumerate() {
            let (sine, cosine) = libm::sincosf(angle);
            for first in &self.sensors {
                let (one, other) = (first + (axis + 1) % 3, first + (axis + 2) % 3);
                for reading in readings.chunks_exact_mut(channels) {
                    let before = reading[one];
                    reading[one] = cosine * before - sine * reading[other];
                    reading[other] = sine * before + cosine * reading[other];
                }
            }
        }
    }
}

/// Whether three names differ in nothing but an x, a y and a z.
fn are_axes(names: &[String]) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| names[axis].to_lowercase());
    x.match_indices('x').any(|(at, _)| {
        let renamed = |axis: &str| [&x[..at], axis, &x[at + 1..]].concat();
        y == renamed("y") && z == renamed("z")
    })
}

/// Reads the recording from `start` on, `tempo` readings at a time, by cubic interpolation. It is
/// mirrored at its ends.
fn resample(window: Window<'_, f32>, start: f64, tempo: f64, out: &mut [f32]) {
    let channels = window.channels;
    let last = (window.recording.len() / channels - 1) as i64;
    let reading = |at: i64| {
        let mirrored = (last - (last - at.abs()).abs()).max(0);
        &window.recording[mirrored as usize * channels..][..channels]
    };
    for (at, out) in out.chunks_exact_mut(channels).enumerate() {
        let place = start + tempo * at as f64;
        let whole = libm::floor(place);
        let part = (place - whole) as f32;
        if part == 0.0 {
            out.copy_from_slice(reading(whole as i64));
            continue;
        }
        let rest = 1.0 - part;
        let (before, after) = (-0.5 * part * rest * rest, -0.5 * part * part * rest);
        let (left, right) = (rest - 2.0 * before + after, part - 2.0 * after + before);
        let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| reading(whole as i64 + offset));
        for (channel, out) in out.iter_mut().enumerate() {
            *out =
                before * a[channel] + left * b[channel] + right * c[channel] + after * d[channel];
        }
    }
}

/// Scales each channel around its mean, so that gravity and offsets stay as they are.
fn strengthen(readings: &mut [f32], channels: usize, factor: f32) {
    let count = (readings.len() / channels) as f32;
    for channel in 0..channels {
        let mean = readings[channel..].iter().step_by(channels).sum::<f32>() / count;
        for value in readings[channel..].iter_mut().step_by(channels) {
            *value = mean + factor * (*value - mean);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn only_names_that_differ_in_their_axis_make_a_sensor() {
        let is_sensor = |names: [&str; 3]| are_axes(&names.map(String::from));
        assert!(is_sensor(["x", "y", "z"]) && is_sensor(["max_X (g)", "max_Y (g)", "max_Z (g)"]));
        assert!(!is_sensor(["lux", "humidity", "hz"]) && !is_sensor(["ax", "ay", "gz"]));
    }

    #[test]
    fn interpolation_is_exact_for_a_parabola() {
        let recording: Vec<f32> = (0..20).map(|at| (at * at) as f32).collect();
        let mut out = [0.0; 8];
        resample(
            Window { recording: &recording, channels: 1, start: 0, len: 8 },
            3.0,
            1.3,
            &mut out,
        );
        for (at, value) in out.into_iter().enumerate() {
            assert!((value - (3.0 + 1.3 * at as f32).powi(2)).abs() < 1e-3, "{out:?}");
        }
    }

    #[test]
    fn a_still_sensor_is_turned_and_its_gravity_kept() {
        let recording = [0.0, 0.0, 9.8, 21.0].repeat(30);
        let window = Window { recording: &recording, channels: 4, start: 0, len: 30 };
        let mut out = vec![0.0; 120];
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        Jitter { sensors: vec![0], step: 8 }.apply(window, 1.0, &mut rng, &mut out);
        for reading in out.chunks(4) {
            let aside = reading[0].hypot(reading[1]);
            assert!((aside.hypot(reading[2]) - 9.8).abs() < 1e-3 && aside > 0.1, "{reading:?}");
            assert!((reading[3] - 21.0).abs() < 1e-3);
        }
    }
}
