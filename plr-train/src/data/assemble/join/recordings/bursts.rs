//! Tells short gestures from the rest around them, so that rest is not trained as a gesture.
//!
//! Only a whole class is judged so. Sitting is quiet too, and has its twitches, but it is told
//! from standing by the quiet parts.

use std::collections::BTreeMap;

use crate::data::set::windows::Cut;

/// A window is quiet below this share of its recording's highest variance: a quarter in size.
const QUIET: f64 = 1.0 / 16.0;
/// A window holds a gesture if it has this share of the variance of the best that it overlaps.
const MOSTLY: f64 = 0.7;
/// A class that moves less than this share of the liveliest one only twitches.
const TWITCH: f64 = 1.0 / 100.0;

/// The windows of one stretch with one label.
pub(super) struct Stretch<'a> {
    pub label: &'a str,
    /// Each window's mean and variance in each channel.
    moments: Vec<Vec<(f64, f64)>>,
    /// Each window's variance, over all channels.
    energies: Vec<f64>,
}

impl<'a> Stretch<'a> {
    pub fn new(label: &'a str, values: &[f32], starts: &[usize], cut: &Cut) -> Self {
        let window = |&start: &usize| {
            let window = &values[start * cut.channels..][..cut.window * cut.channels];
            (0..cut.channels).map(|channel| moments(&window[channel..], cut.channels)).collect()
        };
        Self { label, moments: starts.iter().map(window).collect(), energies: Vec::new() }
    }

    fn peak(&self) -> f64 {
        self.energies.iter().copied().fold(0.0, f64::max)
    }

    fn quietest(&self) -> usize {
        let energy = |a: &usize, b: &usize| self.energies[*a].total_cmp(&self.energies[*b]);
        (0..self.energies.len()).min_by(energy).unwrap_or(0)
    }

    /// Whether a good part of it is far quieter than its liveliest window.
    pub fn has_bursts(&self) -> bool {
        let limit = QUIET * self.peak();
        let quiet = self.energies.iter().filter(|&&energy| energy < limit).count();
        quiet > 0 && 8 * quiet >= self.energies.len()
    }

    /// For each window, whether it holds the most of a gesture. A window overlaps `reach`
    /// others on each side.
    pub fn gestures(&self, reach: usize) -> Vec<bool> {
        let limit = (QUIET * self.peak()).max(4.0 * self.energies[self.quietest()]);
        let holds = |(at, &energy): (usize, &f64)| {
            let near = self.energies.iter().take(at + reach + 1).skip(at.saturating_sub(reach));
            energy >= limit && energy >= MOSTLY * near.copied().fold(0.0, f64::max)
        };
        self.energies.iter().enumerate().map(holds).collect()
    }
}

fn moments(values: &[f32], stride: usize) -> (f64, f64) {
    let values = values.iter().step_by(stride).map(|&value| f64::from(value));
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / count)
}

/// Measures the windows, with each channel in units of its own usual movement.
pub(super) fn measure(stretches: &mut [Stretch<'_>], channels: usize) {
    let windows = || stretches.iter().flat_map(|stretch| &stretch.moments);
    let count = windows().count() as f64;
    // A channel that only holds noise must not be blown up to the size of the others.
    let unit = |channel: usize| {
        let mut variances: Vec<f64> = windows().map(|window| window[channel].1).collect();
        variances.sort_by(f64::total_cmp);
        let noise = variances.get(variances.len() / 10).copied().unwrap_or(0.0);
        (variances.iter().sum::<f64>() / count + 30.0 * noise).max(f64::MIN_POSITIVE)
    };
    let units: Vec<f64> = (0..channels).map(unit).collect();
    for stretch in stretches {
        for window in &mut stretch.moments {
            for ((mean, variance), unit) in window.iter_mut().zip(&units) {
                *mean /= unit.sqrt();
                *variance /= unit;
            }
        }
        let energy = |window: &Vec<(f64, f64)>| window.iter().map(|moments| moments.1).sum();
        stretch.energies = stretch.moments.iter().map(energy).collect();
    }
}

/// What the stretches of one class have in common.
struct Class {
    has_bursts: bool,
    peak: f64,
    floor: f64,
    /// The mean reading at rest, and the variance of that estimate.
    pose: Vec<f64>,
    doubt: f64,
}

impl Class {
    fn of(stretches: &[&Stretch<'_>]) -> Self {
        let count = stretches.len() as f64;
        let rests: Vec<_> = stretches.iter().map(|it| &it.moments[it.quietest()]).collect();
        let mean = |channel: usize| rests.iter().map(|rest| rest[channel].0).sum::<f64>() / count;
        let pose: Vec<f64> = (0..rests[0].len()).map(mean).collect();
        let spread = rests.iter().map(|rest| distance(rest.iter().map(|it| it.0), &pose));
        Self {
            has_bursts: 2 * stretches.iter().filter(|it| it.has_bursts()).count() > stretches.len(),
            peak: median(stretches.iter().map(|it| it.peak())),
            floor: median(stretches.iter().map(|it| it.energies[it.quietest()])),
            doubt: spread.sum::<f64>() / (count * count),
            pose,
        }
    }

    /// Whether `other` also rests, and in a way that cannot be told from this class's rest.
    fn rests_like(&self, other: &Self) -> bool {
        let apart = distance(other.pose.iter().copied(), &self.pose);
        other.floor < QUIET * self.peak && apart <= self.peak + 4.0 * (self.doubt + other.doubt)
    }
}

/// The classes whose recordings are short gestures with rest between them.
pub(super) fn gesture_classes<'a>(stretches: &[Stretch<'a>]) -> Vec<&'a str> {
    let mut members: BTreeMap<&str, Vec<&Stretch<'_>>> = BTreeMap::new();
    stretches.iter().for_each(|it| members.entry(it.label).or_default().push(it));
    let classes: Vec<_> = members.iter().map(|(&name, all)| (name, Class::of(all))).collect();
    let liveliest = classes.iter().map(|(_, class)| class.peak).fold(0.0, f64::max);
    let is_gesture = |(name, class): &&(&str, Class)| {
        let mut others = classes.iter().filter(|(other, _)| other != name);
        class.has_bursts
            && class.peak >= TWITCH * liveliest
            && others.any(|(_, other)| class.rests_like(other))
    };
    classes.iter().filter(is_gesture).map(|&(name, _)| name).collect()
}

/// The square of the distance.
fn distance(from: impl Iterator<Item = f64>, to: &[f64]) -> f64 {
    from.zip(to).map(|(from, to)| (from - to).powi(2)).sum()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
