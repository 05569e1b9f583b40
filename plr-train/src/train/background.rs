//! The classes that never fire as events.

use plr_infer::format::Events;

use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::base::text::{listed, quoted};
use crate::data::set::dataset::Dataset;

/// Refuses a `--background` that names no class of recordings.
pub(super) fn check(data: &Dataset, settings: &Settings) -> Result<(), Error> {
    let problem = match settings.background.iter().find(|label| !data.classes().contains(label)) {
        _ if settings.background.is_empty() => return Ok(()),
        _ if data.samples().cut().is_none() => {
            "is about events in recordings; pass --window N if the rows are one".to_owned()
        }
        Some(label) => {
            let classes = listed(data.classes().iter().map(|class| quoted(class)));
            format!("names {}, but the classes are {classes}", quoted(label))
        }
        None => return Ok(()),
    };
    Err(Error::setting("--background", problem))
}

/// The model's record of events, which is empty if it would only hold defaults.
pub(super) fn record(data: &Dataset, settings: &Settings) -> Vec<u8> {
    let flags = data.background_classes(&settings.background);
    if data.samples().cut().is_none() || !flags.contains(&true) {
        return Vec::new();
    }
    let byte =
        |flags: &[bool]| flags.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
    let background: Vec<u8> = flags.chunks(8).map(byte).collect();
    postcard::to_allocvec(&Events { background: &background, ..Events::default() })
        .expect("plain bytes")
}
