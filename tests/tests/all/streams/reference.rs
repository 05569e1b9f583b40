//! The front end `signal` in f64, written from `docs/format.md` and without plr-infer's code.
//! Features are in steps of a byte, neither stretched nor clamped.

use std::f64::consts::{PI, TAU};

use plr_infer::format::filters::Pooling;
use plr_infer::format::signal::Channel;
use plr_tests::random_signal::{Layer, RandomSignal};

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

fn changes(values: &[f64], lag: usize) -> Vec<f64> {
    values.iter().zip(&values[lag..]).map(|(earlier, later)| later - earlier).collect()
}

pub fn level(channel: Channel, value: f64) -> f64 {
    let scaled = (value * f64::from(channel.exponent).exp2() + 0.5).floor();
    (scaled - 256.0 * f64::from(channel.centre)).clamp(-32_768.0, 32_767.0)
}

fn steps(channel: Channel, level: f64) -> f64 {
    128.0 + level * f64::from(channel.gain) / 1024.0
}

/// Each channel's levels.
pub fn levels(signal: &RandomSignal, window: &[f32]) -> Vec<Vec<f64>> {
    let of_channel = |(at, &(channel, _)): (usize, &(Channel, u8))| {
        let values = window.iter().skip(at).step_by(signal.channels.len());
        values.map(|&value| level(channel, value.into())).collect()
    };
    signal.channels.iter().enumerate().map(of_channel).collect()
}

pub fn summaries(channel: Channel, levels: &[f64], lags: u32) -> Vec<f64> {
    let centre = (mean(levels.iter().copied()) + 0.5).floor();
    let highest = levels.iter().copied().fold(f64::MIN, f64::max);
    let lowest = levels.iter().copied().fold(f64::MAX, f64::min);
    let log = |value: f64| 16.0 * (1.0 + value).log2();
    let mut features = vec![steps(channel, centre), log(highest - centre), log(centre - lowest)];
    let mut smoothed = levels.to_vec();
    for lag in (0..lags).map(|power| 1 << power) {
        let changes = changes(&smoothed, lag);
        features.push(log(4.0 * mean(changes.iter().map(|change| change.abs()))));
        features.push(256.0 * mean(changes.iter().map(|&change| f64::from(change > 0.0))));
        let means = smoothed.iter().zip(&changes).map(|(earlier, change)| earlier + change / 2.0);
        smoothed = means.map(|mean| (4.0 * mean).floor() / 4.0).collect();
    }
    features
}

pub fn pairs(levels: &[Vec<f64>]) -> Vec<f64> {
    let mut features = Vec::new();
    for lag in [2, 8] {
        let relative = |levels: &Vec<f64>| {
            let changes = changes(levels, lag);
            let size = mean(changes.iter().map(|change| change.abs())) + 0.5;
            let steps = |change: &f64| (16.0 * change / size).floor().clamp(-128.0, 127.0);
            Vec::from_iter(changes.iter().map(|change| (steps(change) + 0.5) / 16.0))
        };
        let relative = Vec::from_iter(levels.iter().map(relative));
        for (at, first) in relative.iter().enumerate() {
            for second in &relative[at + 1..] {
                let terms = first.iter().zip(second).map(|(u, v)| (u + v).abs() - (u - v).abs());
                features.push(128.0 + 64.0 * mean(terms));
            }
        }
    }
    features
}

