//! Random models that between them use every front end.

use plr_infer::format::Fields;

use crate::random_model::{RandomModel, edges, pixels, sensor};

/// Pixels as they are.
pub fn plain() -> Fields<'static> {
    pixels(9, 7, 1)
}

/// Edges on 8 x 8 digits, with as many weights as make a file of about 2 kB at 4 bits.
pub fn small_edges() -> Fields<'static> {
    let mut fields = edges(8, 8, 4, 8);
    fields.hidden = 24;
    fields
}

/// Colour pictures that are resized, with normalized edges beside a grid of colours.
pub fn colour() -> Fields<'static> {
    let mut fields = edges(16, 12, 3, 4);
    (fields.source_width, fields.source_height, fields.channels) = (21, 17, 3);
    (fields.mean_width, fields.mean_height, fields.normalize, fields.junk) = (3, 2, 1, 1);
    fields
}

/// Every front end.
pub fn all() -> [Fields<'static>; 6] {
    let mut normalized = pixels(12, 10, 1);
    (normalized.mean_width, normalized.mean_height, normalized.normalize) = (5, 4, 1);
    [plain(), normalized, pixels(5, 4, 3), small_edges(), colour(), sensor(13)]
}

/// The file of a random model with weights of `bits`. An odd seed gives it an activation table.
pub fn file(mut fields: Fields<'static>, bits: u32, seed: u64) -> Vec<u8> {
    fields.bits = bits;
    let mut model = RandomModel::new(fields, seed);
    if seed % 2 == 1 {
        model.activation = (0..=255_u32).map(|level| (level * level / 255) as u8).collect();
    }
    model.file()
}
