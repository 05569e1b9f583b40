//! The front ends `pixels`, `contrast`, `edges` and `counts`: a picture's mean values, its local
//! contrast or its edges on a grid, and counts of its colours and patterns.

mod cost;
mod description;
mod drawing;
mod extractor;
mod gains;
mod jitter;
mod junk;
mod layout;
mod likeness;
mod names;
mod options;
mod plan;
mod search;
mod section;
mod symmetry;
mod variation;

use plr_infer::format::Fields;

use super::traits::{Kind, Section, SharedPlan};
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use layout::PictureLayout;
use section::PictureSection;

pub(super) struct Pictures;

impl Kind for Pictures {
    fn plan(&self, data: &Dataset, settings: &Settings) -> Option<Result<SharedPlan, Error>> {
        let &Samples::Pictures { shape, source, .. } = data.samples() else {
            return None;
        };
        Some(PictureLayout::new(shape, source, settings).map(SharedPlan::new))
    }

    fn section(&self, fields: &Fields<'_>) -> Option<Box<dyn Section>> {
        (fields.channels > 0).then(|| Box::new(PictureSection::of(fields)) as _)
    }
}
