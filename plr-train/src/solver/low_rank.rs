//! Step 2: singular value thresholding, and the multiplier.

use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Side, unzip, zip};
use rayon::prelude::*;

use super::linalg::{BLOCK, blocks_mut, flushed, gram, multiply, squared_norm, to_f32};

/// SVT(M, t) as a product with M, found from the small matrix MMᵀ.
pub(super) struct Shrinkage {
    /// V diag(max(s − t, 0)/s) Vᵀ.
    matrix: Mat<f32>,
    /// The singular values of the result, largest first.
    pub singular_values: Vec<f64>,
}

impl Shrinkage {
    /// Gives `None` if `gram` is not finite.
    pub fn new(gram: &Mat<f64>, threshold: f64) -> Option<Self> {
        let eigen = gram.is_all_finite().then(|| gram.self_adjoint_eigen(Side::Lower).ok())??;
        let values: Vec<f64> =
            eigen.S().column_vector().iter().map(|square| square.max(0.0).sqrt()).collect();
        let kept = |value: f64| if value > threshold { 1.0 - threshold / value } else { 0.0 };
        let vectors = eigen.U();
        let scaled = Mat::from_fn(values.len(), values.len(), |row, at| {
            vectors[(row, at)] * kept(values[at])
        });
        Some(Self {
            matrix: to_f32((scaled * vectors.transpose()).as_ref()),
            singular_values: values.iter().rev().map(|&value| value * kept(value)).collect(),
        })
    }

    pub fn apply(&self, matrix: MatRef<f32>, out: MatMut<f32>) {
        multiply(out, Accum::Replace, self.matrix.as_ref(), matrix, 1.0);
    }
}

/// What step 2 found out about Z.
pub(super) struct Code {
    pub singular_values: Vec<f64>,
    /// ‖Z − F‖².
    pub squared_gap: f64,
}

impl Code {
    /// Z when the low-rank term is off: F itself, whose Gram matrix this is.
    pub fn unshrunk(gram: &Mat<f64>) -> Option<Self> {
        Some(Self { singular_values: Shrinkage::new(gram, 0.0)?.singular_values, squared_gap: 0.0 })
    }

    pub fn nuclear_norm(&self) -> f64 {
        self.singular_values.iter().sum()
    }

    /// Values below the rounding of the f32 products do not count.
    pub fn rank(&self) -> usize {
        let noise = 1e-3 * self.singular_values[0];
        self.singular_values.iter().take_while(|&&value| value > noise).count()
    }
}

/// Z = SVT(F − U), then U = U + Z − F. Leaves Z + U, the target of step 4, in place of F.
pub(super) fn update_code_and_multiplier(
    mut hidden: MatMut<f32>,
    mut multiplier: MatMut<f32>,
    threshold: f64,
) -> Option<Code> {
    // U's place holds F − U for a while, which saves a third matrix of this size.
    blocks_mut(multiplier.rb_mut()).for_each(|(first, block)| {
        let hidden = hidden.rb().subcols(first, block.ncols());
        zip!(block, hidden).for_each(|unzip!(u, f)| *u = *f - *u);
    });
    let shrinkage = Shrinkage::new(&gram(multiplier.rb()), threshold)?;
    let units = hidden.nrows();
    let blocks = blocks_mut(hidden.rb_mut()).zip(blocks_mut(multiplier)).with_min_len(4);
    let gaps = blocks.map_init(
        || Mat::zeros(units, BLOCK),
        |code, ((_, mut hidden), (_, mut shifted))| {
            let mut code = code.subcols_mut(0, hidden.ncols());
            shrinkage.apply(shifted.rb(), code.rb_mut());
            zip!(hidden.rb_mut(), code.rb()).for_each(|unzip!(f, z)| *f -= *z);
            let squared_gap = squared_norm(hidden.rb());
            zip!(shifted.rb_mut(), code.rb()).for_each(|unzip!(u, z)| *u = flushed(*z - *u));
            zip!(hidden, code.rb(), shifted.rb())
                .for_each(|unzip!(target, z, u)| *target = *z + *u);
            squared_gap
        },
    );
    let squared_gap = gaps.collect::<Vec<_>>().iter().sum();
    Some(Code { singular_values: shrinkage.singular_values, squared_gap })
}

/// Z = SVT(F), with no multiplier.
pub(super) fn update_code(hidden: MatRef<f32>, code: MatMut<f32>, threshold: f64) -> Option<Code> {
    let shrinkage = Shrinkage::new(&gram(hidden), threshold)?;
    let gaps = blocks_mut(code).map(|(first, mut code)| {
        let hidden = hidden.subcols(first, code.ncols());
        shrinkage.apply(hidden, code.rb_mut());
        squared_norm((code.rb() - hidden).as_ref())
    });
    let squared_gap = gaps.collect::<Vec<_>>().iter().sum();
    Some(Code { singular_values: shrinkage.singular_values, squared_gap })
}
