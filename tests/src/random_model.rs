//! Model files of any shape with random contents, and their scores by naive i64 arithmetic.

use plr_infer::format::{self, Extension, Fields, FrontEnd, Order};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The fields of a model that takes grey or colour pictures as they are. Change them at will.
pub fn pixels(width: u32, height: u32, channels: u32) -> Fields<'static> {
    let mut fields = Fields::default();
    (fields.source_width, fields.width, fields.mean_width) = (width, width, width);
    (fields.source_height, fields.height, fields.mean_height) = (height, height, height);
    (fields.channels, fields.hidden, fields.classes, fields.bits) = (channels, 16, 10, 8);
    fields
}

/// The fields of a model with a square grid of edge cells on grey pictures.
pub fn edges(width: u32, height: u32, grid: u32, directions: u32) -> Fields<'static> {
    let mut fields = pixels(width, height, 1);
    (fields.mean_width, fields.mean_height) = (0, 0);
    (fields.edge_width, fields.edge_height) = (grid, grid);
    (fields.directions, fields.edge_gain) = (directions, 2000);
    fields
}

/// The fields of a picture's model, with the section that `extension` needs.
pub fn extended(mut fields: Fields<'static>, extension: Extension) -> Fields<'static> {
    fields.section = extension.to_bytes().map_or(&[], |bytes| Box::leak(Box::new(bytes)));
    fields
}

/// The fields of a model that takes sensor rows with values from about -100 to 400.
pub fn sensor(columns: u32) -> Fields<'static> {
    let mut fields = pixels(0, 0, 0);
    (fields.source_width, fields.source_height) = (columns, 1);
    fields
}

/// A model's contents, unpacked. Change them before [`file`](Self::file) for extreme cases.
#[derive(Clone, Debug)]
pub struct RandomModel {
    /// The sizes and shifts.
    pub fields: Fields<'static>,
    /// The codes of W, by unit.
    pub codes: Vec<u8>,
    /// Each unit's word.
    pub units: Vec<i32>,
    /// D, by unit.
    pub classifier: Vec<i8>,
    /// Each output's intercept.
    pub intercepts: Vec<i32>,
    /// The activation's table, or nothing for ReLU.
    pub activation: Vec<u8>,
}

impl RandomModel {
    /// Draws contents whose hidden values spread over the whole range on random input.
    pub fn new(mut fields: Fields<'static>, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let features = match fields.channels {
            0 if fields.section.is_empty() => fields.source_width as usize,
            _ => FrontEnd::check(&fields).expect("a valid input").features(),
        };
        let (hidden, outputs) = (fields.hidden as usize, (fields.classes + fields.junk) as usize);
        let spread_bits = features.ilog2() / 2 + fields.bits + 6;
        fields.sum_shift = spread_bits.saturating_sub(12);
        fields.scale_shift = spread_bits - fields.sum_shift;
        let bias = 200 << fields.scale_shift;
        Self {
            codes: (0..hidden * features)
                .map(|_| rng.random::<u8>() >> (8 - fields.bits))
                .collect(),
            units: (0..hidden).map(|_| rng.random_range(0..bias)).collect(),
            classifier: (0..hidden * outputs).map(|_| rng.random()).collect(),
            intercepts: (0..outputs).map(|_| rng.random_range(-9999..9999)).collect(),
            activation: Vec::new(),
            fields,
        }
    }

    /// The model file.
    pub fn file(&self) -> Vec<u8> {
        let bits = self.fields.bits as usize;
        let words = self.units.iter().chain(&self.intercepts);
        let mut tables: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();
        for group in self.codes.chunks(8 / bits) {
            tables.push(group.iter().enumerate().map(|(at, code)| code << (at * bits)).sum());
        }
        tables.extend(self.classifier.iter().map(|&entry| entry as u8));
        let labels: Vec<String> = (0..self.fields.classes).map(|class| class.to_string()).collect();
        let labels = labels.join("\0");
        let columns = if self.fields.channels == 0 { self.fields.source_width } else { 0 };
        let scalings = (0..columns).flat_map(|column| [128.0, 0.5 + (column % 7) as f32 / 10.0]);
        let scalings: Vec<u8> = scalings.flat_map(f32::to_le_bytes).collect();

        let mut fields = self.fields;
        (fields.tables, fields.labels) = (&tables, labels.as_bytes());
        (fields.columns, fields.activation) = (&scalings, &self.activation);
        if fields.confidence.is_empty() {
            fields.confidence = &[50, 80, 100];
        }
        let mut file = vec![0; format::encoded_len(&fields)];
        format::write(&fields, &mut file).expect("room for the file");
        file
    }

    /// The model file, with W and D in `order`.
    pub fn file_in(&self, order: Order) -> Vec<u8> {
        let rows = self.file();
        let mut file = rows.clone();
        format::reorder(&rows, order, &mut file).expect("a valid model");
        file
    }

    /// Every output's score for these features, computed without plr-infer.
    pub fn naive_scores(&self, features: &[u8]) -> Vec<i64> {
        let top = (1_i64 << self.fields.bits) - 1;
        let total: i64 = features.iter().map(|&x| i64::from(x)).sum();
        let mut scores: Vec<i64> = self.intercepts.iter().map(|&i| i.into()).collect();
        let rows = self.codes.chunks(features.len()).zip(self.classifier.chunks(scores.len()));
        for ((codes, entries), &word) in rows.zip(&self.units) {
            let products = codes.iter().zip(features).map(|(&u, &x)| i64::from(u) * i64::from(x));
            let sum = products.sum::<i64>() - top * total / 2;
            let scaled = (sum >> self.fields.sum_shift) * i64::from(word & 255) + i64::from(word);
            let level = (scaled >> self.fields.scale_shift).clamp(0, 255);
            let hidden = self.activation.get(level as usize).map_or(level, |&value| value.into());
            for (score, &entry) in scores.iter_mut().zip(entries) {
                *score += i64::from(entry) * hidden;
            }
        }
        scores
    }
}
