//! The plan for a table, which has nothing to choose.

use super::scaling;
use super::section::RowSection;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::front_end::sample::Sample;
use crate::front_end::seam::{Fitting, Plan, Section, check_features};

/// The scaling is fitted to no more rows than this.
const MOST_ROWS: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub(super) struct RowPlan {
    columns: usize,
}

impl RowPlan {
    pub fn new(columns: usize, settings: &Settings) -> Result<Self, Error> {
        refuse_picture_settings(settings)?;
        check_features(columns)?;
        Ok(Self { columns })
    }
}

impl Plan for RowPlan {
    fn features(&self) -> usize {
        self.columns
    }

    fn sample_bytes(&self) -> usize {
        self.columns
    }

    fn flags(&self) -> String {
        "--front-end features".into()
    }

    fn takes(&self, other: &Dataset) -> bool {
        matches!(*other.samples(), Samples::Table { columns, .. } if columns == self.columns)
    }

    fn outline(&self) -> Box<dyn Section> {
        let columns = self.columns;
        Box::new(RowSection { columns, scaling: vec![0; 8 * columns], fences: vec![0; columns] })
    }

    fn fit(
        &self,
        data: &Dataset,
        training: &[usize],
        _: &Fitting,
    ) -> Result<Box<dyn Section>, Error> {
        let row = |index| match Sample::of(data, index) {
            Sample::Row(row) => Some(row),
            _ => None,
        };
        let rows: Vec<_> = thinned(training, MOST_ROWS).into_iter().filter_map(row).collect();
        let (scaling, fences) = scaling::fit(&rows);
        Ok(Box::new(RowSection { columns: self.columns, scaling, fences }))
    }

    fn is_raw(&self) -> bool {
        true
    }
}

fn refuse_picture_settings(settings: &Settings) -> Result<(), Error> {
    let other_front_end = settings.front_end.filter(|&front_end| front_end != FrontEnd::Features);
    let jitter = settings.jitter.filter(|&jitter| jitter > 0.0);
    let flag = other_front_end.map(|_| "--front-end").or(settings.picture_flag());
    match flag.or(jitter.map(|_| "--jitter")) {
        Some(flag) => Err(Error::setting(
            flag,
            "is for pictures, but the data is a table; if its rows are pictures, add --shape WxH",
        )),
        None => Ok(()),
    }
}
