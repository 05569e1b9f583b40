//! A = LLᵀ, in place below the diagonal of the buffer that holds the sums above it.
//!
//! `nalgebra::Cholesky` would own copies of the matrix, on the stack, so this works on views.

use nalgebra::{DVectorView, DVectorViewMut};

use crate::arch::bugs::{OrBug, holds};

pub(super) struct Factor<'a, const HIDDEN: usize> {
    /// One for each unit.
    columns: &'a [[u32; HIDDEN]],
    /// The reciprocals of L's diagonal.
    pivots: &'a [f32; HIDDEN],
}

impl<'a, const HIDDEN: usize> Factor<'a, HIDDEN> {
    /// `entry(i, j, sum)` gives A's entry for i ≤ j, from the integer that the buffer holds there.
    /// The result is `None` unless A is positive definite.
    pub fn new(
        columns: &'a mut [[u32; HIDDEN]],
        pivots: &'a mut [f32; HIDDEN],
        entry: impl Fn(usize, usize, u32) -> f32,
    ) -> Option<Self> {
        let size = columns.len();
        for (unit, pivot) in pivots.iter_mut().enumerate().take(size) {
            let (earlier, rest) = columns.split_at_mut_checked(unit)?;
            let (column, later) = rest.split_first_mut()?;
            let mut diagonal = entry(unit, unit, *column.get(unit)?);
            let column: &mut [f32] =
                bytemuck::try_cast_slice_mut(column.get_mut(unit + 1..size)?).ok()?;
            for (other, (value, sums)) in (unit + 1..size).zip(column.iter_mut().zip(later)) {
                *value = entry(unit, other, *sums.get(unit)?);
            }
            for earlier in earlier {
                let (&in_row, below) = floats(earlier, unit, size).split_first()?;
                diagonal -= in_row * in_row;
                subtract_multiple(column, in_row, below);
            }
            if !(f32::MIN_POSITIVE..=f32::MAX).contains(&diagonal) {
                return None;
            }
            *pivot = 1.0 / libm::sqrtf(diagonal);
            column.iter_mut().for_each(|value| *value *= *pivot);
        }
        Some(Self { columns, pivots })
    }

    /// Replaces b with A⁻¹b.
    pub fn solve(&self, vector: &mut [f32]) {
        let size = self.columns.len();
        for (unit, (column, pivot)) in self.columns.iter().zip(self.pivots).enumerate() {
            if let Some([value, rest @ ..]) = vector.get_mut(unit..) {
                *value *= pivot;
                subtract_multiple(rest, *value, floats(column, unit + 1, size));
            }
        }
        for unit in (0..size).rev() {
            if let (Some([value, rest @ ..]), Some(column), Some(pivot)) =
                (vector.get_mut(unit..), self.columns.get(unit), self.pivots.get(unit))
            {
                *value = (*value - dot(floats(column, unit + 1, size), rest)) * pivot;
            }
        }
    }
}

fn floats(column: &[u32], start: usize, end: usize) -> &[f32] {
    bytemuck::try_cast_slice(column.get(start..end).or_bug()).or_bug()
}

/// y − factor · x.
#[inline(never)]
fn subtract_multiple(y: &mut [f32], factor: f32, x: &[f32]) {
    let length = y.len();
    holds(x.len() >= length);
    if let Some(x) = x.get(..length) {
        DVectorViewMut::from_slice(y, length)
            .zip_apply(&DVectorView::from_slice(x, length), |y, x| *y -= factor * x);
    }
}

#[inline(never)]
fn dot(x: &[f32], y: &[f32]) -> f32 {
    let length = x.len();
    holds(y.len() >= length);
    y.get(..length).map_or(0.0, |y| {
        DVectorView::from_slice(x, length).zip_fold(
            &DVectorView::from_slice(y, length),
            0.0,
            |sum, x, y| sum + x * y,
        )
    })
}
