//! Data sets of recordings that are in memory already.

use std::sync::Arc;

use crate::base::data_error::DataError;
use crate::data::set::dataset::Dataset;
use crate::data::set::origin::Source;
use crate::data::set::provenance::Place;
use crate::data::set::samples::Samples;
use crate::data::set::schema::Schema;
use crate::data::set::windows::{Cut, Position, Recording, Windows};

impl Dataset {
    /// Every window of these recordings, which have a label each or none at all. A recording
    /// holds finite readings, each with its channels side by side.
    #[doc(hidden)]
    pub fn from_signals(
        cut: Cut,
        recordings: Vec<Vec<f32>>,
        labels: &[impl AsRef<str>],
    ) -> Result<Self, DataError> {
        let is_invalid = |values: &Vec<f32>| values.iter().any(|value| !value.is_finite());
        if let Some(at) = recordings.iter().position(is_invalid) {
            let problem = format!("recording {} has a value that is not finite", at + 1);
            return Err(DataError::Samples(problem));
        }
        cut.checked()?;
        windows_of(cut, numbered(recordings), labels, Samples::Signals)
    }

    /// Every window of these sounds, which have a label each or none at all. `cut` has one channel
    /// and a rate. A sound that is shorter than the window is padded.
    #[doc(hidden)]
    pub fn from_sounds(
        cut: Cut,
        sounds: Vec<Vec<i16>>,
        labels: &[impl AsRef<str>],
    ) -> Result<Self, DataError> {
        cut.checked()?;
        if cut.channels != 1 || cut.rate.is_none() {
            return Err(DataError::Samples("sounds must have one channel and a rate".into()));
        }
        let mut recordings = numbered(sounds);
        recordings.iter_mut().for_each(|recording| recording.pad_to(cut.window));
        windows_of(cut, recordings, labels, Samples::Sounds)
    }
}

fn numbered<T>(recordings: Vec<Vec<T>>) -> Vec<Recording<T>> {
    let named = |(values, number)| Recording::new(format!("recording {number}"), values);
    recordings.into_iter().zip(1..).map(named).collect()
}

fn windows_of<T>(
    cut: Cut,
    recordings: Vec<Recording<T>>,
    labels: &[impl AsRef<str>],
    kind: fn(Windows<T>) -> Samples,
) -> Result<Dataset, DataError> {
    if !labels.is_empty() && labels.len() != recordings.len() {
        return Err(DataError::Samples(format!(
            "there are {} recordings but {} labels",
            recordings.len(),
            labels.len()
        )));
    }
    let mut positions = Vec::new();
    for (recording, Recording { values, name, .. }) in recordings.iter().enumerate() {
        let readings = values.len() / cut.channels;
        if !values.len().is_multiple_of(cut.channels) || readings < cut.window {
            return Err(DataError::Samples(format!(
                "{name} has {} values, but needs at least {} whole readings of {}",
                values.len(),
                cut.window,
                cut.channels
            )));
        }
        positions.extend(cut.starts(0..readings).map(|start| Position { recording, start }));
    }
    let label = |position: &Position| Some(labels.get(position.recording)?.as_ref());
    let labels: Vec<&str> = positions.iter().filter_map(label).collect();
    let origins = Source::default().origins(positions.len()).collect();
    let place =
        |&Position { recording, start }| Place { recording, start, end: start + cut.window };
    let places = positions.iter().map(place).collect();
    let windows =
        Windows { cut, recordings: Arc::new(recordings), positions, warnings: Vec::new() };
    let mut data = Dataset::new(kind(windows), &labels, origins, Schema::default())?;
    data.provenance.places = places;
    Ok(data)
}
