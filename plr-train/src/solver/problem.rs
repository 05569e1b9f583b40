//! The samples, kept as bytes and widened a batch at a time.

use faer::MatMut;
use faer::reborrow::ReborrowMut;
use rayon::prelude::*;

use super::class_weights::ClassWeights;
use super::linalg::{column_mut, vectorized};

/// The standard deviation to which inputs are scaled.
pub(super) const INPUT_DEVIATION: f32 = 0.3;

/// What turns a feature byte into the solver's input: `(byte − mean) · scale`.
#[derive(Clone, Debug)]
pub(crate) struct Centring {
    pub means: Vec<f32>,
    pub scale: f32,
}

impl Centring {
    fn of(rows: &[&[u8]]) -> Self {
        let features = rows[0].len();
        let totals = |part: &[&[u8]]| {
            let (mut sums, mut squares) = (vec![0_u32; features], 0_u64);
            for row in part {
                sums.iter_mut().zip(*row).for_each(|(sum, &x)| *sum += u32::from(x));
                squares += u64::from(row.iter().map(|&x| u32::from(x).pow(2)).sum::<u32>());
            }
            (sums, squares)
        };
        let parts: Vec<_> = rows.par_chunks(4096).map(totals).collect();
        let mean_of = |total: u64| total as f64 / rows.len() as f64;
        let means: Vec<f64> = (0..features)
            .map(|at| mean_of(parts.iter().map(|part| u64::from(part.0[at])).sum()))
            .collect();
        let spread = mean_of(parts.iter().map(|part| part.1).sum())
            - means.iter().map(|m| m * m).sum::<f64>();
        let deviation = (spread.max(0.0) / features as f64).sqrt().max(0.5);
        let means = means.into_iter().map(|mean| mean as f32).collect();
        Self { means, scale: INPUT_DEVIATION / deviation as f32 }
    }

    /// Fills `out` with a row's features from the `first` on.
    #[inline(always)]
    pub(super) fn widen_from(&self, first: usize, row: &[u8], out: &mut [f32]) {
        for ((out, &byte), mean) in out.iter_mut().zip(&row[first..]).zip(&self.means[first..]) {
            *out = (f32::from(byte) - mean) * self.scale;
        }
    }

    /// Writes rows as the columns of X, each with its final one.
    pub(super) fn widen_all<'r>(&self, rows: impl Iterator<Item = &'r [u8]>, mut out: MatMut<f32>) {
        vectorized(
            #[inline(always)]
            || {
                for (index, row) in rows.enumerate() {
                    let out = column_mut(out.rb_mut(), index);
                    self.widen_from(0, row, out);
                    out[row.len()] = 1.0;
                }
            },
        );
    }
}

/// X and Q. A sample may come in several jittered versions, of which each pass sees one.
pub(crate) struct Problem<'a> {
    /// All samples in their first version, then all in their second, and so on.
    rows: Vec<&'a [u8]>,
    pub labels: Vec<usize>,
    /// The rows of Q: the classes, and junk if there is any.
    pub outputs: usize,
    pub centring: Centring,
    pub class_weights: ClassWeights,
}

impl<'a> Problem<'a> {
    pub fn new(rows: Vec<&'a [u8]>, labels: Vec<usize>, outputs: usize) -> Self {
        let centring = Centring::of(&rows[..labels.len()]);
        Self { rows, labels, outputs, centring, class_weights: ClassWeights::default() }
    }

    /// The number of samples, n.
    pub fn samples(&self) -> usize {
        self.labels.len()
    }

    /// The number of features, d.
    pub fn features(&self) -> usize {
        self.centring.means.len()
    }

    /// The version of `sample` that pass number `pass` sees.
    #[inline(always)]
    pub fn row(&self, sample: usize, pass: usize) -> &'a [u8] {
        let versions = self.rows.len() / self.samples();
        self.rows[(sample + pass) % versions * self.samples() + sample]
    }

    pub fn rows(&self, pass: usize) -> Vec<&'a [u8]> {
        (0..self.samples()).map(|sample| self.row(sample, pass)).collect()
    }
}
