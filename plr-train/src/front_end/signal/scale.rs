//! Notices readings in other units than a model's, or from a sensor set to a narrower range.

use plr_infer::format::signal::Channel;

use super::spread::{DEVIATIONS, Spread, values};
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::Window;

/// Readings have another scale if their size differs from training's by this factor.
const OTHER_SCALE: f32 = 3.0;
/// A channel is clipped if this share of its values is at one end, well inside training's range.
const CLIPPED_SHARE: f64 = 0.005;
const WELL_INSIDE: f32 = 0.75;

/// What a model's scaling tells of one channel's training values.
struct Trained {
    mean: f32,
    deviation: f32,
    /// How far from the mean the furthest value lay.
    reach: f32,
}

impl Trained {
    fn of(channel: Channel, fence: Option<u8>) -> Self {
        let value = |levels: f32| libm::scalbnf(levels, -i32::from(channel.exponent));
        let span = value(128.0 * 1024.0 / f32::from(channel.gain.max(1)));
        Self {
            mean: value(256.0 * f32::from(channel.centre)),
            deviation: span / DEVIATIONS,
            reach: fence.map_or(span, |fence| value(128.0 * f32::from(fence.saturating_sub(1)))),
        }
    }
}

pub(super) fn warnings(channels: &[Channel], fences: &[u8], data: &Dataset) -> Vec<String> {
    let Samples::Signals(all) = data.samples() else {
        return Vec::new();
    };
    if all.is_empty() || all.cut.channels != channels.len() {
        return Vec::new();
    }
    let windows = thinned(&(0..all.len()).map(|index| all.get(index)).collect::<Vec<_>>(), 2000);
    let spreads = Spread::of_channels(&windows);
    // A fence of 0 marks a channel that never varied, and so tells nothing.
    let varied = (0..channels.len()).filter(|&at| fences.get(at) != Some(&0));
    let trained: Vec<(usize, Trained)> =
        varied.map(|at| (at, Trained::of(channels[at], fences.get(at).copied()))).collect();
    let ratio = |(at, trained): &(usize, Trained)| {
        spreads[*at].mean.hypot(spreads[*at].deviation) / trained.mean.hypot(trained.deviation)
    };
    // One quiet class is small in every channel, and that is no fault.
    let may_be_small = data.classes().len() > 1;
    let largest = trained.iter().map(ratio).reduce(f32::max).unwrap_or(1.0);
    if largest > OTHER_SCALE || (largest < 1.0 / OTHER_SCALE && may_be_small) {
        return vec![format!(
            "these readings are on another scale than the model's, about {} times as large; check \
             their units and the sensor's range",
            two_digits(largest)
        )];
    }
    let clipped = |(at, trained): &(usize, Trained)| {
        let end = clipped_at(&windows, *at, spreads[*at], trained)?;
        let names = data.schema().column_names();
        let name = names.map_or((at + 1).to_string(), |names| format!("{:?}", names[*at]));
        Some(format!(
            "channel {name} is clipped at {end}, inside the range that the model was trained on; \
             set the sensor to the range that it had then"
        ))
    };
    trained.iter().find_map(clipped).into_iter().collect()
}

fn two_digits(value: f32) -> f32 {
    format!("{value:.1e}").parse().unwrap_or(value)
}

/// The end of its range at which a channel's values pile up, if training went far beyond both.
fn clipped_at(
    windows: &[Window<'_, f32>],
    channel: usize,
    spread: Spread,
    trained: &Trained,
) -> Option<f32> {
    let reach = (spread.high - trained.mean).max(trained.mean - spread.low);
    let is_narrow = reach < WELL_INSIDE * trained.reach;
    let moves = spread.high - spread.low > trained.deviation;
    let least = (CLIPPED_SHARE * (windows.len() * windows[0].len) as f64).max(20.0) as usize;
    let piles_up =
        |end: &f32| values(windows, channel).filter(|value| value == end).count() > least;
    [spread.high, spread.low].into_iter().find(piles_up).filter(|_| is_narrow && moves)
}
