//! What the junk class is trained on: synthetic noise and flat frames, and the user's examples.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Extractor, Layout, PictureLayout, Sample, thinned};
use crate::data::{Dataset, Samples, Shape};

#[derive(Clone, Copy, Default)]
pub(crate) struct Junk<'a> {
    pub synthetic: bool,
    pub examples: Option<&'a Dataset>,
}

/// The junk that goes with some number of real samples.
pub(super) struct Mix<'a> {
    synthetic: usize,
    given: usize,
    examples: Option<&'a Dataset>,
}

impl<'a> Junk<'a> {
    pub fn exists(&self) -> bool {
        self.synthetic || self.examples.is_some()
    }

    /// A few examples are repeated so that they count, and very many are thinned.
    pub(super) fn mix(&self, real: usize) -> Mix<'a> {
        let synthetic =
            if self.synthetic { (real / 25).max((real / 2).min(120)).max(8) } else { 0 };
        let given = self.examples.map_or(0, |examples| examples.len().clamp(real / 25, real));
        Mix { synthetic, given, examples: self.examples }
    }
}

impl<'a> Mix<'a> {
    pub fn len(&self) -> usize {
        self.synthetic + self.given
    }

    /// The user's example for this row, or `None` for a synthetic one. The two kinds are
    /// interleaved, so that any leading part holds both.
    pub fn example(&self, row: usize) -> Option<Sample<'a>> {
        let before = |row: usize| row * self.given / self.len();
        let examples = self.examples.filter(|_| before(row + 1) > before(row))?;
        let index = before(row) * examples.len().max(self.given) / self.given % examples.len();
        Some(Sample::of(examples, index))
    }
}

/// Draws a flat frame, or noise of any strength on any level.
pub(super) fn draw(shape: Shape, rng: &mut impl Rng, out: &mut [u8]) {
    let level = match rng.random_range(0..10) {
        0 => 0.0,
        1 => 255.0,
        2 | 3 => 128.0,
        _ => rng.random_range(0.0..255.0),
    };
    let is_tinted = shape.channels == 3 && rng.random();
    let levels: [f32; 3] =
        [(); 3].map(|()| if is_tinted { rng.random_range(0.0..255.0) } else { level });
    // Squaring makes faint noise as common as strong noise.
    let strength = if rng.random_ratio(1, 8) { 0.0 } else { 200.0 * rng.random::<f32>().powi(2) };
    let (kind, is_grey) = (rng.random_range(0..5), rng.random::<bool>());
    for pixel in out.chunks_mut(shape.channels) {
        let mut noise = 0.0;
        for (channel, (value, level)) in pixel.iter_mut().zip(levels).enumerate() {
            if channel == 0 || !is_grey {
                let mut uniform = || rng.random_range(-1.0..1.0_f32);
                noise = match kind {
                    0 => uniform().signum(),
                    1 | 2 => uniform(),
                    _ => uniform() + uniform() + uniform(),
                };
            }
            *value = (level + strength * noise).round() as u8;
        }
    }
}

/// A class, such as an empty slot, whose pictures lie among the synthetic junk.
pub(crate) fn class_like_junk(data: &Dataset, samples: &[usize]) -> Option<usize> {
    const DRAWS: usize = 400;
    let &Samples::Pictures { shape, .. } = data.samples() else {
        return None;
    };
    // Edges alone decide, since junk comes at every level.
    let size = (shape.width.min(64), shape.height.min(64));
    let grid = (size.0.min(4), size.1.min(4));
    let (held_channels, directions) = (shape.channels, 8);
    let layout = PictureLayout {
        source: size,
        size,
        held_channels,
        grid,
        directions,
        normalize: false,
        colour: false,
    };
    let extractor = Extractor::fit(Layout::Picture(layout), data, samples);
    let width = extractor.layout.features();

    let (mut rng, mut picture) = (ChaCha8Rng::seed_from_u64(0), vec![0; shape.values()]);
    let (mut junk, mut worker) = (vec![0; DRAWS * width], extractor.worker());
    for out in junk.chunks_mut(width) {
        draw(shape, &mut rng, &mut picture);
        worker.extract(Sample::Picture(shape, &picture), out);
    }
    let nearest = |row: &[u8], except: usize| {
        let distance = |other: &[u8]| {
            row.iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>()
        };
        let others = junk.chunks(width).enumerate().filter(|&(at, _)| at != except);
        others.map(|(at, other)| (distance(other), at)).min().unwrap_or_default()
    };
    let is_like_junk = |row: &&[u8]| {
        let (squared_distance, twin) = nearest(row, DRAWS);
        let among_junk = nearest(&junk[twin * width..][..width], twin).0;
        squared_distance <= 2 * among_junk + 36 * width as u32
    };
    (0..data.classes().len()).find(|&class| {
        let members: Vec<usize> =
            samples.iter().copied().filter(|&at| data.labels()[at] == class).collect();
        let members = thinned(&members, 24);
        let alike =
            extractor.extract_all(data, &members).chunks(width).filter(is_like_junk).count();
        2 * alike > members.len()
    })
}
