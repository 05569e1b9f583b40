//! A front end, with what it takes from the data: the edge gain, or the columns' scaling.

use plr_infer::format::Fields;
use rayon::prelude::*;

use super::{Layout, Sample, Worker, scaling, thinned};
use crate::data::Dataset;

/// With this gain no edge feature saturates.
const PROBE_GAIN: u32 = 256;
/// The share of edge features that may saturate.
const SATURATED: f64 = 0.001;

#[derive(Clone, Debug)]
pub(crate) struct Extractor {
    pub layout: Layout,
    edge_gain: u32,
    columns: Vec<u8>,
    fences: Vec<u8>,
}

impl Extractor {
    pub fn fit(layout: Layout, data: &Dataset, samples: &[usize]) -> Self {
        let mut extractor = Self { layout, edge_gain: 0, columns: Vec::new(), fences: Vec::new() };
        match layout {
            Layout::Table { .. } => {
                let rows =
                    thinned(samples, 20_000).into_iter().filter_map(|index| {
                        match Sample::of(data, index) {
                            Sample::Row(row) => Some(row),
                            Sample::Picture(..) => None,
                        }
                    });
                (extractor.columns, extractor.fences) = scaling::fit(&rows.collect::<Vec<_>>());
            }
            Layout::Picture(picture) if picture.directions > 0 => {
                extractor.edge_gain = PROBE_GAIN;
                extractor.edge_gain = extractor.fit_gain(data, &thinned(samples, 500));
            }
            Layout::Picture(_) => {}
        }
        extractor
    }

    fn fit_gain(&self, data: &Dataset, samples: &[usize]) -> u32 {
        let (features, fields) = (self.extract_all(data, samples), self.layout.fields());
        let means = (fields.mean_width * fields.mean_height * fields.channels) as usize;
        let rows = features.chunks(self.layout.features());
        let mut edges: Vec<u8> = rows.flat_map(|row| &row[means..]).copied().collect();
        let rank = ((edges.len() - 1) as f64 * (1.0 - SATURATED)) as usize;
        let high = f64::from(*edges.select_nth_unstable(rank).1) + 0.5;
        (f64::from(PROBE_GAIN) * (255.0 / high).powi(2)).min(65_535.0) as u32
    }

    /// The fields that describe the input.
    pub fn fields(&self) -> Fields<'_> {
        let mut fields = self.layout.fields();
        (fields.edge_gain, fields.columns, fields.fences) =
            (self.edge_gain, &self.columns, &self.fences);
        fields
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker::new(self.fields())
    }

    /// The features of these samples, one row after another.
    pub fn extract_all(&self, data: &Dataset, samples: &[usize]) -> Vec<u8> {
        let mut features = vec![0; samples.len() * self.layout.features()];
        let rows = features.par_chunks_mut(self.layout.features()).zip(samples).with_min_len(64);
        rows.for_each_init(
            || self.worker(),
            |worker, (out, &index)| worker.extract(Sample::of(data, index), out),
        );
        features
    }
}
