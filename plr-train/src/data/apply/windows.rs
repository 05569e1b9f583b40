//! Gathers the windows of recordings, of a sensor or of sound, into a data set.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::data_error::DataError;
use crate::data::apply::part::Joined;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::limits;
use crate::data::set::origin::Source;
use crate::data::set::provenance::Place;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Cut, Position, Recording, Windows};

/// What the windows of one stretch have in common.
#[derive(Default)]
pub(super) struct Segment {
    /// Empty if they have none.
    pub label: String,
    pub group: Option<String>,
    /// Whether they stay on the same side of a split as those before them.
    pub goes_on: bool,
    /// The readings of their file before this recording.
    pub before: usize,
}

pub(super) struct Chosen<T> {
    cut: Cut,
    recordings: Vec<Recording<T>>,
    /// The file of the latest recording.
    path: PathBuf,
    unit: usize,
    positions: Vec<Position>,
    places: Vec<Place>,
    joined: Joined,
}

impl<T> Chosen<T> {
    pub fn new(cut: Cut) -> Self {
        let (recordings, path, positions, places, joined) = Default::default();
        Self { cut, recordings, path, unit: 0, positions, places, joined }
    }

    pub fn add_recording(&mut self, recording: Recording<T>, path: &Path) {
        self.recordings.push(recording);
        self.path = path.to_owned();
    }

    /// Adds windows of the latest recording, and counts them.
    pub fn add(
        &mut self,
        segment: Segment,
        starts: impl Iterator<Item = usize>,
    ) -> Fallible<usize> {
        let room = limits::WINDOWS - self.positions.len();
        let starts = Vec::from_iter(starts.take(room + 1));
        if starts.len() > room {
            return Err(DataError::Samples(format!(
                "the recordings give more than the limit of {} windows; pass a larger --step, or \
                 use a part of them",
                limits::WINDOWS
            )));
        }
        self.unit += usize::from(!segment.goes_on && !self.places.is_empty());
        let source = Source { path: self.path.clone(), ..Source::default() };
        self.joined.origins.extend(source.origins(starts.len()));
        for &start in &starts {
            self.positions.push(Position { recording: self.recordings.len() - 1, start });
            let start = segment.before + start;
            self.places.push(Place { recording: self.unit, start, end: start + self.cut.window });
            self.joined.groups.extend(segment.group.clone());
            self.joined.labels.push(segment.label.clone());
        }
        Ok(starts.len())
    }

    pub fn into_dataset(
        self,
        kind: fn(Windows<T>) -> Samples,
        rules: &Rules,
        log: &mut Log,
    ) -> Fallible<Dataset> {
        let Self { cut, recordings, positions, places, joined, .. } = self;
        let (recordings, warnings) = (Arc::new(recordings), std::mem::take(&mut log.warnings));
        let mut data =
            joined.into_dataset(kind(Windows { cut, recordings, positions, warnings }), rules)?;
        data.provenance.places = places;
        Ok(data)
    }
}
