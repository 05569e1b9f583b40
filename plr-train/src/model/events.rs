//! Runs recordings through plr-infer's own stream and detector, as a device would.

use std::collections::BTreeSet;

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
    /// If the answer's class fires here: its highest confidence in the last few windows.
    pub event: Option<u8>,
}

impl Model {
    /// The labels of the classes that never fire.
    pub(crate) fn background(&self) -> Vec<String> {
        let model = self.loaded();
        let labels = self.labels().into_iter().enumerate();
        labels.filter(|(class, _)| model.info().is_background(*class)).map(|it| it.1).collect()
    }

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

    fn listen_to_all<'a, T: Value + Send + Sync>(
        &self,
        windows: &'a Windows<T>,
    ) -> Result<Vec<Moment<'a>>, Error> {
        let used = BTreeSet::from_iter(windows.positions.iter().map(|position| position.recording));
        let recordings = used.into_par_iter().map(|recording| &windows.recordings()[recording]);
        let moments = recordings.map(|recording| self.listen_to(recording, &windows.cut()));
        let moments = moments.collect::<Result<Vec<_>, _>>()?;
        Ok(moments.into_iter().flatten().collect())
    }

    fn listen_to<'a, T: Value>(
        &self,
        recording: &'a Recording<T>,
        cut: &Cut,
    ) -> Result<Vec<Moment<'a>>, Error> {
        let model = self.loaded();
        let mut work = vec![0; model.workspace_words()];
        let mut stream = model.stream(&mut work)?;
        if model.info().channels() != Some(cut.channels) {
            return Err(Error::Unsuitable(
                "the recordings and the model differ in their channels".into(),
            ));
        }
        let mut detector = Detector::new().with_threshold(self.threshold());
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
                moments.push(Moment { recording: recording.name(), time, answer, event });
            });
        }
        Ok(moments)
    }
}
