//! A few values for each file, in which the files of one source are alike even if they were turned,
//! mirrored or cut at other places.

use rayon::prelude::*;

use super::sounds::sketch;
use crate::base::thinning::thinned;
use crate::data::set::samples::{Samples, Shape};

/// The samples of a file that stand for it.
const MOST_SAMPLES: usize = 8;
const RINGS: usize = 6;

/// For each list of samples, the mean of their outlines.
pub(in crate::data::split) fn outlines(samples: &Samples, files: &[&[usize]]) -> Vec<Vec<f32>> {
    let mean = |file: &&[usize]| {
        let each: Vec<_> =
            thinned(file, MOST_SAMPLES).into_iter().map(|at| outline(samples, at)).collect();
        let mean = |at: usize| each.iter().map(|values| values[at] / each.len() as f32).sum();
        (0..each[0].len()).map(mean).collect()
    };
    files.par_iter().map(mean).collect()
}

fn outline(samples: &Samples, index: usize) -> Vec<f32> {
    match samples {
        Samples::Table { .. } => bytemuck::cast_slice(samples.bytes(index)).to_vec(),
        Samples::Sounds(windows) => sketch(windows.get(index).values()).to_vec(),
        Samples::Signals(windows) => {
            let (values, channels) = (windows.get(index).values(), windows.cut.channels);
            let levels = values.iter().enumerate().map(|(at, &value)| (at % channels, value));
            let steps = levels.clone().zip(&values[channels..]);
            let steps = steps.map(|((channel, value), next)| (channels + channel, next - value));
            moments(2 * channels, levels.chain(steps))
        }
        Samples::Pictures { shape, .. } => {
            let Shape { width, height, channels } = *shape;
            let squared =
                |at: usize, side: usize| ((2 * at + 1) as f32 / side as f32 - 1.0).powi(2);
            let ringed = samples.bytes(index).iter().enumerate().map(|(at, &value)| {
                let (x, y) = (at / channels % width, at / channels / width);
                let radius = (squared(x, width) + squared(y, height)).sqrt();
                ((radius * RINGS as f32) as usize * channels + at % channels, f32::from(value))
            });
            // The corners are left out, as turning fills them with something new.
            moments(RINGS * channels, ringed.filter(|&(bin, _)| bin < RINGS * channels))
        }
    }
}

/// The mean and the deviation of the values in each bin.
fn moments(bins: usize, values: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
    let mut sums = vec![[0.0_f64; 3]; bins];
    for (bin, value) in values {
        let ([count, sum, squares], value) = (sums[bin], f64::from(value));
        sums[bin] = [count + 1.0, sum + value, squares + value * value];
    }
    let moments = |[count, sum, squares]: [f64; 3]| {
        let [mean, square] = [sum, squares].map(|total| total / count.max(1.0));
        [mean as f32, (square - mean * mean).max(0.0).sqrt() as f32]
    };
    sums.into_iter().flat_map(moments).collect()
}
