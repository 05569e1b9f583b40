//! The loops of 32-bit RISC-V cores, in plain Rust.

mod dense;
mod tiles;

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::{GROUP_UNITS, Order};

/// The RISC-V core that is being built for.
pub(crate) struct RiscV;

impl Loops for RiscV {
    const TUNED_ORDER: Option<Order> = Some(tiles::ORDER);
    const HAS_CONDITIONAL_MOVES: bool = false;

    #[inline(always)]
    fn total(bytes: &[u8]) -> u32 {
        dense::total(bytes)
    }

    #[inline(always)]
    fn scores<const BITS: usize>(
        dense: &Dense<'_>,
        classifier: &Classifier<'_>,
        features: &[u8],
        scores: &mut [i32],
    ) {
        dense::scores::<BITS>(dense, classifier, features, scores);
    }

    #[inline(always)]
    fn group_sums<const BITS: usize>(
        dense: &Dense<'_>,
        features: &[u8],
        _: u32,
    ) -> [i32; GROUP_UNITS] {
        let (codes, mut sums) = (bytemuck::try_cast_slice(dense.weights).or_bug(), [0; _]);
        tiles::add::<BITS, GROUP_UNITS>(codes, features, &mut sums);
        bytemuck::cast(sums)
    }

    #[inline(always)]
    fn column<const BITS: usize>(dense: &Dense<'_>, features: &[u8], column: &mut [u8]) {
        let mut column = column.iter_mut();
        dense::project_blocks::<BITS>(dense, features, |values| {
            for (&value, place) in values.iter().zip(&mut column) {
                *place = value as u8;
                keep_rolled();
            }
        });
    }
}
