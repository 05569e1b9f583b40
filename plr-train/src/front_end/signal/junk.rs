//! Synthetic junk: stillness, and noise of any strength that no class resembles.

use rand::Rng;

use super::jitter::Jitter;
use super::spread::{Spread, values};
use crate::base::thinning::thinned;
use crate::data::set::windows::Window;

/// Strengths of noise run from 2 down by factors of √2, where 1 is the spread of all data.
const STRENGTHS: i32 = 26;
/// Half of the noise has one of the first so many strengths, which are most like movements.
const LOUD: usize = 6;
/// Junk keeps this factor away from the strength of a class that it resembles.
const DISTANCE: f32 = 2.5;
/// A class is still if it is weaker than this.
const STILL: f32 = 0.08;
/// A class is like noise if it is rougher than this. White noise has a roughness of 1.
const ROUGH: f32 = 0.6;

#[derive(Clone, Debug, Default)]
pub(super) struct Junk {
    /// The deviation of each channel in all data.
    deviations: Vec<f32>,
    strengths: Vec<f32>,
    /// The values of some windows of the still classes.
    still: Vec<Vec<f32>>,
}

impl Junk {
    /// The junk that goes with `windows`, which have these `labels`.
    pub fn new(windows: &[Window<'_, f32>], labels: &[usize]) -> Self {
        let spreads = Spread::of_channels(&thinned(windows, 500));
        let deviations: Vec<f32> = spreads.iter().map(|spread| spread.deviation).collect();
        let loud = (0..STRENGTHS).map(|step| 2.0 * libm::exp2f(-0.5 * step as f32));
        let mut strengths: Vec<f32> = loud.chain([0.0; 4]).collect();
        let mut classes = vec![Vec::new(); labels.iter().max().map_or(0, |last| last + 1)];
        windows.iter().zip(labels).for_each(|(&window, &label)| classes[label].push(window));
        let mut still = Vec::new();
        for members in classes.iter().filter(|members| !members.is_empty()) {
            let textures = thinned(members, 60).into_iter().map(|one| texture(one, &deviations));
            let (mut own, mut roughness): (Vec<f32>, Vec<f32>) = textures.unzip();
            own.sort_by(f32::total_cmp);
            roughness.sort_by(f32::total_cmp);
            let middle = own.len() / 2;
            let highest = own[own.len() * 9 / 10] * DISTANCE;
            if own[middle] < STILL {
                strengths.retain(|&strength| strength > highest.max(STILL));
                still.extend(thinned(members, 40).iter().map(|one| one.values().to_vec()));
            } else if roughness[middle] > ROUGH {
                let lowest = own[own.len() / 10] / DISTANCE;
                strengths.retain(|strength| !(lowest..=highest).contains(strength));
            }
        }
        Self { deviations, strengths, still }
    }

    pub fn exists(&self) -> bool {
        !self.strengths.is_empty()
    }

    /// Writes noise around the mean of `like`, which is often turned to point anywhere.
    pub fn draw(
        &self,
        like: Window<'_, f32>,
        jitter: &Jitter,
        rng: &mut impl Rng,
        out: &mut [f32],
    ) {
        // A fold may see a class as still that the whole set does not. It gets the loudest noise.
        let choices = if rng.random() { LOUD } else { usize::MAX };
        let place = rng.random_range(0..self.strengths.len().clamp(1, choices));
        let strength = self.strengths.get(place).copied().unwrap_or(2.0);
        let mut means: Vec<f32> = Spread::of_channels(&[like]).iter().map(|one| one.mean).collect();
        if rng.random() {
            jitter.turn(&mut means, like.channels, [(); 3].map(|()| rng.random_range(-3.2..3.2)));
        }
        // Half of the time all channels are equally noisy, as the axes of one sensor are.
        let is_even = jitter.is_one_sensor(like.channels) && rng.random();
        self.noise(&means, strength, is_even, rng, out);
    }

    /// Writes white noise around `means`, which is as strong in every channel if `is_even`.
    pub fn noise(
        &self,
        means: &[f32],
        strength: f32,
        is_even: bool,
        rng: &mut impl Rng,
        out: &mut [f32],
    ) {
        let typical = self.deviations.iter().sum::<f32>() / means.len() as f32;
        for reading in out.chunks_exact_mut(means.len()) {
            for ((value, mean), &deviation) in reading.iter_mut().zip(means).zip(&self.deviations) {
                let noise: f32 = (0..3).map(|_| rng.random_range(-1.0..1.0_f32)).sum();
                *value = mean + strength * noise * if is_even { typical } else { deviation };
            }
        }
    }

    /// Whether `window` is far from still.
    pub fn moves(&self, window: Window<'_, f32>) -> bool {
        texture(window, &self.deviations).0 > DISTANCE * STILL
    }

    /// Half of the time, the values of a window of a still class, if there is one.
    pub fn still_window(&self, rng: &mut impl Rng) -> Option<&[f32]> {
        self.still.get(rng.random_range(0..=2 * self.still.len())).map(Vec::as_slice)
    }
}

/// How strongly a window varies beside all data, and how much of that is from one reading to the
/// next.
fn texture(window: Window<'_, f32>, deviations: &[f32]) -> (f32, f32) {
    let (mut variance, mut changes, mut channels) = (0.0, 0.0, 0.0_f32);
    let windows = [window];
    for (channel, &deviation) in deviations.iter().enumerate().filter(|(_, one)| **one > 0.0) {
        let own = values(&windows, channel);
        variance += (Spread::of(own.clone()).deviation / deviation).powi(2);
        let squares = own.clone().zip(own.skip(1)).map(|(a, b)| ((b - a) / deviation).powi(2));
        changes += squares.sum::<f32>() / window.len as f32;
        channels += 1.0;
    }
    ((variance / channels.max(1.0)).sqrt(), changes / (2.0 * variance).max(f32::MIN_POSITIVE))
}
