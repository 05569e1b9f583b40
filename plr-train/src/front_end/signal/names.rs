//! What each feature of a signal stands for, in a user's words.

use plr_infer::format::signal::SignalFields;

use crate::base::text::printable;

/// A name for each feature before those of the filters, in their order.
pub(super) fn feature_names(fields: &SignalFields<'_>, columns: Option<&[String]>) -> Vec<String> {
    let name = |channel: usize| match columns.and_then(|names| names.get(channel)) {
        Some(name) => printable(name),
        None => format!("channel {}", channel + 1),
    };
    let channels: Vec<String> = (0..fields.channels.len()).map(name).collect();
    let of_each = |kinds: Vec<String>| {
        let names = |channel| kinds.iter().map(move |kind| format!("{channel} {kind}"));
        channels.iter().flat_map(names).collect::<Vec<_>>()
    };
    let mut names = Vec::new();
    if fields.lags > 0 {
        let mut kinds = ["mean", "highest", "lowest"].map(String::from).to_vec();
        for lag in (0..fields.lags).map(|power| 1 << power) {
            kinds.extend([format!("change at lag {lag}"), format!("rises at lag {lag}")]);
        }
        names.extend(of_each(kinds));
    }
    for lag in [2, 8].into_iter().filter(|_| fields.pairs) {
        for (at, first) in channels.iter().enumerate() {
            let pair = |second| format!("{first} with {second} at lag {lag}");
            names.extend(channels[at + 1..].iter().map(pair));
        }
    }
    for (at, first) in channels.iter().enumerate().filter(|_| fields.rotation) {
        let pair = |second| [2, 8].map(|lag| format!("{first} around {second} at lag {lag}"));
        names.extend(channels[at + 1..].iter().flat_map(pair));
    }
    let width = fields.timing.rate / 2.0 / fields.spectrum_bands as f32;
    let digits = if width < 1.0 { 2 } else { usize::from(width < 10.0) };
    let band = |band: u32| match [band, band + 1].map(|edge| edge as f32 * width) {
        [low, high] if high > 0.0 => format!("{low:.digits$}-{high:.digits$} Hz"),
        _ => format!("band {}", band + 1),
    };
    names.extend(of_each((0..fields.spectrum_bands).map(band).collect()));
    names
        .extend(of_each((1..=fields.shape_points).map(|point| format!("point {point}")).collect()));
    names
}
