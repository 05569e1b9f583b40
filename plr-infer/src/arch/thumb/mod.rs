//! The loops of the Cortex-M cores, in assembly. `build.rs` names the kind of core.
#![allow(unsafe_code)]

mod dense;
mod edges;
#[cfg(thumb = "mve")]
mod residuals;
mod resize;
mod signal;
mod spectrum;

use crate::arch::loops::Loops;
use crate::arch::operands::across::Across;
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::edges::EdgeRow;
#[cfg(thumb = "mve")]
use crate::arch::operands::edges::{Axis, Columns};
use crate::arch::operands::order::{GROUP_UNITS, Order};
use crate::arch::operands::packing::Packing;
#[cfg(thumb = "mve")]
use crate::arch::operands::residuals::Residuals;
use crate::arch::operands::scaler::Run;
use crate::arch::portable::fft::Quarters;

/// Sets `.Lstrict`, under which the assembly makes no unaligned load.
#[cfg(strict_align)]
macro_rules! strictness {
    () => {
        ".set .Lstrict, 1"
    };
}
#[cfg(not(strict_align))]
macro_rules! strictness {
    () => {
        ".set .Lstrict, 0"
    };
}

/// One block, because the files share the macros of `common.s`.
macro_rules! assemble {
    ($directives:literal, $($file:literal),*) => {
        core::arch::global_asm!(
            $directives,
            strictness!(),
            include_str!("common.s"),
            $(include_str!($file),)*
            include_str!("edges/roots.s"),
            include_str!("resize/channel.s"),
            include_str!("resize/colour.s"),
            include_str!("resize/colour_words.s"),
            include_str!("resize/halve.s"),
            include_str!("resize/helium.s"),
            include_str!("dense/relu.s"),
            include_str!("scale.s"),
            include_str!("signal.s"),
            include_str!("words.s"),
            options(raw)
        );
    };
}

#[cfg(thumb = "m0")]
assemble!(".set .Lm0, 1; .set .Ldsp, 0", "dense/m0.s", "divide.s", "edges/row.s", "spectrum/m0.s");
#[cfg(thumb = "m3")]
assemble!(
    ".set .Lm0, 0; .set .Ldsp, 0",
    "dense/m3.s",
    "edges/row.s",
    "spectrum/m3.s",
    "spectrum/triangles.s"
);
#[cfg(all(thumb = "dsp", not(mainline)))]
assemble!(
    ".set .Lm0, 0; .set .Ldsp, 1",
    "dense/dsp.s",
    "edges/row.s",
    "spectrum/m3.s",
    "spectrum/triangles.s"
);
// The assembler accepts an extension only after the name of a processor that has it.
#[cfg(all(thumb = "dsp", mainline))]
assemble!(
    ".set .Lm0, 0; .set .Ldsp, 1; .cpu cortex-m33",
    "dense/dsp.s",
    "edges/row.s",
    "spectrum/m3.s",
    "spectrum/triangles.s"
);
#[cfg(thumb = "mve")]
assemble!(
    ".set .Lm0, 0; .set .Ldsp, 1; .set .Lhelium, 1; .cpu cortex-m55",
    "dense/helium.s",
    "edges/helium.s",
    "residuals.s",
    "spectrum/helium.s",
    "spectrum/triangles.s"
);

/// The Cortex-M that is being built for.
pub(crate) struct Thumb;

impl Loops for Thumb {
    const TUNED_ORDER: Option<Order> = Some(dense::progress::ORDER);
    const DIVIDES_SLOWLY: bool = cfg!(thumb = "m0");
    const HAS_CONDITIONAL_MOVES: bool = !cfg!(thumb = "m0");
    const HALVES_PICTURES: bool = cfg!(all(any(thumb = "dsp", thumb = "mve"), not(strict_align)));
    // The DSP cores add to both sums with one long multiplication, whose factors have 32 bits.
    const LOWER_SUM_SHIFT: u32 = if cfg!(thumb = "dsp") { 24 } else { 32 };

    #[inline(always)]
    fn total(bytes: &[u8]) -> u32 {
        dense::progress::total(bytes)
    }

    #[cfg(thumb = "m0")]
    #[inline(always)]
    fn quotient(dividend: u32, divisor: u32) -> u32 {
        unsafe extern "C" {
            safe fn plr_infer_divide(dividend: u32, divisor: u32) -> u32;
        }
        plr_infer_divide(dividend, divisor.max(1))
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
        total: u32,
    ) -> [i32; GROUP_UNITS] {
        dense::group_sums::<BITS>(dense, features, total)
    }

