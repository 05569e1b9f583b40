//! Assembles the file of a model of normal data.

use plr_infer::format::{Events, Fields};

use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::front_end::traits::Section;
use crate::model::anomalies::{ANOMALY, NORMAL};
use crate::model::encoding::to_file;
use crate::train::packaging::{extras, schema_record};

/// The confidence rises from the threshold, in steps of 8 in novelty. No anomaly was seen in
/// training, so it says how clear a case is, and is no chance.
const CONFIDENCE: [u8; 5] = [50, 70, 85, 95, 100];
/// An event needs two clear windows among four, or four that are just beyond the threshold. The
/// next one comes only after four normal windows in a row.
const EVENTS: Events<'static> =
    Events { smoothing: 4, fire_at: 50, rearm_below: 1, hold: 0, background: &[0b10] };

pub(super) struct Packaging {
    labels: String,
    extras: Vec<u8>,
}

impl Packaging {
    pub fn new(data: &Dataset, settings: &Settings) -> Self {
        let events =
            data.samples().cut().map(|_| postcard::to_allocvec(&EVENTS).expect("plain bytes"));
        let extras = extras(&schema_record(data, settings), &events.unwrap_or_default());
        Self { labels: [ANOMALY, NORMAL].join("\0"), extras }
    }

    pub fn fields<'a>(&'a self, section: &'a dyn Section, novelty: &'a [u8]) -> Fields<'a> {
        let mut fields = section.fields();
        (fields.classes, fields.labels) = (2, self.labels.as_bytes());
        (fields.confidence, fields.extras, fields.novelty) = (&CONFIDENCE, &self.extras, novelty);
        fields
    }

    pub fn write(&self, section: &dyn Section, novelty: &[u8]) -> Vec<u8> {
        to_file(&self.fields(section, novelty))
    }
}
