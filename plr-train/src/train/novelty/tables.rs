//! The tables of a model's novelty, and what they are made from.

use faer::Mat;
use plr_infer::format::Fields;
use plr_infer::format::novelty::{Head, Novelty, set_bytes};
use rayon::prelude::*;

/// The rounded mean of some rows, and each feature's mean square around it.
pub(super) struct Moments {
    pub centre: Vec<u8>,
    pub variances: Vec<f32>,
}

impl Moments {
    /// There must be a row.
    pub fn of(rows: &[&[u8]]) -> Self {
        let mut sums = vec![[0_u64; 2]; rows[0].len()];
        for row in rows {
            for ([sum, squares], &x) in sums.iter_mut().zip(*row) {
                (*sum, *squares) = (*sum + u64::from(x), *squares + u64::from(x).pow(2));
            }
        }
        let moments = sums.into_iter().map(|sums| {
            let [mean, square] = sums.map(|sum| sum as f64 / rows.len() as f64);
            let centre = mean.round();
            (centre as u8, (square - 2.0 * centre * mean + centre * centre) as f32)
        });
        let (centre, variances) = moments.unzip();
        Self { centre, variances }
    }

    /// Each feature's variance within the groups, which have these moments and sizes.
    pub fn pooled<'a>(groups: impl Iterator<Item = (&'a Self, usize)>) -> Vec<f32> {
        let (mut totals, mut rows) = (Vec::new(), 0);
        for (moments, size) in groups {
            totals.resize(moments.variances.len(), 0.0);
            let terms = totals.iter_mut().zip(&moments.variances);
            terms.for_each(|(total, variance)| *total += variance * size as f32);
            rows += size;
        }
        totals.into_iter().map(|total| total / rows as f32).collect()
    }
}

/// 256 over each standard deviation. No feature counts as far steadier than the others, or than
/// a byte can tell.
pub(super) fn scales(variances: &[f32]) -> Vec<u8> {
    let floor = 1.0 + 0.01 * variances.iter().sum::<f32>() / variances.len() as f32;
    variances.iter().map(|variance| (256.0 / (variance + floor).sqrt()).round() as u8).collect()
}

/// The variances of a group of `size` rows, drawn towards the `pooled` ones as by `prior` rows of those.
pub(super) fn shrunk(own: &[f32], size: usize, pooled: &[f32], prior: f32) -> Vec<f32> {
    let size = size as f32;
    own.iter().zip(pooled).map(|(own, all)| (own * size + prior * all) / (size + prior)).collect()
}

/// A row of features, and the scales and the centre of its mode.
pub(super) type Placed<'a> = (&'a [u8], &'a [u8], &'a [u8]);

/// A column for each row, in standard deviations, and within `most` of them. There must be a row.
pub(super) fn residuals(rows: &[Placed<'_>], most: f32) -> Mat<f32> {
    Mat::from_fn(rows[0].0.len(), rows.len(), |feature, sample| {
        let (row, scales, centre) = rows[sample];
        let difference = f32::from(row[feature]) - f32::from(centre[feature]);
        (difference * f32::from(scales[feature]) / 256.0).clamp(-most, most)
    })
}

/// The modes of a model, before their distances are weighed.
#[derive(Default)]
pub(crate) struct Tables {
    pub(super) is_normal: bool,
    pub(super) directions: Vec<Vec<u8>>,
    pub(super) heads: Vec<[u8; 4]>,
    pub(super) vectors: Vec<u8>,
}

impl Tables {
    /// Tables of the right size that hold nothing.
    pub fn blank(is_normal: bool, features: usize, modes: usize, sets: usize) -> Self {
        Self {
            is_normal,
            directions: vec![vec![0; set_bytes(features)]; sets],
            heads: vec![[0; 4]; modes],
            vectors: vec![0; 2 * modes * features],
        }
    }

    /// Adds a mode's head. `floor` is a feature's, as a variance, and `offset` counts doublings.
    pub(super) fn push_head(&mut self, floor: f32, offset: f32) {
        let [a, b] = ((256.0 * floor).round() as u16).to_le_bytes();
        let [c, d] = ((256.0 * offset).round() as i16).to_le_bytes();
        self.heads.push([a, b, c, d]);
    }

    /// The number of modes.
    pub fn modes(&self) -> usize {
        self.heads.len()
    }

    /// The model's field `novelty`, with the weights of `head`.
    pub fn field(&self, head: Head) -> Vec<u8> {
        let (modes, directions) = (self.heads.len() as u16, self.directions.len() as u8);
        let tables = [&self.directions.concat(), self.heads.as_flattened(), &self.vectors].concat();
        let mut field = Vec::new();
        Head { modes, directions, is_normal: self.is_normal, ..head }.write(&tables, &mut field);
        field
    }

    /// What `measure` finds for each row and its place, with plr-infer's own arithmetic and room for it.
    pub(super) fn map<T: Send>(
        &self,
        rows: &[&[u8]],
        measure: impl Fn(&Novelty<'_>, usize, &mut [u8]) -> T + Sync,
    ) -> Vec<T> {
        let Some(first) = rows.first() else { return Vec::new() };
        let field = self.field(Head::default());
        let mut fields = Fields::default();
        (fields.classes, fields.novelty) = (self.modes() as u32, &field);
        let novelty = Novelty::check(&fields, first.len()).expect("tables of the stated sizes");
        let work = || vec![0; 4 * novelty.residual_words()];
        let places = (0..rows.len()).into_par_iter().with_min_len(256);
        places.map_init(work, |work, place| measure(&novelty, place, work)).collect()
    }
}
