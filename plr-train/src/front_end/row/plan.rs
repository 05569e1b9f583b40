//! The plan for a table, which has nothing to choose.

use super::scaling;
use super::section::RowSection;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{Fitting, Plan, Section, check_features};

/// The scaling is fitted to no more rows than this.
const MOST_ROWS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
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
        how: &Fitting,
    ) -> Result<Box<dyn Section>, Error> {
        let row = |index| match Sample::of(data, index) {
            Sample::Row(row) => Some(row),
            _ => None,
        };
        let rows: Vec<_> = thinned(training, MOST_ROWS).into_iter().filter_map(row).collect();
        let (scaling, fences) = scaling::fit(&rows, how.for_anomalies);
        Ok(Box::new(RowSection { columns: self.columns, scaling, fences }))
    }

    fn is_raw(&self) -> bool {
        true
    }
}

fn refuse_picture_settings(settings: &Settings) -> Result<(), Error> {
    let refuse = |flag, problem| {
        Err(Error::setting(flag, format!("{problem}; if its rows are pictures, add --shape WxH")))
    };
    if settings.front_end.is_some_and(|front_end| front_end != FrontEnd::Features) {
        return refuse("--front-end", "must be features for a table");
    }
    let jitter = settings.jitter.filter(|&jitter| jitter > 0.0);
    match settings.picture_flag().or(jitter.map(|_| "--jitter")) {
        Some(flag) => refuse(flag, "is for pictures, but the data is a table"),
        None => Ok(()),
    }
}
