//! The features of some samples, of their jittered copies, and of junk.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Extractor, Layout, Sample, jitter::jitter, junk};
use crate::data::{Dataset, Samples, Shape};
use crate::fit::Task;
use crate::recipe::Recipe;
use crate::solver::Problem;

/// The rows that one random stream fills.
const RUN: usize = 128;
/// Fewer samples than this are filled up with jittered copies, so that A sees enough of them.
const FEW_SAMPLES: usize = 2000;
const MOST_VERSIONS: usize = 32;
const MOST_BYTES: usize = 128 << 20;

pub(crate) struct Bank<'a> {
    pub extractor: Extractor,
    data: &'a Dataset,
    /// The samples' indices in `data`. Everything else counts by place in this list.
    samples: Vec<usize>,
    /// Every sample as it is, unless its pixels are its features already.
    plain: Option<Vec<u8>>,
    /// All samples' first jittered copies, then their second, and so on.
    jittered: Vec<u8>,
    /// Likewise, but each version has junk of its own.
    junk: Vec<u8>,
    junk_each: usize,
    versions: usize,
}

impl<'a> Bank<'a> {
    /// `most_rows` bounds the jittered copies, and so the time and the memory.
    pub fn new(task: &Task<'a>, samples: &[usize], recipe: &Recipe, most_rows: usize) -> Self {
        let (data, layout) = (task.data, recipe.layout);
        let extractor = Extractor::fit(layout, data, samples);
        let copies = most_rows.min(MOST_BYTES / layout.features()) / samples.len();
        let versions = if recipe.jitter > 0.0 { copies.clamp(2, MOST_VERSIONS) } else { 1 };
        let held = match *data.samples() {
            Samples::Pictures { shape, .. } => Some(shape),
            Samples::Table { .. } => None,
        };
        let maker = Maker { extractor: &extractor, held, seed: task.settings.seed };
        let jittered = maker.rows((versions - 1) * samples.len(), 1, |row, rng, canvas| {
            if let Sample::Picture(shape, pixels) = Sample::of(data, samples[row % samples.len()]) {
                jitter(shape, pixels, recipe.jitter, rng, canvas);
            }
            None
        });
        let mix = task.junk.mix(samples.len());
        let junk = maker.rows(versions * mix.len(), 2, |row, rng, canvas| {
            let example = mix.example(row);
            if let (None, Some(shape)) = (example, held) {
                junk::draw(shape, rng, canvas);
            }
            example
        });
        let is_identity = matches!(layout, Layout::Picture(picture) if Some(picture.shape()) == held
            && picture.directions == 0 && picture.grid == picture.size && !picture.normalize);
        let plain = (!is_identity).then(|| extractor.extract_all(data, samples));
        Self {
            extractor,
            data,
            samples: samples.to_vec(),
            plain,
            jittered,
            junk,
            junk_each: mix.len(),
            versions,
        }
    }

    fn row_of<'b>(&self, rows: &'b [u8], index: usize) -> &'b [u8] {
        let width = self.extractor.layout.features();
        &rows[index * width..][..width]
    }

    /// The features of the samples at these places, as they are.
    pub fn rows(&self, places: &[usize]) -> Vec<&[u8]> {
        let row = |&place: &usize| match (&self.plain, Sample::of(self.data, self.samples[place])) {
            (Some(plain), _) => self.row_of(plain, place),
            (None, Sample::Picture(_, pixels)) => pixels,
            (None, Sample::Row(_)) => unreachable!("a table's features are always extracted"),
        };
        places.iter().map(row).collect()
    }

    pub fn labels(&self, places: &[usize]) -> Vec<usize> {
        places.iter().map(|&place| self.data.labels()[self.samples[place]]).collect()
    }

    /// The training problem for the samples at these places, with their share of the junk.
    pub fn problem(&self, places: &[usize]) -> Problem<'_> {
        let (junk_each, of_samples) = (self.junk_each, self.samples.len());
        let (junk, classes) =
            ((junk_each * places.len()).div_ceil(of_samples), self.data.classes().len());
        let side_by_side = FEW_SAMPLES.div_ceil(places.len()).min(self.versions);
        let mut rows = self.rows(places);
        for version in 0..self.versions / side_by_side * side_by_side {
            if version > 0 {
                let first = (version - 1) * self.samples.len();
                rows.extend(places.iter().map(|place| self.row_of(&self.jittered, first + place)));
            }
            rows.extend((0..junk).map(|at| self.row_of(&self.junk, version * junk_each + at)));
        }
        let mut labels = self.labels(places);
        labels.resize(places.len() + junk, classes);
        Problem::new(rows, labels.repeat(side_by_side), classes + usize::from(junk > 0))
    }
}

/// Makes rows of features from random pictures, the same at any thread count.
struct Maker<'a> {
    extractor: &'a Extractor,
    held: Option<Shape>,
    seed: u64,
}

impl Maker<'_> {
    /// For each row, `source` returns a sample, or else paints a picture on the canvas it is given.
    fn rows<'s>(
        &self,
        count: usize,
        stream: u64,
        source: impl Fn(usize, &mut ChaCha8Rng, &mut [u8]) -> Option<Sample<'s>> + Sync,
    ) -> Vec<u8> {
        let width = self.extractor.layout.features();
        let mut features = vec![0; count * width];
        features.par_chunks_mut(RUN * width).enumerate().for_each(|(run, rows)| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(stream << 32 | run as u64);
            let (mut worker, mut canvas) =
                (self.extractor.worker(), vec![0; self.held.map_or(0, Shape::values)]);
            for (at, out) in rows.chunks_mut(width).enumerate() {
                let given = source(run * RUN + at, &mut rng, &mut canvas);
                let sample = given.or(self.held.map(|shape| Sample::Picture(shape, &canvas)));
                worker.extract(sample.expect("nothing is painted for a table"), out);
            }
        });
        features
    }
}
