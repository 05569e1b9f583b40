//! Writes a model's fields as a file.

use plr_infer::format::{self, Events, Fields, Record, extra};

/// The points of the stored curve of confidence.
pub(crate) const CURVE_POINTS: usize = 12;

/// The model file with these fields.
pub(crate) fn to_file(fields: &Fields<'_>) -> Vec<u8> {
    let mut file = vec![0; format::encoded_len(fields)];
    format::write(fields, &mut file).expect("room for the whole file");
    file
}

/// A model file with these fields, and `record` in place of any that they have.
pub(super) fn write_with_record(fields: Fields<'_>, record: &Record<'_>) -> Vec<u8> {
    let (mut extras, mut rest) = (Vec::new(), fields.extras);
    while let Ok(((tag, _), after)) = postcard::take_from_bytes::<(u32, &[u8])>(rest) {
        if tag != extra::LEARNING {
            extras.extend(&rest[..rest.len() - after.len()]);
        }
        rest = after;
    }
    extras.extend(tagged(record));
    let mut fields = fields;
    fields.extras = &extras;
    to_file(&fields)
}

/// A model file with these fields, whose detector fires at `threshold`.
pub(crate) fn with_threshold(fields: Fields<'_>, threshold: u8) -> Vec<u8> {
    let (mut extras, mut rest) = (Vec::new(), fields.extras);
    while let Ok(((tag, record), after)) = postcard::take_from_bytes::<(u32, &[u8])>(rest) {
        let events = Events::read(record).filter(|_| tag == extra::EVENTS);
        let changed = events.map(|events| {
            postcard::to_allocvec(&Events { fire_at: threshold, ..events }).expect("plain bytes")
        });
        let record = changed.as_deref().unwrap_or(record);
        extras.extend(postcard::to_allocvec(&(tag, record)).expect("plain bytes"));
        rest = after;
    }
    let mut fields = fields;
    fields.extras = &extras;
    to_file(&fields)
}

/// The record as it stands among a model's extras.
pub(super) fn tagged(record: &Record<'_>) -> Vec<u8> {
    let bytes = postcard::to_allocvec(record).expect("plain values");
    postcard::to_allocvec(&(extra::LEARNING, bytes)).expect("plain bytes")
}
