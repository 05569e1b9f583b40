//! Data sets of recordings that are in memory already.

use std::path::Path;

use crate::base::data_error::DataError;
use crate::data::apply::windows::{Chosen, Segment};
use crate::data::log::Log;
use crate::data::rules::options::{Labels, ReadOptions};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Cut, Recording, Windows};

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
        windows_of(cut.checked()?, numbered(recordings), labels, Samples::Signals)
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
    let mut chosen = Chosen::new(cut);
    for (at, recording) in recordings.into_iter().enumerate() {
        let Recording { values, name, .. } = &recording;
        let readings = values.len() / cut.channels;
        if !values.len().is_multiple_of(cut.channels) || readings < cut.window {
            return Err(DataError::Samples(format!(
                "{name} has {} values, but needs at least {} whole readings of {}",
                values.len(),
                cut.window,
                cut.channels
            )));
        }
        chosen.add_recording(recording, Path::new(""));
        let label = labels.get(at).map_or("", AsRef::as_ref).into();
        chosen.add(Segment { label, ..Segment::default() }, cut.starts(0..readings))?;
    }
    let need = if labels.is_empty() { Labels::Ignored } else { Labels::Required };
    chosen.into_dataset(kind, &Rules::of_flags(&ReadOptions::default(), need), &mut Log::default())
}
