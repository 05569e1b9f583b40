//! Where one channel's values lie.

use crate::data::set::windows::Window;

/// Bytes 0 and 255 lie this many standard deviations from the centre of a channel or a feature.
pub(super) const DEVIATIONS: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Spread {
    pub low: f32,
    pub high: f32,
    pub mean: f32,
    pub deviation: f32,
}

/// One channel's values in all of these windows.
pub(super) fn values<'a>(
    windows: &'a [Window<'_, f32>],
    channel: usize,
) -> impl Iterator<Item = f32> + Clone + 'a {
    windows
        .iter()
        .flat_map(move |window| window.values()[channel..].iter().step_by(window.channels).copied())
}

impl Spread {
    /// The spread of each channel in `windows`, of which there must be some.
    pub fn of_channels(windows: &[Window<'_, f32>]) -> Vec<Self> {
        (0..windows[0].channels).map(|channel| Self::of(values(windows, channel))).collect()
    }

    pub fn of(values: impl Iterator<Item = f32> + Clone) -> Self {
        let (count, total) = (values.clone())
            .fold((0.0, 0.0), |(count, total), value| (count + 1.0, total + f64::from(value)));
        let mean = total / count;
        let squares: f64 = values.clone().map(|value| (f64::from(value) - mean).powi(2)).sum();
        Self {
            low: values.clone().fold(f32::INFINITY, f32::min),
            high: values.fold(f32::NEG_INFINITY, f32::max),
            mean: mean as f32,
            deviation: (squares / count).sqrt() as f32,
        }
    }
}
