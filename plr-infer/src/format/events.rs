//! The optional record that says how predictions become events.

use serde::Serialize;

use crate::format::reader::Reader;

/// The model's `EVENTS` record, in its order on the wire. A number that is 0 gets its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Events<'a> {
    /// The predictions over which a class's confidence is averaged: at most 8.
    pub smoothing: u8,
    /// The averaged confidence at which a class fires.
    pub fire_at: u8,
    /// The averaged confidence below which the class that fired must fall before the next event.
    pub rearm_below: u8,
    /// The least number of predictions from one event to the next.
    pub hold: u8,
    /// Bit c % 8 of byte c / 8 is set if class c is background, and never fires.
    pub background: &'a [u8],
}

impl<'a> Events<'a> {
    /// Later releases may append fields, so bytes after the last one are ignored.
    pub const fn read(record: &'a [u8]) -> Option<Self> {
        let mut reader = Reader::new(record);
        match (reader.word(), reader.bytes()) {
            (Some([smoothing, fire_at, rearm_below, hold]), Some(background)) => {
                Some(Self { smoothing, fire_at, rearm_below, hold, background })
            }
            _ => None,
        }
    }

    /// Whether `class` never fires.
    pub const fn is_background(&self, class: usize) -> bool {
        class / 8 < self.background.len() && self.background[class / 8] >> (class % 8) & 1 == 1
    }
}
