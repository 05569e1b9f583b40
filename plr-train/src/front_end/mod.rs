//! What turns a sample into features. Each front end is one folder, named as in plr-infer, and
//! one line of [`KINDS`]. The layers above know it only through the traits of [`traits`].

pub(crate) mod confined;
mod filters;
pub(crate) mod normal;
mod picture;
mod row;
pub(crate) mod sample;
mod signal;
mod sound;
pub(crate) mod traits;

use plr_infer::format::Fields;

use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use traits::{Kind, Section, SharedPlan};

/// Each is asked in turn, so those that refuse their flags on other data come first.
const KINDS: &[&dyn Kind] = &[&sound::Sounds, &signal::Signals, &row::Rows, &picture::Pictures];

/// The plan that `settings` ask for on `data`, with defaults for what they leave open.
pub(crate) fn plan(data: &Dataset, settings: &Settings) -> Result<SharedPlan, Error> {
    KINDS.iter().find_map(|kind| kind.plan(data, settings)).expect("a front end for all data")
}

/// The front end that a model's `fields` describe.
pub(crate) fn section(fields: &Fields<'_>) -> Box<dyn Section> {
    KINDS.iter().find_map(|kind| kind.section(fields)).expect("a front end for every model")
}
