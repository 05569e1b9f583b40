//! The sizes of a signal's front end.

use plr_infer::Timing;
use plr_infer::format::MAX_FEATURES;
use plr_infer::format::signal::{MAX_CHANNELS, MAX_LAGS, MAX_WINDOW, SignalFields};

use crate::base::error::Error;
use crate::base::signal_features::SignalFeatures;
use crate::data::set::windows::Cut;
use crate::front_end::filters::design::{Design, LayerShape, Pooling};

/// Pairs and rotation look up to eight readings ahead.
const PAIRS_WINDOW: usize = 9;
/// The readings in a frame of the spectrum, unless it has so many bands that it needs twice that.
const FRAME: usize = 128;
const FILTERS_WINDOW: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SignalLayout {
    pub cut: Cut,
    pub features: SignalFeatures,
}

impl SignalLayout {
    /// The layout itself, if the format can hold it.
    pub fn checked(self) -> Result<Self, Error> {
        let Cut { channels, window, .. } = self.cut;
        if window > MAX_WINDOW {
            let reason = format!("is {window} readings, and a signal's limit is {MAX_WINDOW}");
            return Err(Error::setting("--window", reason));
        }
        if window < 2 {
            return Err(Error::setting("--window", "must be at least 2 readings"));
        }
        if channels > MAX_CHANNELS {
            let reason = format!("must choose at most {MAX_CHANNELS} of the {channels} channels");
            return Err(Error::setting("--columns", reason));
        }
        let SignalFeatures { pairs, rotation, points, filters, .. } = self.features;
        let needs = [
            ("pairs", if pairs { PAIRS_WINDOW } else { 0 }),
            ("rotation", if rotation { PAIRS_WINDOW } else { 0 }),
            ("that spectrum", self.frame()),
            ("that shape", points),
            ("filters", if filters.is_some() { FILTERS_WINDOW } else { 0 }),
        ];
        let reason = if let Some((name, least)) = needs.iter().find(|need| need.1 > window) {
            format!("needs a window of {least} readings for {name}, but it has {window}")
        } else if (pairs || rotation) && channels < 2 {
            "needs two channels for pairs or rotation, but the data has one".into()
        } else if !(1..=MAX_FEATURES).contains(&self.count()) {
            format!("gives {} features, and the limit is {MAX_FEATURES}", self.count())
        } else {
            return Ok(self);
        };
        Err(Error::setting("--features", reason))
    }

    /// The longest lag is at most half a window.
    fn lags(&self) -> usize {
        if self.features.summaries { MAX_LAGS.min(self.cut.window.ilog2() as usize) } else { 0 }
    }

    fn frame(&self) -> usize {
        if self.features.bands > 0 { FRAME.max(2 * self.features.bands) } else { 0 }
    }

    /// The name and the number of each kind of feature that there is, in their order.
    pub fn groups(&self) -> Vec<(&'static str, usize)> {
        let SignalFeatures { summaries, pairs, rotation, bands, points, filters } = self.features;
        let channels = self.cut.channels;
        let groups = [
            ("summaries", if summaries { channels * (3 + 2 * self.lags()) } else { 0 }),
            ("pairs", if pairs { channels * (channels - 1) } else { 0 }),
            ("rotation", if rotation { channels * (channels - 1) } else { 0 }),
            ("spectrum", channels * bands),
            ("shape", channels.saturating_mul(points)),
            ("filters", filters.map_or(0, |[_, last]| last)),
        ];
        groups.into_iter().filter(|group| group.1 > 0).collect()
    }

    /// The number of features.
    pub fn count(&self) -> usize {
        self.groups().iter().map(|group| group.1).sum()
    }

    /// The features that get a centre and a gain. A shape is well spread as it is, so it goes
    /// without where nothing follows it.
    pub fn stretched(&self) -> usize {
        match self.groups().last() {
            Some(&("shape", values)) => self.count() - values,
            _ => self.count(),
        }
    }

    pub fn with(&self, features: SignalFeatures) -> Self {
        Self { features, ..*self }
    }

    /// The filters, which may have no layers. Their strides must divide the step.
    pub fn design(&self) -> Design {
        let Cut { channels, window, mut step, .. } = self.cut;
        let mut stride = |most: usize| {
            let stride = (1..=most).rev().find(|&stride| step.is_multiple_of(stride)).unwrap_or(1);
            step /= stride;
            stride
        };
        let layers = self.features.filters.map_or(Vec::new(), |[first, second]| {
            let first_stride = stride(if window < 192 { 2 } else { 4 });
            vec![
                LayerShape { units: first, length: 8, stride: first_stride, bits: 4 },
                LayerShape { units: second, length: 5, stride: stride(2), bits: 2 },
            ]
        });
        Design { channels, frames: window, layers, pooling: Pooling::Mean }
    }

    /// The section's fields, without what is fitted to the data.
    pub fn fields(&self) -> SignalFields<'static> {
        let Cut { rate, window, step, .. } = self.cut;
        SignalFields {
            timing: Timing::new(rate.unwrap_or(0.0), window as u32, step as u32),
            lags: self.lags() as u32,
            pairs: self.features.pairs,
            rotation: self.features.rotation,
            spectrum_frame: self.frame() as u32,
            spectrum_bands: self.features.bands as u32,
            shape_points: self.features.points as u32,
            ..SignalFields::default()
        }
    }
}
