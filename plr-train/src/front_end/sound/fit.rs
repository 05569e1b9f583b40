//! Trains the filters on varied clips and on junk.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::jitter::Jitter;
use super::section::{AugmentationData, SoundSection};
use super::spectrogram::Spectrogram;
use super::spectrograms::{Spectrograms, spectrogram};
use crate::base::error::Error;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::front_end::filters::design::Design;
use crate::front_end::filters::training::{TrainingSet, train};
use crate::front_end::traits::Fitting;

/// One in so many of the clips that a model trains on is junk.
pub(super) const CLIPS_TO_JUNK: usize = 8;
const MOST_BACKGROUNDS: usize = 1000;
/// Larger filters and longer windows than those with this many products see fewer clips.
const USUAL_PRODUCTS: f64 = 450_000.0;
const MOST_VISITS: f64 = 600_000.0;

/// `is_background` has a flag for each class.
pub(super) fn fit(
    spectrograms: &Arc<Spectrograms>,
    design: &Design,
    is_background: &[bool],
    data: &Dataset,
    training: &[usize],
    how: &Fitting,
) -> Result<SoundSection, Error> {
    let clips: Vec<_> = training
        .par_iter()
        .map(|&index| spectrograms.of(spectrograms.windows.get(index).values()))
        .collect();
    let class = |place: usize| data.labels()[training[place]];
    let backgrounds: Vec<usize> =
        (0..clips.len()).filter(|&at| is_background[class(at)] && clips[at].is_lasting()).collect();
    let backgrounds = thinned(&backgrounds, MOST_BACKGROUNDS).into_iter();
    let jitter = Jitter {
        frames: design.frames,
        bands: design.channels,
        backgrounds: backgrounds.map(|at| Spectrogram::clone(&clips[at])).collect(),
        hiss: hiss(spectrograms),
    };

    let junk = is_background.len();
    let places = evened(clips.len(), junk, class);
    let mut labels: Vec<usize> = places.iter().map(|&place| class(place)).collect();
    labels.resize(places.len() + places.len().div_ceil(CLIPS_TO_JUNK), junk);
    let draw = |at: usize, rng: &mut ChaCha8Rng, out: &mut [u8]| {
        out.copy_from_slice(&match places.get(at) {
            Some(&place) => jitter.vary(&clips[place], how.jitter, rng),
            None => jitter.junk(&clips[places[rng.random_range(0..places.len())]], rng),
        });
    };
    let training_set = TrainingSet {
        labels: &labels,
        classes: junk + 1,
        beside: 0,
        hidden: (2 * junk).clamp(64, 256),
        visits: (f64::from(how.effort) * visits(design, clips.len())) as usize,
        seed: how.seed,
        draw: &draw,
    };
    let section = spectrograms.layout.section(&design.bytes(&train(design, &training_set)?));
    Ok(SoundSection::new(
        section,
        Some(AugmentationData { spectrograms: Arc::clone(spectrograms), jitter }),
    ))
}

/// A large set needs fewer versions of each clip.
fn visits(design: &Design, clips: usize) -> f64 {
    let wanted = (2000.0 * (clips as f64).powf(0.63)).min(MOST_VISITS);
    wanted * (USUAL_PRODUCTS / design.products() as f64).min(1.0)
}

/// The places of all clips, with those of small classes repeated. Hours of background would else
/// leave the filters little time for anything else.
fn evened(clips: usize, classes: usize, class: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut sizes = vec![0_usize; classes];
    (0..clips).for_each(|place| sizes[class(place)] += 1);
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let repeated = |place| std::iter::repeat_n(place, (largest / sizes[class(place)]).isqrt());
    (0..clips).flat_map(repeated).collect()
}

/// The bands of several windows of white noise, relative to their peak.
fn hiss(spectrograms: &Spectrograms) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let length = 8 * spectrograms.windows.window();
    let noise: Vec<i16> = (0..length).map(|_| rng.random_range(-1000..1000)).collect();
    let bands = spectrogram(&spectrograms.layout.analysis(), &noise);
    bands.bytes.iter().map(|&byte| f32::from(byte) - bands.peak).collect()
}
