//! The distance between rows, with each column in units of its own spread.

use super::metric::{Metric, Sketches};

/// Wider rows are folded into a sketch of this many values.
const SKETCH_WIDTH: usize = 40;
/// Keeps a ratio of distances finite.
const FLOOR: f32 = 1e-9;

pub(crate) struct Rows<'a> {
    rows: Vec<&'a [f32]>,
    means: Vec<f32>,
    /// One over each column's deviation, or 0 if it never changes.
    scales: Vec<f32>,
    varying: usize,
}

impl<'a> Rows<'a> {
    pub fn new(rows: Vec<&'a [f32]>) -> Self {
        let column_means = |value: &dyn Fn(usize, f64) -> f64| {
            let mut sums = vec![0.0; rows[0].len()];
            for row in &rows {
                for (column, (sum, &cell)) in sums.iter_mut().zip(*row).enumerate() {
                    *sum += value(column, cell.into());
                }
            }
            sums.into_iter().map(|sum| sum / rows.len() as f64).collect::<Vec<f64>>()
        };
        let means = column_means(&|_, cell| cell);
        let variances = column_means(&|column, cell| (cell - means[column]).powi(2));
        let scale = |variance: f64| Some(variance.sqrt().recip() as f32).filter(|s| s.is_finite());
        let scales: Vec<f32> = variances.into_iter().map(|v| scale(v).unwrap_or(0.0)).collect();
        let varying = scales.iter().filter(|&&scale| scale > 0.0).count().max(1);
        Self { rows, means: means.into_iter().map(|mean| mean as f32).collect(), scales, varying }
    }
}

impl Metric for Rows<'_> {
    fn sketches(&self) -> Sketches {
        let width = self.scales.len().min(SKETCH_WIDTH);
        // Random signs keep columns that share a place from adding up to their common part.
        let signed = |(column, scale): (usize, &f32)| {
            let is_flipped = (column as u32).wrapping_mul(0x9e37_79b9).count_ones() % 2 == 1;
            if is_flipped { -scale } else { *scale }
        };
        let scales: Vec<f32> = self.scales.iter().enumerate().map(signed).collect();
        let mut values = vec![0.0; width * self.rows.len()];
        for (sketch, row) in values.chunks_mut(width).zip(&self.rows) {
            let parts = row.chunks(width).zip(self.means.chunks(width)).zip(scales.chunks(width));
            for ((cells, means), scales) in parts {
                for (((out, cell), mean), scale) in
                    sketch.iter_mut().zip(cells).zip(means).zip(scales)
                {
                    *out += (cell - mean) * scale;
                }
            }
        }
        Sketches { width, values }
    }

    fn from(&self, sample: usize) -> Box<dyn FnMut(usize) -> f32 + '_> {
        Box::new(move |other| {
            let cells = self.rows[sample].iter().zip(self.rows[other]).zip(&self.scales);
            let sum: f32 = cells.map(|((a, b), scale)| ((a - b) * scale).powi(2)).sum();
            sum / (2 * self.varying) as f32 + FLOOR
        })
    }

    fn dimension(&self) -> usize {
        self.varying
    }

    fn large_cluster_ratio(&self) -> f32 {
        0.01
    }
}
