//! The two figures of a model of events: the share caught, and the false alarms an hour.

use std::collections::BTreeSet;
use std::ops::Range;

use plr_infer::{Detector, ModelInfo, Prediction, Value, Verdict};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::evaluation::wilson;
use super::file::Model;
use super::spans::{Span, seconds};
use crate::base::error::Error;
use crate::base::text::{duration, listed, quoted};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::Cut;

/// With no false alarm in less background than this, no rate is given.
const SECONDS_FOR_A_RATE: f64 = 600.0;
/// So many false alarms tell a rate, however short the background.
const ALARMS_FOR_A_RATE: usize = 5;

/// What the detector is told of each window of one stream. It can be replayed at any threshold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Track(Vec<(u16, u8, Verdict)>);

impl Track {
    pub fn push(&mut self, prediction: &Prediction<'_, &[i32]>, unsure_below: u8) {
        let verdict = prediction.verdict_at(unsure_below);
        self.0.push((prediction.class() as u16, prediction.confidence(), verdict));
    }

    pub fn windows(&self) -> usize {
        self.0.len()
    }

    /// The window and the class of each event.
    pub fn events(&self, info: &ModelInfo<'_>, threshold: u8) -> Vec<(usize, usize)> {
        let mut detector = Detector::new().with_threshold(threshold);
        let fired = |(at, &(class, confidence, verdict)): (usize, &(u16, u8, Verdict))| {
            detector.observe(info, class.into(), confidence, verdict).map(|_| (at, class.into()))
        };
        self.0.iter().enumerate().filter_map(fired).collect()
    }
}

/// One word or gesture, or one run of them, as a stream heard it.
pub(crate) struct Occurrence {
    track: Track,
    class: usize,
    /// The windows at which its event may come.
    due: Range<usize>,
}

impl Occurrence {
    pub fn is_caught(&self, info: &ModelInfo<'_>, threshold: u8) -> bool {
        let events = self.track.events(info, threshold);
        events.iter().any(|(at, class)| *class == self.class && self.due.contains(at))
    }
}

/// What one threshold gives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts {
    pub threshold: u8,
    pub caught: usize,
    pub false_alarms: usize,
}

/// How a model's events compare with labelled recordings.
#[derive(Clone, Debug)]
pub(crate) struct Detection {
    /// At the model's threshold.
    pub counts: Counts,
    /// At other thresholds too, from the lowest up.
    pub curve: Vec<Counts>,
    /// The words or gestures that were to be caught.
    pub occurrences: usize,
    /// How long the background lasted, and its labels.
    pub seconds: f64,
    pub background: Vec<String>,
    /// For each false alarm, the nearest sample of the data and the class that fired.
    pub alarms: Vec<(usize, usize)>,
}

impl Detection {
    /// The share caught and its 95% interval, if there was anything to catch.
    pub fn caught(&self) -> Option<(f64, (f64, f64))> {
        let count = self.occurrences as f64;
        let share = self.counts.caught as f64 / count;
        (self.occurrences > 0).then(|| (share, wilson(share, count)))
    }

    pub fn per_hour(&self, false_alarms: f64) -> f64 {
        false_alarms * 3600.0 / self.seconds
    }

    /// The false alarms an hour, unless there were none in a background too short to tell.
    pub fn rate(&self) -> Option<f64> {
        let count = self.counts.false_alarms;
        (count > 0 || self.seconds >= SECONDS_FOR_A_RATE).then(|| self.per_hour(count as f64))
    }

    /// The 95% interval of that rate, if there was any background.
    pub fn rate_interval(&self) -> Option<(f64, f64)> {
        let (low, high) = poisson(self.counts.false_alarms);
        (self.seconds > 0.0).then(|| (self.per_hour(low), self.per_hour(high)))
    }

    /// Whether the background supports one figure, and not only an interval.
    pub fn supports_a_rate(&self) -> bool {
        self.seconds >= SECONDS_FOR_A_RATE || self.counts.false_alarms >= ALARMS_FOR_A_RATE
    }

