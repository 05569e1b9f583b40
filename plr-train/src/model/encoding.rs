//! Writes a model's fields as a file.

use plr_infer::format::{self, Fields, Record, extra};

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

/// The record as it stands among a model's extras.
pub(super) fn tagged(record: &Record<'_>) -> Vec<u8> {
    let bytes = postcard::to_allocvec(record).expect("plain values");
    postcard::to_allocvec(&(extra::LEARNING, bytes)).expect("plain bytes")
}
