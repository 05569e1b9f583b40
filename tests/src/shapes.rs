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

/// Counts of both kinds alone, patterns beside grey edges, and colours beside the richest edges.
pub fn counts() -> [Fields<'static>; 3] {
    let none = Extension::NONE;
    let mut resized = without_means(pixels(20, 15, 3));
    (resized.source_width, resized.source_height) = (31, 22);
    let mut rich = edges(17, 14, 2, 8);
    rich.channels = 3;
    [
        extended(resized, Extension { count_gains: [20_000, 9000], ..none }),
        extended(edges(19, 22, 2, 4), Extension { count_gains: [0, 12_000], ..none }),
        extended(
            rich,
            Extension { half_gains: [900, 3000, 3000], count_gains: [30_000, 0], ..none },
        ),
    ]
}

/// The same picture with no grid of means, for counts alone.
pub fn without_means(mut fields: Fields<'static>) -> Fields<'static> {
    (fields.mean_width, fields.mean_height) = (0, 0);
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
