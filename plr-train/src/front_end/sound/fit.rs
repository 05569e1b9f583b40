//! Trains the filters on varied clips and on junk.

use std::sync::Arc;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::augmentation::AugmentationData;
use super::jitter::{HISS_WINDOWS, Jitter};
use super::negatives::Negatives;
use super::resynthesis::Transcripts;
use super::section::SoundSection;
use super::spectrogram::Spectrogram;
use super::spectrograms::{Spectrograms, spectrogram};
use super::speech::Speech;
use super::voice::Voice;
use crate::base::error::Error;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::front_end::filters::design::Design;
use crate::front_end::filters::training::{TrainingSet, train};
use crate::front_end::traits::Fitting;

/// One in so many of the clips that a model trains on is junk.
pub(super) const CLIPS_TO_JUNK: usize = 8;
const MOST_BACKGROUNDS: usize = 1000;
const MOST_WORDS: usize = 1000;
const MOST_TRANSCRIPTS: f32 = 600.0;
/// Larger filters and longer windows than those with this many products see fewer clips.
const USUAL_PRODUCTS: f64 = 450_000.0;
const MOST_VISITS: f64 = 600_000.0;
/// The further visits that keywords need, to be told from all other speech: with few clips, and with
/// many. Filters with fewer products than this have learned all that they can sooner.
const SPEECH_VISITS: [f64; 2] = [500_000.0, 150_000.0];
const AMPLE_PRODUCTS: f64 = 230_000.0;

/// What the classes are.
#[derive(Clone, Debug)]
pub(super) struct Classes {
    /// A flag for each.
    pub is_background: Vec<bool>,
    /// Whether keywords may be trained against made-up speech.
    pub allows_negatives: bool,
    /// Whether the events have so many clips that they need no made-up speakers.
    pub has_many_clips: bool,
}

/// One entry of the filters' training set.
#[derive(Clone, Copy)]
enum Entry {
    /// The clip at this place.
    Clip(usize),
    /// Noise, or an end of a clip.
    Junk,
    /// Speech that is no keyword. An entry always says the same, in another voice each time.
    Negative,
}

pub(super) fn fit(
    spectrograms: &Arc<Spectrograms>,
    design: &Design,
    classes: &Classes,
    data: &Dataset,
    training: &[usize],
    how: &Fitting,
) -> Result<SoundSection, Error> {
    let clips: Vec<_> = training
        .par_iter()
        .map(|&index| spectrograms.of(spectrograms.windows.get(index).values()))
        .collect();
    let class = |place: usize| data.labels()[training[place]];
    let (backgrounds, events): (Vec<usize>, Vec<usize>) =
        (0..clips.len()).partition(|&at| classes.is_background[class(at)]);
    let copies = |places: &[usize], most: usize| {
        thinned(places, most).into_iter().map(|at| Spectrogram::clone(&clips[at])).collect()
    };
    let lasting = Vec::from_iter(backgrounds.iter().copied().filter(|&at| clips[at].is_lasting()));
    let junk = classes.is_background.len();
    let mut by_class: Vec<Vec<&Spectrogram>> = vec![Vec::new(); junk];
    (0..clips.len()).for_each(|at| by_class[class(at)].push(&clips[at]));
    let voice = Voice::new(&spectrograms.layout);
    let speech = (classes.allows_negatives && how.jitter > 0.0)
        .then(|| Speech::find(&voice, &by_class, &classes.is_background))
        .flatten();
    let is_speech = speech.is_some();
    let keywords = speech.as_ref().map_or(0, |speech| speech.events);
    let negatives = speech.map(|Speech { words, background, .. }| {
        let most = (how.effort * MOST_TRANSCRIPTS).ceil() as usize;
        let words = if classes.has_many_clips { Vec::new() } else { thinned(&words, most) };
        let transcripts = Transcripts::new(&words, &voice);
        let words = copies(&events, MOST_WORDS);
        Negatives { voice, words, frames: design.frames, class: background, transcripts }
    });
    let spoken = negatives.as_ref().and_then(|negatives| negatives.class).unwrap_or(junk);
    let jitter = Jitter {
        frames: design.frames,
        bands: design.channels,
        backgrounds: copies(&lasting, MOST_BACKGROUNDS),
        hiss: hiss(spectrograms),
        is_speech,
        adds_speakers: is_speech && !classes.has_many_clips,
    };
    let fitted = AugmentationData { spectrograms: Arc::clone(spectrograms), jitter, negatives };

    let effort = f64::from(how.effort);
    let share = effort * (USUAL_PRODUCTS / design.products() as f64).min(1.0);
    let places = evened(&Vec::from_iter(0..clips.len()), junk, how.balance, class);
    let (entries, visits) = if is_speech {
        let usual = visits(events.len() + backgrounds.len() / 8);
        let further = effort.powi(2)
            * SPEECH_VISITS[usize::from(classes.has_many_clips)]
            * (design.products() as f64 / AMPLE_PRODUCTS).min(1.0);
        let visits = (share * (1.3 * usual + further)) as usize;
        let parts = [&events, &backgrounds].map(|places| evened(places, junk, how.balance, class));
        (keyword_entries(visits.max(clips.len()), keywords, parts), visits)
    } else {
        let mut entries: Vec<Entry> = places.iter().copied().map(Entry::Clip).collect();
        entries.resize(places.len() + places.len().div_ceil(CLIPS_TO_JUNK), Entry::Junk);
        (entries, (share * visits(clips.len())) as usize)
    };
    let label = |entry: &Entry| match *entry {
        Entry::Clip(place) => class(place),
        Entry::Junk => junk,
        Entry::Negative => spoken,
    };
    let draw = |at: usize, rng: &mut ChaCha8Rng, out: &mut [u8]| {
        out.copy_from_slice(&match entries[at] {
            Entry::Clip(place) => fitted.vary(&clips[place], how.jitter, rng),
            Entry::Junk => {
                fitted.jitter.junk(&clips[places[rng.random_range(0..places.len())]], rng)
            }
            Entry::Negative => {
                let mut own = ChaCha8Rng::seed_from_u64(how.seed);
                own.set_stream(1 << 40 | at as u64);
                let negatives = fitted.negatives.as_ref().expect("the classes are words");
                fitted.jitter.vary(&negatives.clip(&mut own), 1.0, rng)
            }
        });
    };
    let is_negative = [&classes.is_background[..], &[true]].concat();
    let training_set = TrainingSet {
        labels: &Vec::from_iter(entries.iter().map(label)),
        classes: junk + 1,
        is_negative: if is_speech { &is_negative } else { &[] },
        beside: 0,
        hidden: (2 * junk).clamp(64, 256),
        visits,
        seed: how.seed,
        draw: &draw,
    };
    let section = spectrograms.layout.section(&design.bytes(&train(design, &training_set)?));
    Ok(SoundSection::new(section, Some(fitted)))
}

