//! What each feature of sound stands for in a model of normal data, in a user's words.

use plr_infer::format::sound::{FRAME, SoundFields};

/// A name for each of so many `features`: the levels of the bands, and then their rises.
pub(super) fn feature_names(fields: &SoundFields<'_>, features: usize) -> Vec<String> {
    let bin =
        f64::from(fields.timing.rate) / f64::from(1 << fields.analysis.halvings) / FRAME as f64;
    let band = |edges: &[u8]| {
        format!("{:.0}-{:.0} Hz", f64::from(edges[0]) * bin, f64::from(edges[2]) * bin)
    };
    let bands = || fields.analysis.edges.windows(3).map(band);
    let rises = bands().map(|band| format!("unsteadiness at {band}"));
    bands().chain(rises.cycle()).take(features).collect()
}
