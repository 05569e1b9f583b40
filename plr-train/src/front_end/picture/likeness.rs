//! Finds a class that synthetic junk would be mistaken for.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::layout::PictureLayout;
use super::options::Options;
use super::section::PictureSection;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::front_end::sample::Sample;
use crate::front_end::traits::Section;

/// A class, such as an empty slot, whose pictures lie among the synthetic junk.
pub(super) fn class_like_junk(data: &Dataset, samples: &[usize]) -> Option<usize> {
    const DRAWS: usize = 400;
    let &Samples::Pictures { shape, .. } = data.samples() else {
        return None;
    };
    // Edges alone decide, since junk comes at every level.
    let size = (shape.width.min(64), shape.height.min(64));
    let grid = (size.0.min(4), size.1.min(4));
    let layout = PictureLayout {
        variation: Default::default(),
        source: size,
        size,
        full_size: size,
        held_channels: shape.channels,
        grid,
        options: Options { directions: 8, ..Options::default() },
    };
    let section: &dyn Section = &PictureSection::fit(&layout, data, samples);
    let width = section.features();

    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut augmenter = section.augmenter()?;
    let mut junk = vec![0; DRAWS * width];
    for out in junk.chunks_mut(width) {
        augmenter.junk(Sample::of(data, samples[0]), &mut rng, out);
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
        let alike = section.extract_all(data, &members).chunks(width).filter(is_like_junk).count();
        2 * alike > members.len()
    })
}
