//! The front ends for a model of normal data. With no labels to judge them by, they are chosen by
//! rule: the richest that the limits allow.

use super::sound::band_levels;
use super::traits::SharedPlan;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::base::signal_features::SignalFeatures;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;

/// The bands of a spectrum over all channels, at most.
const MOST_BANDS: usize = 128;
/// Pairs grow with the square of the channels, so they are left out beyond this many.
const PAIRED_CHANNELS: usize = 6;

pub(crate) struct Choices {
    /// From the richest to the cheapest. There is at least one.
    pub plans: Vec<SharedPlan>,
    /// A plan is too rich if it leaves room for fewer modes.
    pub enough_modes: usize,
}

/// The plans that keep the user's flags.
pub(crate) fn choices(data: &Dataset, settings: &Settings) -> Result<Choices, Error> {
    let (variants, enough_modes) = match data.samples() {
        Samples::Sounds(windows) => {
            return Ok(Choices {
                plans: vec![band_levels::plan(windows, settings)?],
                enough_modes: 1,
            });
        }
        Samples::Signals(windows) if settings.features.is_none() => {
            (for_signal(windows.cut.channels, settings), 4)
        }
        Samples::Pictures { .. } => (for_pictures(settings), 6),
        _ => (Vec::new(), 1),
    };
    let mut plans: Vec<_> =
        variants.iter().flat_map(|variant| super::plan(data, variant)).collect();
    if plans.is_empty() {
        plans.push(super::plan(data, settings)?);
    }
    if plans.iter().any(|plan| plan.learns_from_labels()) {
        let problem = "cannot hold filters with --normal, as they learn from labels";
        return Err(Error::setting("--features", problem));
    }
    Ok(Choices { plans, enough_modes })
}

/// Summaries tell strength and posture, the spectrum a machine's tones, and pairs its direction.
fn for_signal(channels: usize, settings: &Settings) -> Vec<Settings> {
    let summaries = SignalFeatures { summaries: true, ..SignalFeatures::NONE };
    let paired = SignalFeatures { pairs: (2..=PAIRED_CHANNELS).contains(&channels), ..summaries };
    let bands = [64, 32, 16, 8, 4, 0].into_iter().filter(|bands| bands * channels <= MOST_BANDS);
    let features = bands.map(|bands| SignalFeatures { bands, ..paired }).chain([summaries]);
    features.map(|features| Settings { features: Some(features), ..settings.clone() }).collect()
}

/// Normalized edges tell the shape, and coarse means the brightness and the colour.
fn for_pictures(settings: &Settings) -> Vec<Settings> {
    let has_edges = matches!(settings.front_end, None | Some(FrontEnd::Edges));
    let variant = |(side, colour): (usize, bool)| Settings {
        front_end: settings.front_end.or(Some(FrontEnd::Edges)),
        grid: settings.grid.or(Some((side, side))),
        normalize: settings.normalize.or(Some(has_edges)),
        colour: settings
            .colour
            .or((settings.front_end != Some(FrontEnd::Contrast)).then_some(colour)),
        ..settings.clone()
    };
    let sides: &[usize] = if has_edges { &[5, 4, 3, 2] } else { &[16, 12, 8, 6, 4] };
    let last = sides.last().map(|&side| (side, false));
    sides.iter().map(|&side| (side, true)).chain(last).map(variant).collect()
}
