//! Hard negatives: streams long background and made-up speech, and trains again on what fires.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::calibration::Outcome;
use super::feature_cache::FeatureCache;
use super::float::FloatModel;
use super::progress::Progress;
use super::recipe::Recipe;
use super::task::Task;
use crate::base::error::Error;
use crate::base::thinning::thinned;
use crate::data::set::samples::Samples;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{Section, Streamer};
use crate::model::spans::{Span, seconds};
use crate::solver::dictionary::label_scores;

/// Less background than this is well covered by the data set's own windows.
const LEAST_SECONDS: f64 = 300.0;
/// Background is streamed in parts of so many windows' length, and in no more parts than this.
const PART_WINDOWS: usize = 30;
const MOST_PARTS: usize = 500;
/// The streams of made-up speech that are mined. Each lasts six windows: two hours in all, as a rule.
const MINED_STREAMS: usize = 1200;
/// The jittered keywords and the random windows of made-up speech that join the problem, and their versions.
const KEYWORD_ROWS: usize = 3000;
const RANDOM_ROWS: usize = 1500;
const VERSIONS: usize = 4;
const ROUNDS: usize = 2;
const HARD_ROWS: usize = 600;
/// Neighbouring windows are nearly the same, so only the hardest of this many counts.
const NEIGHBOURS: usize = 4;
/// A window whose event's score lies further below the others' than this is not hard.
const EASY: f32 = -0.8;

/// Each use of made-up speech has random streams of its own.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Training = 3,
    Calibration,
    Threshold,
    Jitter,
}

pub(super) fn rng_for(seed: u64, purpose: Purpose, number: usize) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream((purpose as u64) << 32 | number as u64);
    rng
}

/// A stream in which nothing should fire.
struct Stream {
    /// The output that should win.
    label: usize,
    /// The features of each window.
    features: Vec<u8>,
}

/// A window in which an event's class came near to firing.
struct Hard<'a> {
    features: &'a [u8],
    label: usize,
    /// The best event's score less the best of background and junk.
    excess: f32,
    /// The same less the best of the other real classes.
    margin: f32,
}