    #[cfg(thumb = "mve")]
    #[inline(always)]
    fn residuals(residuals: Residuals<'_>) -> u32 {
        residuals::residuals(residuals)
    }

    #[inline(always)]
    fn scale_floats(run: Run<'_, f32>) -> usize {
        signal::scale_floats(run)
    }

    #[inline(always)]
    fn scale_integers(run: Run<'_, i16>) -> usize {
        signal::scale_integers(run)
    }

    #[inline(always)]
    fn spread_out(levels: &[i16], quarters: &mut [i32]) -> [i32; 3] {
        signal::spread_out(levels, quarters)
    }

    #[inline(always)]
    fn compare_and_smooth(values: &mut [i32], lag: usize) -> [u32; 2] {
        signal::compare_and_smooth(values, lag)
    }

    #[inline(always)]
    fn distance(levels: &[i16], lag: usize) -> u32 {
        signal::distance(levels, lag)
    }

    #[inline(always)]
    fn scale_changes(levels: &[i16], lag: usize, factor: i32, bytes: &mut [u8]) {
        signal::scale_changes(levels, lag, factor, bytes);
    }

    #[inline(always)]
    fn shift_words(words: &mut [u32], by: usize) {
        signal::shift_words(words, by);
    }

    #[inline(always)]
    fn copy_words(from: &[u32], to: &mut [u32]) {
        signal::copy_words(from, to);
    }

    #[inline(always)]
    fn clear_words(words: &mut [u32]) {
        signal::clear_words(words);
    }

    #[cfg(any(thumb = "dsp", thumb = "mve"))]
    #[inline(always)]
    fn keep_highest(highest: &mut [u32], bytes: &[u32]) {
        signal::keep_highest(highest, bytes);
    }

    #[cfg(thumb = "mve")]
    #[inline(always)]
    fn stretch(sixteenths: &[i32], stretch: &[[u8; 2]], bytes: &mut [u8]) {
        signal::stretch(sixteenths, stretch, bytes);
    }

    #[inline(always)]
    fn agreement(first: &[u32], second: &[u32]) -> i32 {
        signal::agreement(first, second)
    }

    #[inline(always)]
    fn column<const BITS: usize>(dense: &Dense<'_>, features: &[u8], column: &mut [u8]) {
        dense::column::<BITS>(dense, features, column);
    }

    #[inline(always)]
    fn fft_start<const N: usize>(frame: &[i16; N], work: &mut [u32; N]) -> u32 {
        spectrum::driver::start(frame, work)
    }

    #[inline(always)]
    fn fft_join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
        spectrum::join(groups);
    }

    #[inline(always)]
    fn fft_powers<const N: usize>(work: &mut [u32; N]) {
        spectrum::powers(work);
    }

    #[inline(always)]
    fn add_powers(powers: &[u32], shift: i32, sums: &mut [u32]) {
        spectrum::add_powers(powers, shift, sums);
    }

    #[cfg(thumb = "mve")]
    #[inline(always)]
    fn band_levels(slots: &[u32], floor: u32, levels: &mut [i32]) {
        spectrum::driver::band_levels(slots, floor, levels);
    }

    #[cfg(not(thumb = "m0"))]
    #[inline(always)]
    fn triangles(powers: &[u32], edges: &[u8], exponent: i32, bytes: &mut [u8]) {
        spectrum::triangles(powers, edges, exponent, bytes);
    }

    #[inline(always)]
    fn resize_row(packing: Packing, across: &Across, row: &[u8], left: usize, sums: &mut [u32]) {
        resize::add_row(packing, across, row, left, sums);
    }

    #[cfg(any(thumb = "dsp", thumb = "mve"))]
    #[inline(always)]
    fn halve_picture(raw: &[u8], width: usize, gamma: bool, out: &mut [u8]) {
        resize::halve::picture(raw, width, gamma, out);
    }

    #[cfg(thumb = "mve")]
    #[inline(always)]
    fn list_columns<'t>(across: &Axis, table: &'t mut [u32]) -> Columns<'t> {
        edges::helium::list_columns(across, table)
    }

    #[inline(always)]
    fn pool_row<const DIRECTIONS: usize>(row: EdgeRow<'_>) {
        edges::pool_row::<DIRECTIONS>(row);
    }

    #[inline(always)]
    fn roots(levels: &mut [u16], gain: u32, cell_levels: usize, floor: u32) {
        edges::roots(levels, gain, cell_levels, floor);
    }
}