    /// The false alarms in words: how many, in what, and what rate that shows.
    pub fn describe_alarms(&self) -> String {
        let Some((low, high)) = self.rate_interval() else {
            return "not counted, as no long recording of background was tested".into();
        };
        let count = self.counts.false_alarms;
        let labels = listed(self.background.iter().map(|label| quoted(label)));
        let found = format!("{count} in {} of {labels}", duration(self.seconds));
        let [rate, low, high] = [self.per_hour(count as f64), low, high].map(rounded);
        if self.supports_a_rate() {
            format!("{rate} an hour (95% interval {low} to {high}): {found}")
        } else {
            format!("{found}, which is too short for a rate: it may be up to {high} an hour")
        }
    }
}

pub(crate) fn rounded(rate: f64) -> String {
    format!("{rate:.*}", usize::from(rate < 10.0))
}

/// The 95% interval of a Poisson mean, by Byar's approximation.
fn poisson(count: usize) -> (f64, f64) {
    let bound = |k: f64, z: f64| k * (1.0 - 1.0 / (9.0 * k) + z / (3.0 * k.sqrt())).powi(3);
    (if count == 0 { 0.0 } else { bound(count as f64, -1.96) }, bound(count as f64 + 1.0, 1.96))
}

impl Model {
    /// For each class of `data`, the model's class of that name, unless it is background or absent.
    pub(crate) fn event_classes(&self, data: &Dataset) -> Vec<Option<usize>> {
        let (labels, model) = (self.labels(), self.loaded());
        let class = |name: &String| labels.iter().position(|label| label == name);
        let event = |name| class(name).filter(|&class| !model.info().is_background(class));
        data.classes().iter().map(event).collect()
    }

    /// Streams labelled recordings. Labels that the model lacks count as background. There are no
    /// figures where neither the model nor the data has background, unless they are `wanted`.
    pub(crate) fn detection(
        &self,
        data: &Dataset,
        wanted: bool,
    ) -> Result<Option<Detection>, Error> {
        let Some(cut) = data.samples().cut() else { return Ok(None) };
        let classes = self.event_classes(data);
        let spans = Span::all(data, &Vec::from_iter(0..data.len()));
        let (events, mut quiet): (Vec<_>, Vec<_>) =
            spans.into_iter().partition(|span| classes[span.class].is_some());
        quiet.retain(|span| span.is_long(&cut) && cut.rate.is_some());
        if quiet.is_empty() && self.background().is_empty() && !wanted {
            return Ok(None);
        }
        let (occurrences, tracks) = (self.occurrences(data, &events)?, self.tracks(data, &quiet)?);
        let model = self.loaded();
        let info = model.info();
        let own = self.threshold();
        let counts = |threshold: u8| Counts {
            threshold,
            caught: occurrences.iter().filter(|it| it.is_caught(info, threshold)).count(),
            false_alarms: tracks.iter().map(|track| track.events(info, threshold).len()).sum(),
        };
        let mut alarms = Vec::new();
        for (span, track) in quiet.iter().zip(&tracks) {
            for (at, class) in track.events(info, own) {
                // An event comes a few windows after what caused it.
                let start = span.readings.start + at.saturating_sub(2) * cut.step;
                let nearest = span.windows.iter().min_by_key(|window| window.1.abs_diff(start));
                alarms.extend(nearest.map(|&(index, _)| (index, class)));
            }
        }
        let thresholds = BTreeSet::from_iter((10..=100).step_by(5).chain([own]));
        let labels = BTreeSet::from_iter(quiet.iter().map(|span| &data.classes()[span.class]));
        Ok(Some(Detection {
            counts: counts(own),
            curve: thresholds.into_par_iter().map(counts).collect(),
            occurrences: occurrences.len(),
            seconds: seconds(&quiet, &cut),
            background: labels.into_iter().cloned().collect(),
            alarms,
        }))
    }

    /// Streams each span by itself.
    pub(crate) fn tracks(&self, data: &Dataset, spans: &[Span]) -> Result<Vec<Track>, Error> {
        let track = |Span { recording, readings, .. }: &Span| match data.samples() {
            Samples::Signals(all) => {
                self.track(part(all.recordings()[*recording].values(), readings, &all.cut()))
            }
            Samples::Sounds(all) => {
                self.track(part(all.recordings()[*recording].values(), readings, &all.cut()))
            }
            _ => unreachable!("only recordings have spans"),
        };
        spans.par_iter().map(track).collect()
    }

