//! What joining keeps of each part beside its values.

use crate::base::data_error::DataError;
use crate::data::assemble::options::Labels;
use crate::data::set::dataset::Dataset;
use crate::data::set::labels;
use crate::data::set::origin::{Origin, Source};
use crate::data::set::samples::Samples;
use crate::data::set::schema::Schema;

/// The labels and origins of the samples joined so far.
#[derive(Default)]
pub(super) struct Joined {
    pub labels: Vec<String>,
    pub origins: Vec<Origin>,
    pub groups: Vec<String>,
    pub has_clock: bool,
}

impl Joined {
    /// Adds the `count` samples of one file.
    pub fn add(&mut self, source: Source, count: usize, labels: Option<Vec<String>>) {
        self.labels.extend(labels.into_iter().flatten());
        self.origins.extend(source.origins(count));
    }

    /// Labels that are not needed are dropped, unless every sample has a sound one.
    pub fn into_dataset(
        self,
        samples: Samples,
        schema: Schema,
        need: Labels,
    ) -> Result<Dataset, DataError> {
        let Self { mut labels, origins, groups, has_clock } = self;
        if need == Labels::Ignored
            && (labels.len() != origins.len() || labels::index(&labels).is_err())
        {
            labels.clear();
        }
        let mut data = Dataset::new(samples, &labels, origins, schema)?;
        if groups.len() == data.len() {
            data.provenance.groups = groups.into_iter().map(Into::into).collect();
        }
        data.provenance.has_clock = has_clock;
        Ok(data)
    }
}

/// Appends without a copy if `more` is all there is.
pub(super) fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.is_empty() {
        *all = more;
    } else {
        all.append(&mut more);
    }
}
