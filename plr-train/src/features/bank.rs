//! The features of some samples, of their jittered copies, and of junk.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::{Extractor, Junk, Layout, Sample, jitter::jitter, junk};
use crate::data::{Dataset, Samples};
use crate::solver::{Problem, knob};

/// The rows that one random stream fills.
const RUN: usize = 128;
/// Fewer samples than this are filled up with jittered copies, so that A sees enough of them.
const FEW_SAMPLES: usize = 2000;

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
    junk_share: (usize, usize),
    versions: usize,
}

impl<'a> Bank<'a> {
    /// `most_rows` bounds the jittered copies, and so the time and the memory.
    pub fn new(
        data: &'a Dataset,
        samples: &[usize],
        layout: Layout,
        strength: f32,
        junk: Junk<'_>,
        most_rows: usize,
        seed: u64,
    ) -> Self {
        let extractor = Extractor::fit(layout, data, samples);
        let most_rows = most_rows.min((128 << 20) / layout.features());
        let versions = if strength > 0.0 {
            (most_rows / samples.len()).clamp(2, knob("VERSIONS", 32.0) as usize)
        } else {
            1
        };
        let held = match *data.samples() {
            Samples::Pictures { shape, .. } => Some(shape),
            Samples::Table { .. } => None,
        };
        // Makes `rows` rows, each from a picture that `paint` draws or from a sample that it returns.
        let make = |rows: usize,
                    stream: u64,
                    paint: &(
                         dyn for<'p> Fn(usize, &mut ChaCha8Rng, &'p mut [u8]) -> Option<usize>
                             + Sync
                     )| {
            let mut features = vec![0; rows * layout.features()];
            features.par_chunks_mut(RUN * layout.features()).enumerate().for_each(|(run, rows)| {
                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(stream << 32 | run as u64);
                let (mut worker, mut picture) =
                    (extractor.worker(), vec![0; held.map_or(0, |shape| shape.values())]);
                for (at, out) in rows.chunks_mut(layout.features()).enumerate() {
                    match (paint(run * RUN + at, &mut rng, &mut picture), junk.examples, held) {
                        (Some(example), Some(examples), _) => {
                            worker.extract(Sample::of(examples, example), out)
                        }
                        (_, _, Some(shape)) => {
                            worker.extract(Sample::Picture(shape, &picture), out)
                        }
                        _ => unreachable!("tables have neither jitter nor synthetic junk"),
                    }
                }
            });
            features
        };
        let jittered = make((versions - 1) * samples.len(), 1, &|row, rng, out| {
            if let Sample::Picture(shape, pixels) = Sample::of(data, samples[row % samples.len()]) {
                jitter(shape, pixels, strength, rng, out);
            }
            None
        });
        let (synthetic, examples) = junk.counts(samples.len());
        let junk_rows = make(versions * (synthetic + examples), 2, &|row, rng, out| {
            // The kinds are interleaved, so that any leading part holds both.
            let examples_before = |row: usize| row * examples / (synthetic + examples);
            match (junk.examples, held) {
                (Some(set), _) if examples_before(row + 1) > examples_before(row) => {
                    return Some(
                        examples_before(row) * set.len().max(examples) / examples % set.len(),
                    );
                }
                (_, Some(shape)) => junk::draw(shape, rng, out),
                _ => {}
            }
            None
        });
        let is_identity = matches!(layout, Layout::Picture(picture)
            if Some(picture.shape()) == held && picture.directions == 0 && picture.grid == picture.size && !picture.normalize);
        let plain = (!is_identity).then(|| extractor.extract_all(data, samples));
        let junk_share = (synthetic + examples, samples.len());
        Self {
            extractor,
            data,
            samples: samples.to_vec(),
            plain,
            jittered,
            junk: junk_rows,
            junk_share,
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
        let (junk_each, of_samples) = self.junk_share;
        let (junk, classes) =
            ((junk_each * places.len()).div_ceil(of_samples), self.data.classes().len());
        let side_by_side =
            (knob("FEW", FEW_SAMPLES as f32) as usize).div_ceil(places.len()).min(self.versions);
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
