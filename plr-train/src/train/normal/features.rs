//! The features that the modes are fitted to.

use crate::base::error::Error;
use crate::data::set::dataset::Dataset;
use crate::front_end::traits::{Fitting, Section, SharedPlan};

/// The features of some samples.
pub(super) struct Features {
    pub section: Box<dyn Section>,
    /// Sorted.
    pub samples: Vec<usize>,
    bytes: Vec<u8>,
}

impl Features {
    pub fn new(
        plan: &SharedPlan,
        data: &Dataset,
        samples: Vec<usize>,
        seed: u64,
    ) -> Result<Self, Error> {
        let how = Fitting { seed, jitter: 0.0, effort: 1.0, for_anomalies: true, balance: false };
        let section = plan.fit(data, &samples, &how)?;
        Ok(Self { bytes: section.extract_all(data, &samples), section, samples })
    }

    /// The rows of these samples, which must be among its own.
    pub fn rows(&self, samples: &[usize]) -> Vec<&[u8]> {
        let width = self.section.features();
        let place = |sample| self.samples.binary_search(sample).expect("one of the samples");
        samples.iter().map(|sample| &self.bytes[place(sample) * width..][..width]).collect()
    }
}

/// Samples to fit a mixture to, and samples to judge it on.
pub(super) type Fold = (Vec<usize>, Vec<usize>);