/// A large set needs fewer versions of each clip.
fn visits(clips: usize) -> f64 {
    (2000.0 * (clips as f64).powf(0.63)).min(MOST_VISITS)
}

/// `count` entries for so many `keywords`. More keywords, and more background, leave less room for
/// made-up speech.
fn keyword_entries(
    count: usize,
    keywords: usize,
    [words, backgrounds]: [Vec<usize>; 2],
) -> Vec<Entry> {
    let of_words = (0.36 + 0.04 * keywords as f64).min(0.68);
    let length = backgrounds.len() as f64;
    let of_background = (0.7 * length / (length + 3000.0)).clamp(0.12, 0.3).min(0.93 - of_words);
    let part = |share: f64| (share * count as f64).ceil() as usize;
    let mut entries = Vec::new();
    for (places, share) in [(words, of_words), (backgrounds, of_background)] {
        let some = thinned(&places, part(share));
        entries.extend(some.into_iter().cycle().take(part(share)).map(Entry::Clip));
    }
    entries.resize(entries.len() + part(0.07), Entry::Junk);
    entries.resize(count.max(entries.len()), Entry::Negative);
    entries
}

/// These places of clips, with those of small classes repeated. Hours of background would else
/// leave the filters little time for anything else. `in_full` makes all classes about as large.
fn evened(
    places: &[usize],
    classes: usize,
    in_full: bool,
    class: impl Fn(usize) -> usize,
) -> Vec<usize> {
    let mut sizes = vec![0_usize; classes];
    places.iter().for_each(|&place| sizes[class(place)] += 1);
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let times = |ratio: usize| if in_full { ratio } else { ratio.isqrt() };
    let repeated = |&place| std::iter::repeat_n(place, times(largest / sizes[class(place)]));
    places.iter().flat_map(repeated).collect()
}

/// The bands of several windows of white noise, relative to their peak.
fn hiss(spectrograms: &Spectrograms) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let length = HISS_WINDOWS * spectrograms.windows.cut.window;
    let noise: Vec<i16> = (0..length).map(|_| rng.random_range(-1000..1000)).collect();
    let bands = spectrogram(&spectrograms.layout.analysis(), &noise);
    bands.bytes.iter().map(|&byte| f32::from(byte) - bands.peak).collect()
}
