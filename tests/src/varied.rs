//! Seeded model shapes of every kind, for fitting and testing the cost model.

use plr_infer::format::{Extension, Fields};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::random_model::{edges, extended, pixels, sensor};
use crate::shapes::without_means;

/// The number of kinds, which [`shapes`] takes in turn.
pub const KINDS: usize = 14;

/// Stands for the table of a sigmoid.
pub const SIGMOID: &[u8] = &[100; 256];

/// `count` shapes.
pub fn shapes(count: usize, seed: u64) -> Vec<Fields<'static>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..count).map(|at| shape(at % KINDS, &mut rng)).collect()
}

/// `count` shapes with so few features and units that the classifier takes much of the time.
pub fn tiny(count: usize, seed: u64) -> Vec<Fields<'static>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let shrink = |_| {
        let mut fields = pixels(rng.random_range(3..=10), rng.random_range(3..=10), 1);
        fields.bits = *[2, 4, 8].choose(&mut rng).unwrap_or(&8);
        (fields.hidden, fields.classes) = (rng.random_range(1..12), rng.random_range(2..30));
        fields
    };
    (0..count).map(shrink).collect()
}

/// `count` shapes that have a section: contrast, square roots, or edges at half size.
pub fn extensions(count: usize, seed: u64) -> Vec<Fields<'static>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let none = Extension::NONE;
    let extend = |at: usize| {
        let contrast = if rng.random() { 3 } else { 5 };
        let (kind, extension) = match at % 7 {
            0 => (1, Extension { contrast, ..none }),
            1 => (7, Extension { contrast, ..none }),
            2 => (1, Extension { gamma: true, ..none }),
            3 | 4 => (3, Extension { gamma: at % 7 == 3, ..none }),
            5 => (7, Extension { half_gains: [2000, 0, 0], ..none }),
            _ => {
                (10, Extension { half_gains: [rng.random_range(0..2) * 2000, 3000, 3000], ..none })
            }
        };
        let mut fields = shape(kind, &mut rng);
        if kind == 3 {
            (fields.source_width, fields.source_height) = (2 * fields.width, 2 * fields.height);
            fields.normalize = 0;
        }
        fields.edge_width = fields.edge_width.min(fields.width / 2);
        fields.edge_height = fields.edge_height.min(fields.height / 2);
        extended(fields, extension)
    };
    (0..count).map(extend).collect()
}

/// `count` shapes with counts of colours, of patterns or of both, alone or beside edges.
pub fn counts(count: usize, seed: u64) -> Vec<Fields<'static>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let with_counts = |at: usize| {
        let (width, height) = (rng.random_range(8..=48), rng.random_range(8..=40));
        let mut fields = match at % 3 {
            0 => edges(width, height, 2, 8),
            _ => without_means(pixels(width, height, 1)),
        };
        let (channels, count_gains) =
            [(3, [20_000, 9000]), (1, [0, 9000]), (3, [20_000, 0]), (3, [0, 9000])][at % 4];
        (fields.channels, fields.hidden) = (channels, rng.random_range(4..20));
        extended(fields, Extension { count_gains, ..Extension::NONE })
    };
    (0..count).map(with_counts).collect()
}

fn shape(kind: usize, rng: &mut ChaCha8Rng) -> Fields<'static> {
    let (width, height) = (rng.random_range(6..=24), rng.random_range(6..=24));
    let (grid, directions) = (rng.random_range(2..=6), rng.random_range(1..=2) * 4);
    let mut fields = match kind {
        0 | 1 => pixels(width, height / 2, 1),
        12 => pixels(width, height, 1),
        2 => sensor(rng.random_range(3..130)),
        3..=5 => pixels(width * 2 / 3, height * 2 / 3, 1),
        6 | 13 => pixels(width / 2, height / 2, 3),
        _ => edges(width * 3 / 2, height * 3 / 2, grid, directions),
    };
    if kind == 2 && rng.random() {
        fields.fences = &[3; 130][..fields.source_width as usize];
    }
    let (width, height) = (fields.width, fields.height);
    let mut scaled = |least: f64, most: f64| {
        let scale = rng.random_range(least..most);
        ((f64::from(width) * scale) as u32, (f64::from(height) * scale) as u32)
    };
    (fields.source_width, fields.source_height) = match kind {
        4 => scaled(3.0, 7.5),
        5 | 9 => scaled(0.7, 3.0),
        6 => scaled(0.7, 4.0),
        3 | 13 => {
            let ratio = rng.random_range(2..=4);
            (width * ratio, height * ratio + u32::from(rng.random_bool(0.3)))
        }
        _ => (fields.source_width, fields.source_height),
    };
    if kind == 10 || kind == 11 {
        let means = rng.random_range(2..=5);
        (fields.mean_width, fields.mean_height) = (means, means);
        fields.channels = if kind == 10 { 3 } else { 1 };
    }
    fields.normalize = u32::from(!matches!(kind, 0 | 2 | 12) && rng.random_bool(0.4));
    fields.bits = *[2, 4, 8].choose(rng).unwrap_or(&8);
    fields.hidden = match kind {
        0..3 => rng.random_range(4..100),
        // Little but the small groups.
        12 => rng.random_range(1..8),
        _ => rng.random_range(4..40),
    };
    (fields.classes, fields.junk) = (rng.random_range(2..30), rng.random_range(0..2));
    if rng.random_bool(0.3) {
        fields.activation = SIGMOID;
    }
    fields
}
