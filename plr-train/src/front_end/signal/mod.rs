//! The front end `signal`: summaries, pairs, rotation, spectrum, shape and filters of a sensor's
//! readings.

mod copies;
mod drawing;
mod fit;
mod jitter;
mod junk;
mod layout;
mod names;
mod plan;
mod scale;
mod search;
mod section;
mod spread;

use plr_infer::format::{Fields, tag};

use super::traits::{Kind, Section, SharedPlan};
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use plan::SignalPlan;
use section::SignalSection;

pub(super) struct Signals;

impl Kind for Signals {
    fn plan(&self, data: &Dataset, settings: &Settings) -> Option<Result<SharedPlan, Error>> {
        let Samples::Signals(windows) = data.samples() else {
            let flag = match settings.front_end {
                Some(FrontEnd::Signal) => "--front-end signal",
                _ => settings.features.map(|_| "--features")?,
            };
            let remedy =
                "is for a sensor's recordings; if these are tables of readings, add --window";
            return Some(Err(Error::setting(flag, remedy)));
        };
        Some(SignalPlan::new(windows, settings).map(SharedPlan::new))
    }

    fn section(&self, fields: &Fields<'_>) -> Option<Box<dyn Section>> {
        let is_signal = fields.section.first() == Some(&tag::SIGNAL);
        is_signal.then(|| Box::new(SignalSection::of(fields)) as _)
    }
}
