//! Windows that share readings.

use crate::data::set::provenance::{Place, Provenance};

impl Provenance {
    /// The stretches that these samples cover, in order and without overlaps.
    pub fn cover(&self, samples: &[usize]) -> Vec<Place> {
        let mut places: Vec<Place> =
            samples.iter().filter_map(|&sample| self.places.get(sample).copied()).collect();
        places.sort_by_key(|place| (place.recording, place.start));
        places.dedup_by(|next, last| {
            let touches = next.recording == last.recording && next.start <= last.end;
            if touches {
                last.end = last.end.max(next.end);
            }
            touches
        });
        places
    }

    /// Whether a sample shares a reading with what [`cover`](Self::cover) gave.
    pub fn overlaps(&self, sample: usize, cover: &[Place]) -> bool {
        self.places.get(sample).is_some_and(|own| {
            let is_before =
                |other: &Place| (other.recording, other.end) <= (own.recording, own.start);
            let next = cover.get(cover.partition_point(is_before));
            next.is_some_and(|next| next.recording == own.recording && next.start < own.end)
        })
    }
}
