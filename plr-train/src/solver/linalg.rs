//! Products, sums over samples and factorizations, on faer.

use std::ops::Range;

use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::linalg::solvers::{Llt, Solve};
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use rayon::prelude::*;

pub(crate) use crate::base::vectors::vectorized;

/// The samples that are handled at once. They fit the cache, and f32 sums over them stay accurate.
pub(super) const BLOCK: usize = 256;
/// Sums over samples are made in this many parts, and so by at most this many threads.
const PARTS: usize = 16;

/// The most floats in a vector register.
const LANES: usize = 16;

/// Zeros for the left side of a product, whose columns are also padded with zeros.
///
/// faer leaves the padding as the heap had it, and its products take whole vectors of it. That
/// changes no result, but old pointers read as subnormals.
pub(crate) fn padded(rows: usize, columns: usize) -> Mat<f32> {
    let mut matrix = Mat::zeros(rows.next_multiple_of(LANES), columns);
    matrix.truncate(rows, columns);
    matrix
}

/// A [`padded`] copy.
pub(crate) fn padded_copy(matrix: MatRef<f32>) -> Mat<f32> {
    let mut copy = padded(matrix.nrows(), matrix.ncols());
    copy.copy_from(matrix);
    copy
}

/// `out = factor · left · right`, or `out += …` with [`Accum::Add`].
pub(crate) fn multiply(
    out: MatMut<f32>,
    mode: Accum,
    left: MatRef<f32>,
    right: MatRef<f32>,
    factor: f32,
) {
    faer::linalg::matmul::matmul(out, mode, left, right, factor, Par::Seq);
}

/// The lower triangle of `block · blockᵀ`.
pub(super) fn lower_gram(out: MatMut<f32>, block: MatRef<f32>) {
    let (lower, whole) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(
        out,
        lower,
        Accum::Replace,
        block,
        whole,
        block.transpose(),
        whole,
        1.0,
        Par::Seq,
    );
}

/// Adds up the matrices that `term` writes for each block of samples. `term` also gets a scratch
/// value of its own from `scratch`.
pub(super) fn sum_over_blocks<S>(
    samples: usize,
    (rows, columns): (usize, usize),
    scratch: impl Fn() -> S + Sync,
    term: impl Fn(Range<usize>, &mut S, MatMut<f32>) + Sync,
) -> Mat<f64> {
    let part_length = samples.div_ceil(BLOCK).div_ceil(PARTS).max(2) * BLOCK;
    let sum_part = |start: usize| {
        let (mut scratch, mut out) = (scratch(), Mat::zeros(rows, columns));
        let mut sum = Mat::<f64>::zeros(rows, columns);
        for first in (start..samples.min(start + part_length)).step_by(BLOCK) {
            term(first..samples.min(first + BLOCK), &mut scratch, out.as_mut());
            faer::zip!(&mut sum, &out).for_each(|faer::unzip!(sum, out)| *sum += f64::from(*out));
        }
        sum
    };
    let parts: Vec<_> = (0..samples).into_par_iter().step_by(part_length).map(sum_part).collect();
    parts.into_iter().fold(Mat::zeros(rows, columns), |sum, part| sum + part)
}

/// The lower triangle of MMᵀ.
pub(super) fn gram(matrix: MatRef<f32>) -> Mat<f64> {
    sum_over_blocks(
        matrix.ncols(),
        (matrix.nrows(), matrix.nrows()),
        || (),
        |block, (), out| {
            lower_gram(out, matrix.subcols(block.start, block.len()));
        },
    )
}

/// Solves ridge regressions that share their inputs.
pub(super) struct Ridge(Llt<f64>);

impl Ridge {
    /// Factors `gram + ridge · I`, or gives `None` if `gram` is not finite.
    pub fn new(mut gram: Mat<f64>, ridge: f32) -> Option<Self> {
        for entry in gram.diagonal_mut().column_vector_mut().iter_mut() {
            // The small extra covers the rounding of the f32 products, and a ridge of zero.
            *entry += f64::from(ridge).max(1e-6 * (*entry + 1.0));
        }
        gram.llt(Side::Lower).ok().map(Self)
    }

    /// `moments · (gram + ridge · I)⁻¹`.
    pub fn solve(&self, moments: &Mat<f64>) -> Mat<f32> {
        to_f32(self.0.solve(moments.transpose()).transpose())
    }
}

/// A size that changes no model, and whose cube is still a normal `f32`.
pub(super) const NEGLIGIBLE: f32 = 1e-12;

/// 0 in place of a negligible value. Whatever can decay passes through this, so that neither it nor
/// its products become subnormal, on which some processors are a hundred times slower.
#[inline(always)]
pub(super) fn flushed(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}

/// The matrix, [`padded`], with every entry [`flushed`].
pub(super) fn flush(matrix: Mat<f32>) -> Mat<f32> {
    let mut matrix = padded_copy(matrix.as_ref());
    faer::zip!(&mut matrix).for_each(|faer::unzip!(entry)| *entry = flushed(*entry));
    matrix
}

pub(super) fn to_f32(matrix: MatRef<f64>) -> Mat<f32> {
    flush(Mat::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)] as f32))
}

/// The blocks of `matrix`, each with the index of its first sample, for work in parallel.
pub(super) fn blocks_mut(
    matrix: MatMut<'_, f32>,
) -> impl IndexedParallelIterator<Item = (usize, MatMut<'_, f32>)> {
    let (mut blocks, mut rest) = (Vec::new(), matrix);
    while rest.ncols() > 0 {
        let width = rest.ncols().min(BLOCK);
        let (block, tail) = rest.split_at_col_mut(width);
        blocks.push((blocks.len() * BLOCK, block));
        rest = tail;
    }
    blocks.into_par_iter()
}

/// A column of a matrix whose columns are contiguous, as all of the solver's are.
#[inline(always)]
pub(super) fn column<'a>(matrix: MatRef<'a, f32>, index: usize) -> &'a [f32] {
    matrix.col(index).try_as_col_major().expect("contiguous columns").as_slice()
}

#[inline(always)]
pub(super) fn column_mut<'a>(matrix: MatMut<'a, f32>, index: usize) -> &'a mut [f32] {
    matrix.col_mut(index).try_as_col_major_mut().expect("contiguous columns").as_slice_mut()
}

pub(super) fn squared_norm(matrix: MatRef<f32>) -> f64 {
    matrix.squared_norm_l2().into()
}
