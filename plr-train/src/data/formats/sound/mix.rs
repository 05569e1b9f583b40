//! Brings a sound's channels to one, from -1 to 1.

use crate::base::data_error::Parsed;

/// Floats up to this are sound that is a little too loud. Above it, they count something else.
const LOUDEST: f32 = 4.0;
/// Fewer frames than this may cancel by chance.
const FEWEST_FRAMES: f64 = 256.0;
const FULL_SCALE: f32 = 32_768.0;

/// How channels are mixed, and what has been learned of them on the way.
#[derive(Default)]
pub(super) struct Mix {
    /// The channel that is taken in place of the mean.
    only: Option<usize>,
    is_counts: bool,
    peak: f32,
    /// The sum and the sum of squares of the mean, and then of each channel.
    sums: Vec<[f64; 2]>,
    count: f64,
}

impl Mix {
    /// Turns a block with its channels side by side into one channel.
    pub fn apply(&mut self, block: &mut Vec<f32>, channels: usize) {
        block.iter_mut().for_each(|it| *it = if it.is_finite() { *it } else { 0.0 });
        // The bits of positive floats are in their order, and compare in vector code.
        let peak = block.iter().map(|it| it.abs().to_bits()).max().unwrap_or(0);
        self.peak = self.peak.max(f32::from_bits(peak));
        if channels > 1 {
            let length = block.len() / channels;
            self.sums.resize(channels + 1, [0.0; 2]);
            self.count += length as f64;
            for at in 0..length {
                let frame = &block[at * channels..][..channels];
                let mean = frame.iter().sum::<f32>() / channels as f32;
                // An offset would hide that the channels cancel, so the sums are kept too.
                for ([sum, squares], &value) in self.sums.iter_mut().zip([mean].iter().chain(frame))
                {
                    (*sum, *squares) =
                        (*sum + f64::from(value), *squares + f64::from(value).powi(2));
                }
                block[at] = self.only.and_then(|only| frame.get(only).copied()).unwrap_or(mean);
            }
            block.truncate(length);
        }
        if self.is_counts {
            block.iter_mut().for_each(|it| *it /= FULL_SCALE);
        }
    }

    /// A mix that suits the sound better, and why, now that all of it has been seen.
    pub fn better(&self, is_float: bool) -> Parsed<Option<(Self, &'static str)>> {
        let energy = |&[sum, squares]: &[f64; 2]| squares - sum * sum / self.count;
        let energies: Vec<f64> = self.sums.iter().map(energy).collect();
        let only = energies.split_first().and_then(|(mean, channels)| {
            // The mean of unrelated channels has twice this energy.
            let least = channels.iter().sum::<f64>() / (2 * channels.len().pow(2)) as f64;
            let loudest =
                (0..channels.len()).rev().max_by(|&a, &b| channels[a].total_cmp(&channels[b]));
            loudest.filter(|_| *mean < least && self.count >= FEWEST_FRAMES)
        });
        let peak = if is_float { self.peak } else { 0.0 };
        let note = match only {
            _ if peak > FULL_SCALE => {
                return Err(format!("its floats go beyond 1, to {peak:e}; scale them to -1 to 1"));
            }
            _ if peak > LOUDEST => "took floats beyond 1 for 16-bit counts",
            Some(_) => "took the loudest channel, as the channels cancel each other",
            None if peak > 1.0 => "clipped floats beyond 1",
            None => return Ok(None),
        };
        Ok(Some((Self { only, is_counts: peak > LOUDEST, ..Self::default() }, note)))
    }
}
