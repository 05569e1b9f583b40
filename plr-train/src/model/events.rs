//! Runs recordings through plr-infer's own stream and detector, as a device would.

use std::collections::BTreeSet;
use std::ops::Range;

use plr_infer::{Detector, Value};
use rayon::prelude::*;

use super::answer::Answer;
use super::file::Model;
use crate::base::error::Error;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Cut, Recording, Windows};

/// What a device knows at the end of one window.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment<'a> {
    /// The recording's file, with `#3` for the third recording of several.
    pub recording: &'a str,
    /// Seconds from the start of the recording. Without a rate, it counts readings.
    pub time: f64,
    /// The answer for the window.
    pub answer: Answer,
    /// If the answer's class fires here: its confidence, averaged over the last few windows.
    pub event: Option<u8>,
}

/// The events that fired where nothing happened.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FalseAlarms {
    /// How many there were.
    pub events: usize,
    /// How long the background lasted.
    pub seconds: f64,
}

impl FalseAlarms {
    /// The events in an hour of such background.
    pub fn per_hour(&self) -> f64 {
        self.events as f64 * 3600.0 / self.seconds
    }
}

impl Model {
    /// Streams each recording in which `data` has a window, whole, and gives every window's answer
    /// and every event. After a gap, the stream and the detector start afresh.
    pub fn listen<'a>(&self, data: &'a Dataset) -> Result<Vec<Moment<'a>>, Error> {
        match data.samples() {
            Samples::Signals(windows) => self.listen_to_all(windows),
            Samples::Sounds(windows) => self.listen_to_all(windows),
            _ => Err(Error::Unsuitable(
                "events need recordings, and this model takes pictures or single rows".into(),
            )),
        }
    }

    /// Counts the events in the background of labelled recordings: wherever a background class,
    /// or one that the model lacks, lasts at least two windows. There is no count without such
    /// background, or without a rate.
    pub(crate) fn false_alarms(&self, data: &Dataset) -> Result<Option<FalseAlarms>, Error> {
        match data.samples() {
            Samples::Signals(windows) => self.count_false_alarms(data, windows),
            Samples::Sounds(windows) => self.count_false_alarms(data, windows),
            _ => Ok(None),
        }
    }

    fn listen_to_all<'a, T: Value + Send + Sync>(
        &self,
        windows: &'a Windows<T>,
    ) -> Result<Vec<Moment<'a>>, Error> {
        let used = BTreeSet::from_iter(windows.positions.iter().map(|position| position.recording));
        let recordings = used.into_par_iter().map(|recording| &windows.recordings()[recording]);
        let moments = recordings.map(|recording| self.listen_to(recording, &windows.cut()));
        let moments = moments.collect::<Result<Vec<_>, _>>()?;
        Ok(moments.into_iter().flatten().map(|(_, moment)| moment).collect())
    }

    /// Each moment, after the number of readings until then.
    fn listen_to<'a, T: Value>(
        &self,
        recording: &'a Recording<T>,
        cut: &Cut,
    ) -> Result<Vec<(usize, Moment<'a>)>, Error> {
        let model = self.loaded();
        let mut work = vec![0; model.workspace_words()];
        let mut stream = model.stream(&mut work)?;
        if model.info().channels() != Some(cut.channels) {
            return Err(Error::Unsuitable(
                "the recordings and the model differ in their channels".into(),
            ));
        }
        let mut detector = Detector::new();
        let mut moments = Vec::new();
        let mut taken = 0;
        while let Some(block) = recording.values().get(taken..taken + stream.missing()) {
            taken += block.len();
            stream.push(block, |prediction| {
                let answer = Answer::of(&prediction, prediction.verdict_at(self.unsure_below()));
                let event =
                    detector.observe(model.info(), answer.class, answer.confidence, answer.verdict);
                let readings = taken / cut.channels;
                let time = recording.time_after(readings, cut);
                moments
                    .push((readings, Moment { recording: recording.name(), time, answer, event }));
            });
        }
        Ok(moments)
    }

    fn count_false_alarms<T: Value + Send + Sync>(
        &self,
        data: &Dataset,
        windows: &Windows<T>,
    ) -> Result<Option<FalseAlarms>, Error> {
        let cut = windows.cut();
        let spans = self.background_spans(data, windows);
        if spans.is_empty() || cut.rate.is_none() {
            return Ok(None);
        }
        let count = |spans: &[(usize, Range<usize>)]| {
            let moments = self.listen_to(&windows.recordings()[spans[0].0], &cut)?;
            let is_inside = |end: usize| {
                spans.iter().any(|(_, span)| span.start + cut.window <= end && end <= span.end)
            };
            Ok(moments.iter().filter(|(end, it)| it.event.is_some() && is_inside(*end)).count())
        };
        let events = spans.par_chunk_by(|a, b| a.0 == b.0).map(count).sum::<Result<_, Error>>()?;
        let seconds = spans.iter().map(|(_, span)| cut.seconds(span.len())).sum();
        Ok(Some(FalseAlarms { events, seconds }))
    }

    /// Each long stretch of background: its recording, and its readings there.
    fn background_spans<T>(
        &self,
        data: &Dataset,
        windows: &Windows<T>,
    ) -> Vec<(usize, Range<usize>)> {
        let labels = self.labels();
        let is_background = |name: &String| match labels.iter().position(|label| label == name) {
            Some(class) => self.loaded().info().is_background(class),
            None => true,
        };
        let is_background: Vec<bool> = data.classes().iter().map(is_background).collect();
        let mut spans: Vec<(usize, Range<usize>)> = Vec::new();
        let reach = windows.step().saturating_sub(windows.window());
        for (position, _) in
            windows.positions.iter().zip(data.labels()).filter(|it| is_background[*it.1])
        {
            let end = position.start + windows.window();
            match spans.last_mut() {
                Some((recording, span))
                    if *recording == position.recording
                        && (span.start..=span.end + reach).contains(&position.start) =>
                {
                    span.end = end;
                }
                _ => spans.push((position.recording, position.start..end)),
            }
        }
        spans.retain(|(_, span)| span.len() >= 2 * windows.window());
        spans
    }
}