impl Task<'_> {
    /// Adds to `cache` the windows that are hardest for `recipe`, if there is long sound to find them in.
    pub(super) fn mine(&self, cache: &mut FeatureCache<'_>, recipe: &Recipe) -> Result<(), Error> {
        let Some(streamer) = cache.section.streamer() else { return Ok(()) };
        let mut streams = self.recorded_streams(&*streamer);
        let speaks = streamer.can_speak();
        if streams.is_empty() && !speaks {
            return Ok(());
        }
        (self.progress)(Progress::Stage("finding the sounds that would fire falsely"));
        let made_up = if speaks { MINED_STREAMS } else { 0 };
        streams.extend(self.made_up_streams(&*streamer, Purpose::Training, made_up));
        let spoken = self.made_up_label(&*streamer);
        drop(streamer);

        let width = cache.section.features();
        if speaks {
            let speech = streams[streams.len() - made_up..].iter();
            let windows = Vec::from_iter(speech.flat_map(|stream| stream.features.chunks(width)));
            let some = thinned(&windows, VERSIONS * RANDOM_ROWS);
            let count = some.len() / VERSIONS;
            cache.add(vec![spoken; count], some[..count * VERSIONS].concat());
            // Few keywords must not be outnumbered.
            let words = self.keywords(KEYWORD_ROWS);
            let version = |number| self.jittered(&*cache.section, &words, recipe.jitter, number);
            let features = (0..VERSIONS).into_par_iter().flat_map_iter(version).collect();
            cache.add(words.iter().map(|&index| self.data.labels()[index]).collect(), features);
        }
        let everything: Vec<usize> = (0..self.samples.len()).collect();
        let brief = Recipe { iterations: recipe.iterations.div_ceil(4), ..recipe.clone() };
        for _ in 0..ROUNDS {
            let problem = cache.problem(&everything);
            let model =
                self.fit_float(&problem, &brief.parameters(&problem, self.settings), &|_| ())?;
            let mut hard = self.hardest(&model, &streams, width, HARD_ROWS);
            hard.retain(|window| window.excess > EASY);
            let features = hard.iter().flat_map(|window| window.features).copied().collect();
            cache.add(hard.iter().map(|window| window.label).collect(), features);
        }
        Ok(())
    }

    /// The outcomes of the `count` windows of fresh made-up speech that come nearest to firing.
    /// Validation on clips has hardly a mistake, and alone would make every keyword certain.
    pub(super) fn near_misses(
        &self,
        section: &dyn Section,
        model: &FloatModel,
        count: usize,
    ) -> Vec<Outcome> {
        let Some(streamer) = section.streamer().filter(|streamer| streamer.can_speak()) else {
            return Vec::new();
        };
        let streams = self.made_up_streams(&*streamer, Purpose::Calibration, MINED_STREAMS / 4);
        let hard = self.hardest(model, &streams, section.features(), count);
        let mistake =
            |margin: f32| Outcome { margin, lead: -margin, is_right: false, best: 0, label: 0 };
        hard.iter()
            .filter(|window| window.margin > 0.0)
            .map(|window| mistake(window.margin))
            .collect()
    }

    fn recorded_streams(&self, streamer: &dyn Streamer) -> Vec<Stream> {
        let Samples::Sounds(windows) = self.data.samples() else { return Vec::new() };
        let (cut, is_background) = (windows.cut(), self.background());
        let mut spans = Span::all(self.data, self.samples);
        spans.retain(|span| is_background[span.class] && span.is_long(&cut));
        if seconds(&spans, &cut) < LEAST_SECONDS {
            return Vec::new();
        }
        let mut parts = Vec::new();
        for Span { recording, readings, class, .. } in spans {
            let sound = &windows.recordings()[recording].values()[readings];
            for start in (0..sound.len() - cut.window).step_by((PART_WINDOWS - 1) * cut.window) {
                parts.push((
                    class,
                    &sound[start..sound.len().min(start + PART_WINDOWS * cut.window)],
                ));
            }
        }
        let stream = |(label, sound)| Stream { label, features: streamer.recorded(sound) };
        thinned(&parts, MOST_PARTS).into_par_iter().map(stream).collect()
    }

    /// Beside real speech, junk would teach a model only to tell the made-up voice from real ones.
    fn made_up_label(&self, streamer: &dyn Streamer) -> usize {
        streamer.speech_class().unwrap_or(self.classes())
    }

    fn made_up_streams(
        &self,
        streamer: &dyn Streamer,
        purpose: Purpose,
        count: usize,
    ) -> Vec<Stream> {
        let label = self.made_up_label(streamer);
        let stream = |number: usize| {
            let mut rng = rng_for(self.settings.seed, purpose, number);
            let near_misses = matches!(purpose, Purpose::Training) && number.is_multiple_of(2);
            Stream { label, features: streamer.made_up(near_misses, &mut rng) }
        };
        (0..count).into_par_iter().map(stream).collect()
    }

    /// Some of the keywords, or each of them several times: about `count` in all.
    fn keywords(&self, count: usize) -> Vec<usize> {
        let (labels, is_background) = (self.data.labels(), self.background());
        let words =
            Vec::from_iter(self.samples.iter().copied().filter(|&at| !is_background[labels[at]]));
        thinned(&words, count).repeat((count / words.len()).max(1))
    }

    /// The features of one version of each of these samples.
    pub(super) fn jittered(
        &self,
        section: &dyn Section,
        samples: &[usize],
        jitter: f32,
        version: usize,
    ) -> Vec<u8> {
        let mut rng = rng_for(self.settings.seed, Purpose::Jitter, version);
        let mut augmenter = section.augmenter().expect("a section that was just fitted");
        let mut rows = vec![0; samples.len() * section.features()];
        for (&index, out) in samples.iter().zip(rows.chunks_mut(section.features())) {
            augmenter.jitter(Sample::of(self.data, index), jitter, &mut rng, out);
        }
        rows
    }

    /// The features of fresh versions of the keywords, as streams hear them, and their classes.
    /// There are none unless the model is trained against made-up speech.
    pub(super) fn heard_keywords(
        &self,
        section: &dyn Section,
        jitter: f32,
    ) -> (Vec<u8>, Vec<usize>) {
        if !section.streamer().is_some_and(|streamer| streamer.can_speak()) {
            return Default::default();
        }
        let words = self.keywords(KEYWORD_ROWS / 3);
        let labels = words.iter().map(|&index| self.data.labels()[index]).collect();
        (self.jittered(section, &words, jitter, VERSIONS), labels)
    }

    /// The `count` hardest windows, the hardest first.
    fn hardest<'s>(
        &self,
        model: &FloatModel,
        streams: &'s [Stream],
        width: usize,
        count: usize,
    ) -> Vec<Hard<'s>> {
        let is_background = self.background();
        let is_event = |output: usize| is_background.get(output) == Some(&false);
        let of_stream = |stream: &'s Stream| {
            let rows: Vec<&[u8]> = stream.features.chunks(width).collect();
            let scores =
                label_scores(&model.classifier, model.solution.projection.project(&rows).as_ref());
            let window = |at: usize| {
                let scores = scores.col_as_slice(at);
                let best = |among: &dyn Fn(usize) -> bool| {
                    let outputs = (0..scores.len()).filter(|&output| among(output));
                    outputs.max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
                };
                let event = best(&is_event)?;
                let excess = scores[event] - scores[best(&|output| !is_event(output))?];
                let rival = best(&|output| output != event && output < is_background.len())?;
                let margin = scores[event] - scores[rival];
                Some(Hard { features: rows[at], label: stream.label, excess, margin })
            };
            let hardest = |first: usize| {
                let near = (first..rows.len().min(first + NEIGHBOURS)).filter_map(window);
                near.max_by(|a, b| a.excess.total_cmp(&b.excess))
            };
            Vec::from_iter((0..rows.len()).step_by(NEIGHBOURS).filter_map(hardest))
        };
        let mut hard: Vec<Hard<'s>> = streams.par_iter().flat_map_iter(of_stream).collect();
        hard.sort_by(|a, b| b.excess.total_cmp(&a.excess));
        hard.truncate(count);
        hard
    }

    /// For each class, whether it is background.
    pub(super) fn background(&self) -> Vec<bool> {
        self.data.background_classes(&self.settings.background, &self.settings.foreground)
    }
}
