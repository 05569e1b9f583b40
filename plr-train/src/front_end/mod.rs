//! What turns a sample into features. Each front end is one folder, named as in plr-infer, and
//! one line of [`KINDS`]. The layers above know it only through the traits of [`seam`].

pub(crate) mod confined;
mod filters;
mod picture;
mod row;
pub(crate) mod sample;
pub(crate) mod seam;
mod signal;
mod sound;

use plr_infer::format::Fields;

use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use seam::{Kind, Section, SharedPlan};

const KINDS: &[&dyn Kind] = &[&row::Rows, &picture::Pictures, &signal::Signals, &sound::Sounds];

/// The plan that `settings` ask for on `data`, with defaults for what they leave open.
pub(crate) fn plan(data: &Dataset, settings: &Settings) -> Result<SharedPlan, Error> {
    let wants_signal = settings.front_end == Some(FrontEnd::Signal);
    let is_sound = matches!(data.samples(), Samples::Sounds(_));
    if settings.front_end == Some(FrontEnd::Sound) && !is_sound {
        return Err(Error::setting("--front-end sound", "is for WAV, FLAC, Ogg and MP3 files"));
    }
    if (wants_signal || settings.features.is_some())
        && !is_sound
        && !matches!(data.samples(), Samples::Signals(_))
    {
        return Err(Error::setting(
            if wants_signal { "--front-end signal" } else { "--features" },
            "is for a sensor's recordings; if these are tables of readings, add --window",
        ));
    }
    KINDS.iter().find_map(|kind| kind.plan(data, settings)).expect("a front end for all data")
}

/// The front end that a model's `fields` describe.
pub(crate) fn section(fields: &Fields<'_>) -> Box<dyn Section> {
    KINDS.iter().find_map(|kind| kind.section(fields)).expect("a front end for every model")
}