pub fn rotation(levels: &[Vec<f64>]) -> Vec<f64> {
    let extent = |levels: &[f64]| {
        levels
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &level| (low.min(level), high.max(level)))
    };
    let mut features = Vec::new();
    for (at, first) in levels.iter().enumerate() {
        for second in &levels[at + 1..] {
            let extents = [extent(first), extent(second)];
            let range = extents.iter().map(|(low, high)| high - low).fold(1.0, f64::max);
            let unit = (range.log2().floor() - 8.0).max(0.0).exp2();
            let point = |time: usize| {
                [(first, extents[0]), (second, extents[1])].map(|(levels, (low, high))| {
                    ((levels[time] - ((low + high) / 2.0).floor()) / unit).floor()
                })
            };
            for lag in [2, 8] {
                let (mut area, mut energy) = (0.0, first.len() as f64);
                for time in 0..first.len() - lag {
                    let ([x, y], [next_x, next_y]) = (point(time), point(time + lag));
                    area += x * next_y - y * next_x;
                    energy += x * x + y * y;
                }
                features.push(128.0 + 128.0 * (area / energy).clamp(-1.0, 1.0));
            }
        }
    }
    features
}

pub fn spectrum(levels: &[f64], frame: usize, bands: usize) -> Vec<f64> {
    let power = |values: &[f64], bin: usize| {
        let centre = (mean(values.iter().copied()) + 0.5).floor();
        let part = |wave: fn(f64) -> f64| {
            let term = |(at, value): (usize, &f64)| {
                let hann = (PI * (at as f64 + 0.5) / frame as f64).sin().powi(2);
                (value - centre) * hann * wave(TAU * (at * bin) as f64 / frame as f64)
            };
            values.iter().enumerate().map(term).sum::<f64>()
        };
        part(f64::cos).powi(2) + part(f64::sin).powi(2)
    };
    let width = frame / 2 / bands;
    let band = |band: usize| {
        let frames = levels.windows(frame).step_by(frame / 2);
        let bins = band * width..(band + 1) * width;
        let power = mean(frames.flat_map(|values| bins.clone().map(|bin| power(values, bin))));
        8.0 * (1.0 + 8.0 * power / frame as f64).log2()
    };
    (0..bands).map(band).collect()
}

pub fn shape(channel: Channel, levels: &[f64], points: usize) -> Vec<f64> {
    let edge = |point: usize| point * levels.len() / points;
    let span = |point| levels[edge(point)..edge(point + 1)].iter().copied();
    (0..points).map(|point| steps(channel, mean(span(point)))).collect()
}

pub fn filters(signal: &RandomSignal, levels: &[Vec<f64>]) -> Vec<f64> {
    let frame = |at: usize| {
        let channels = signal.channels.iter().zip(levels);
        let bytes = channels.map(|(&(channel, _), levels)| steps(channel, levels[at]) + 0.5);
        bytes.map(|byte| byte.floor().clamp(0.0, 255.0)).collect()
    };
    let mut frames: Vec<Vec<f64>> = (0..levels[0].len()).map(frame).collect();
    for layer in &signal.layers {
        let spans = frames.windows(layer.sizes.length.into()).step_by(layer.sizes.stride.into());
        frames = spans.map(|span| column(layer, &span.concat())).collect();
    }
    let pooled = |unit: usize| {
        let values = frames.iter().map(|column| column[unit]);
        match signal.pooling {
            Pooling::Mean { shift } => mean(values) * f64::from(shift).exp2(),
            Pooling::Max => values.fold(0.0, f64::max),
        }
    };
    (0..frames[0].len()).map(pooled).collect()
}

fn column(layer: &Layer, inputs: &[f64]) -> Vec<f64> {
    let shifted = |value: f64, shift: u8| (value / f64::from(shift).exp2()).floor();
    let top = f64::from(layer.sizes.bits).exp2() - 1.0;
    let unit = |(codes, &word): (&[u8], &i32)| {
        let products: f64 = codes.iter().zip(inputs).map(|(&u, x)| f64::from(u) * x).sum();
        let sum = products - shifted(top * inputs.iter().sum::<f64>(), 1);
        let scaled = shifted(sum, layer.sizes.sum_shift) * f64::from(word & 255) + f64::from(word);
        shifted(scaled, layer.sizes.scale_shift).clamp(0.0, 255.0)
    };
    layer.codes.chunks(inputs.len()).zip(&layer.words).map(unit).collect()
}