    /// Streams each span of an event's class, with a window before and after it. Where the
    /// recording ends sooner, a sensor holds still, and sound goes on as faint noise.
    pub(crate) fn occurrences(
        &self,
        data: &Dataset,
        spans: &[Span],
    ) -> Result<Vec<Occurrence>, Error> {
        let classes = self.event_classes(data);
        let occurrence = |span: &Span| {
            let (track, cut) = match data.samples() {
                Samples::Signals(all) => {
                    let (values, cut) = (all.recordings()[span.recording].values(), all.cut());
                    let still = |edge: &[f32], readings| edge.repeat(readings);
                    (self.track(&surrounded(values, span, &cut, still))?, cut)
                }
                Samples::Sounds(all) => {
                    let (values, cut) = (all.recordings()[span.recording].values(), all.cut());
                    let noise =
                        |_: &[i16], count| noise_of(part(values, &span.readings, &cut), count);
                    (self.track(&surrounded(values, span, &cut, noise))?, cut)
                }
                _ => unreachable!("only recordings have spans"),
            };
            // The window at place 0 ends where the span starts.
            let due = cut.window / 4 / cut.step..(span.readings.len() + cut.window) / cut.step + 1;
            Ok(Occurrence { track, class: classes[span.class].expect("an event's class"), due })
        };
        spans.par_iter().map(occurrence).collect()
    }

    fn track<T: Value>(&self, values: &[T]) -> Result<Track, Error> {
        let model = self.loaded();
        let (mut work, mut track) = (vec![0; model.workspace_words()], Track::default());
        (model.stream(&mut work)?).push(values, |it| track.push(&it, self.unsure_below()));
        Ok(track)
    }
}

fn part<'a, T>(values: &'a [T], readings: &Range<usize>, cut: &Cut) -> &'a [T] {
    &values[readings.start * cut.channels..readings.end * cut.channels]
}

/// A span with a window's readings on either side. `fill` makes so many readings beyond an edge.
fn surrounded<T: Copy>(
    values: &[T],
    span: &Span,
    cut: &Cut,
    fill: impl Fn(&[T], usize) -> Vec<T>,
) -> Vec<T> {
    let Range { start, end } = span.readings;
    let (before, after) =
        (start.min(cut.window), (values.len() / cut.channels - end).min(cut.window));
    let own = part(values, &(start - before..end + after), cut);
    let (first, last) = (&own[..cut.channels], &own[own.len() - cut.channels..]);
    [&fill(first, cut.window - before), own, &fill(last, cut.window - after)].concat()
}

/// White noise like the quietest sixteenth of `sound`, but at least 40 dB below its loudest.
fn noise_of(sound: &[i16], count: usize) -> Vec<i16> {
    let mean =
        |values: &[i16]| values.iter().map(|&x| f64::from(x)).sum::<f64>() / values.len() as f64;
    let size = |block: &[i16]| {
        let centre = mean(block);
        block.iter().map(|&x| (f64::from(x) - centre).abs()).sum::<f64>() / block.len() as f64
    };
    let sizes = || sound.chunks_exact((sound.len() / 16).max(1)).map(size);
    let reach = 2.0 * sizes().fold(sizes().fold(0.0, f64::max) / 100.0, f64::min).max(1.0);
    let (centre, mut rng) = (mean(sound), ChaCha8Rng::seed_from_u64(0));
    (0..count).map(|_| (centre + rng.random_range(-reach..reach)).round() as i16).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn intervals_are_near_those_of_the_chi_squared_distribution() {
        for (count, low, high) in
            [(0, 0.0, 3.689), (1, 0.025, 5.572), (5, 1.623, 11.668), (100, 81.364, 121.627)]
        {
            let found = super::poisson(count);
            assert!(
                (found.0 - low).abs() < 0.03 && (found.1 - high).abs() < 0.03,
                "{count}: {found:?}"
            );
        }
    }
}
