//! The classes that never fire as events, and when the others do.

use plr_infer::format::Events;

use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::base::text::{listed, quoted};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;

/// Refuses flags about events that the data gives no meaning.
pub(super) fn check(data: &Dataset, settings: &Settings) -> Result<(), Error> {
    let lists = [("--background", &settings.background), ("--foreground", &settings.foreground)];
    let given = lists.iter().find(|list| !list.1.is_empty()).map(|list| list.0);
    if let Some(flag) = given.or(settings.false_alarms.map(|_| "--false-alarms"))
        && data.samples().cut().is_none()
    {
        let problem = "is about events in recordings; pass --window N if the rows are one";
        return Err(Error::setting(flag, problem));
    }
    for (flag, labels) in lists {
        if let Some(label) = labels.iter().find(|label| !data.classes().contains(label)) {
            let classes = listed(data.classes().iter().map(|class| quoted(class)));
            let problem = format!("{flag} names {}, but the classes are {classes}", quoted(label));
            return Err(Error::Unsuitable(problem));
        }
    }
    match settings.foreground.iter().find(|label| settings.background.contains(label)) {
        Some(label) => Err(Error::setting(
            "--foreground",
            format!("and --background both name {}", quoted(label)),
        )),
        None => Ok(()),
    }
}

/// The model's record of events, which is empty unless it takes recordings.
pub(super) fn record(data: &Dataset, settings: &Settings) -> Vec<u8> {
    let flags = data.background_classes(&settings.background, &settings.foreground);
    let detector = match data.samples() {
        Samples::Sounds(windows) => for_sound(windows.cut.window / windows.cut.step),
        Samples::Signals(windows) => for_signal(windows.cut.window / windows.cut.step),
        _ => return Vec::new(),
    };
    let byte =
        |flags: &[bool]| flags.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
    let background: Vec<u8> = flags.chunks(8).map(byte).collect();
    postcard::to_allocvec(&Events { background: &background, ..detector }).expect("plain bytes")
}

/// The start of a word is often another word, so much is averaged. And a word
/// is heard for longer than the window, which has so many `steps`.
fn for_sound(steps: usize) -> Events<'static> {
    let smoothing = (2 * steps / 5).min(8) as u8;
    Events { smoothing, hold: (6 * steps / 5).min(255) as u8, ..Events::default() }
}

/// A gesture is named for about as many `steps` as a window has, and at either end often as
/// another one. So it must be named for half of them, and must be gone before the next event.
fn for_signal(steps: usize) -> Events<'static> {
    Events {
        smoothing: ((3 * steps + 2) / 4).min(8) as u8,
        fire_at: 65,
        rearm_below: 10,
        hold: (5 * steps).div_ceil(4).min(255) as u8,
        ..Events::default()
    }
}
