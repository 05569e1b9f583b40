//! Random models that between them use every front end.

use plr_infer::format::{Extension, Fields};

use crate::random_model::{RandomModel, edges, extended, pixels, sensor};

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

/// Between them, all that the section of a picture's front end can add.
pub fn extensions() -> [Fields<'static>; 5] {
    let none = Extension::NONE;
    let mut halved = pixels(14, 9, 1);
    (halved.source_width, halved.source_height) = (28, 18);
    let mut rich = edges(20, 15, 3, 8);
    (rich.channels, rich.mean_width, rich.mean_height) = (3, 3, 3);
    let mut normalized = edges(18, 18, 4, 4);
    normalized.normalize = 1;
    [
        extended(pixels(16, 11, 1), Extension { contrast: 3, ..none }),
        extended(halved, Extension { gamma: true, ..none }),
        extended(pixels(9, 8, 3), Extension { gamma: true, ..none }),
        extended(rich, Extension { half_gains: [1500, 4000, 5000], ..none }),
        extended(
            normalized,
            Extension { contrast: 5, cells_alone: true, half_gains: [9000, 0, 0], ..none },
        ),
    ]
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
