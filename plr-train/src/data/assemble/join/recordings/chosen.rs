//! Makes the data set, once the windows of each recording are chosen.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::data_error::DataError;
use crate::data::assemble::context::Context;
use crate::data::assemble::join::joined::Joined;
use crate::data::set::dataset::Dataset;
use crate::data::set::origin::Source;
use crate::data::set::provenance::Place;
use crate::data::set::samples::Samples;
use crate::data::set::schema::Schema;
use crate::data::set::windows::{Cut, Position, Recording, Windows};

/// Windows of one recording that share their label and their group.
pub(super) struct Stint {
    pub recording: usize,
    pub starts: Vec<usize>,
    /// Empty if they have none.
    pub label: String,
    pub group: Option<String>,
    /// Stints with the same number stay on one side of a split.
    pub unit: usize,
    /// The readings of that unit before this recording.
    pub before: usize,
}

pub(super) struct Chosen<T> {
    pub cut: Cut,
    pub recordings: Vec<Recording<T>>,
    /// Each recording's file.
    pub paths: Vec<PathBuf>,
    pub stints: Vec<Stint>,
}

impl<T> Chosen<T> {
    pub fn into_dataset(
        self,
        kind: fn(Windows<T>) -> Samples,
        schema: Schema,
        context: &mut Context,
    ) -> Result<Dataset, DataError> {
        let Self { cut, recordings, paths, stints } = self;
        let mut joined = Joined::default();
        let mut positions = Vec::new();
        let mut places = Vec::new();
        let mut groups = Vec::new();
        for Stint { recording, starts, label, group, unit, before } in stints {
            let source = Source { path: paths[recording].clone(), ..Source::default() };
            joined.origins.extend(source.origins(starts.len()));
            let group: Option<Arc<str>> = group.map(Arc::from);
            for start in starts {
                positions.push(Position { recording, start });
                let start = before + start;
                places.push(Place { recording: unit, start, end: start + cut.window });
                groups.extend(group.clone());
                joined.labels.push(label.clone());
            }
        }
        let is_grouped = groups.len() == positions.len();
        let warnings = std::mem::take(&mut context.warnings);
        let windows = Windows { cut, recordings: Arc::new(recordings), positions, warnings };
        let mut data = joined.into_dataset(kind(windows), schema, context.labels)?;
        data.provenance.places = places;
        data.provenance.groups = if is_grouped { groups } else { Vec::new() };
        Ok(data)
    }
}
