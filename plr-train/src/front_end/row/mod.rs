//! The front end `features`: a table's columns, each scaled to a byte on its own.

mod drawing;
mod plan;
mod scaling;
mod section;

use plr_infer::format::Fields;

use super::traits::{Kind, Section, SharedPlan};
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use plan::RowPlan;
use section::RowSection;

pub(super) struct Rows;

impl Kind for Rows {
    fn plan(&self, data: &Dataset, settings: &Settings) -> Option<Result<SharedPlan, Error>> {
        let &Samples::Table { columns, .. } = data.samples() else {
            return None;
        };
        Some(RowPlan::new(columns, settings).map(SharedPlan::new))
    }

    fn section(&self, fields: &Fields<'_>) -> Option<Box<dyn Section>> {
        (fields.channels == 0 && fields.section.is_empty())
            .then(|| Box::new(RowSection::of(fields)) as _)
    }
}
