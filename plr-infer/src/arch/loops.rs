//! The inner loops that a processor family may tune.

use crate::arch::operands::across::Across;
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::operands::edges::{Axis, Columns, EdgeRow};
use crate::arch::operands::order::{GROUP_UNITS, Order};
use crate::arch::operands::packing::Packing;
use crate::arch::operands::residuals::Residuals;
use crate::arch::operands::scaler::{Run, Scaler};
use crate::arch::portable;
use crate::arch::portable::fft::Quarters;

/// Every default is portable code, and every override must give exactly the same result.
pub(crate) trait Loops {
    /// The order that an override of [`scores`](Self::scores) reads.
    const TUNED_ORDER: Option<Order> = None;
    /// Whether the core lacks a division instruction.
    const DIVIDES_SLOWLY: bool = false;
    /// Whether the core can choose between two values without a branch.
    const HAS_CONDITIONAL_MOVES: bool = true;
    /// Whether there is a [`halve_picture`](Self::halve_picture).
    const HALVES_PICTURES: bool = false;
    /// The bit at which [`pool_row`](Self::pool_row) keeps the lower of a direction's two sums.
    const LOWER_SUM_SHIFT: u32 = 32;

    /// The sum of all `bytes`.
    #[inline(always)]
    fn total(bytes: &[u8]) -> u32 {
        bytes.iter().map(|&byte| u32::from(byte)).sum()
    }

    /// `dividend / divisor`, where a divisor of 0 counts as 1. Both must be below 2³¹.
    #[inline(always)]
    fn quotient(dividend: u32, divisor: u32) -> u32 {
        dividend / divisor.max(1)
    }

    /// Fills `scores`, one for each output, from `features`. An override need take only codes of
    /// `BITS` in its own order, and tables that are aligned and have their margins.
    #[inline(always)]
    fn scores<const BITS: usize>(
        dense: &Dense<'_>,
        classifier: &Classifier<'_>,
        features: &[u8],
        scores: &mut [i32],
    ) {
        portable::dense::scores(dense, classifier, features, Self::total(features), scores);
    }

    /// Fills `column` with the value of each unit. An override need take only codes of `BITS` in
    /// its own order, aligned tables, and a multiple of eight units.
    #[inline(always)]
    fn column<const BITS: usize>(dense: &Dense<'_>, features: &[u8], column: &mut [u8]) {
        portable::column::column(dense, features, Self::total(features), column);
    }

    /// Σ code·x for each of eight units, from `features` whose sum is `total`. An override need take
    /// only codes of `BITS` in its own order, aligned tables, and a multiple of four features.
    #[inline(always)]
    fn group_sums<const BITS: usize>(
        dense: &Dense<'_>,
        features: &[u8],
        _total: u32,
    ) -> [i32; GROUP_UNITS] {
        portable::dense::group_sums(dense, features)
    }

    /// Writes the byte of each residual, and gives the sum of their squares.
    #[inline(always)]
    fn residuals(residuals: Residuals<'_>) -> u32 {
        portable::residuals::residuals(residuals)
    }

    /// Writes the level of each value, and gives their count up to the last one that is out of range.
    #[inline(always)]
    fn scale_floats(run: Run<'_, f32>) -> usize {
        portable::signal::scale(run, Scaler::of_float)
    }

    /// The same for integers, which the scaler must take.
    #[inline(always)]
    fn scale_integers(run: Run<'_, i16>) -> usize {
        portable::signal::scale(run, Scaler::of_integer)
    }

    /// Writes four times each level, at least one, and gives their sum, the lowest and the highest.
    #[inline(always)]
    fn spread_out(levels: &[i16], quarters: &mut [i32]) -> [i32; 3] {
        portable::signal::spread_out(levels, quarters)
    }

    /// Smooths values over `lag`, and gives the sizes of their changes and the number of rises.
    #[inline(always)]
    fn compare_and_smooth(values: &mut [i32], lag: usize) -> [u32; 2] {
        portable::signal::compare_and_smooth(values, lag)
    }

    /// The sum of the sizes of the changes over `lag`.
    #[inline(always)]
    fn distance(levels: &[i16], lag: usize) -> u32 {
        portable::signal::distance(levels, lag)
    }

    /// Writes a byte for each change over `lag`.
    #[inline(always)]
    fn scale_changes(levels: &[i16], lag: usize, factor: i32, bytes: &mut [u8]) {
        portable::signal::scale_changes(levels, lag, factor, bytes);
    }

    /// Moves all but the first `by` words to the start.
    #[inline(always)]
    fn shift_words(words: &mut [u32], by: usize) {
        portable::signal::shift_each(words, by);
    }

    /// Copies all of `from` to the start of `to`.
    #[inline(always)]
    fn copy_words(from: &[u32], to: &mut [u32]) {
        portable::signal::copy_each(from, to);
    }

    /// Sets all `words` to 0.
    #[inline(always)]
    fn clear_words(words: &mut [u32]) {
        portable::signal::clear(words);
    }

    /// Raises each byte of `highest` to that of `bytes`, which is no shorter.
    #[inline(always)]
    fn keep_highest(highest: &mut [u32], bytes: &[u32]) {
        portable::signal::keep_highest(highest, bytes);
    }

    /// Turns features in sixteenths into bytes, each by its centre and gain.
    #[inline(always)]
    fn stretch(sixteenths: &[i32], stretch: &[[u8; 2]], bytes: &mut [u8]) {
        portable::signal::stretch(sixteenths, stretch, bytes);
    }

    /// How far two runs of such bytes agree.
    #[inline(always)]
    fn agreement(first: &[u32], second: &[u32]) -> i32 {
        portable::signal::agreement(first, second)
    }

    /// Takes the mean off a frame of 128 or 256 values, applies the window, and leaves the FFT's
    /// first 16 transforms in `work`. It returns the right shift that brought them into range.
    #[inline(always)]
    fn fft_start<const N: usize>(frame: &[i16; N], work: &mut [u32; N]) -> u32 {
        portable::spectrum::start(frame, work)
    }

    /// Joins each four transforms of an FFT into one. They have 4, 8, 16 or 32 values, and there
    /// are four groups of the two shorter kinds, or one of the longer.
    #[inline(always)]
    fn fft_join<const LENGTH: usize>(groups: &mut [Quarters<LENGTH>]) {
        portable::fft::join(groups);
    }

    /// Turns the finished FFT into the frame's powers, which it leaves in the middle half of `work`.
    #[inline(always)]
    fn fft_powers<const N: usize>(work: &mut [u32; N]) {
        portable::spectrum::powers(work);
    }

    /// Adds the power in each of some equal bands, times 2^`shift`, to its two words of `sums`.
    #[inline(always)]
    fn add_powers(powers: &[u32], shift: i32, sums: &mut [u32]) {
        portable::bands::add_powers(powers, shift, sums);
    }

    /// Writes half of how far the logarithm of each band's sum, over all `slots` and with `floor`
    /// added, lies above that of `floor`.
    #[inline(always)]
    fn band_levels(slots: &[u32], floor: u32, levels: &mut [i32]) {
        portable::bands::levels(slots, floor, levels);
    }

    /// Writes a byte for the logarithm of the power in each triangle between rising `edges`. There
    /// are 128 powers, each times 2^`exponent`.
    #[inline(always)]
    fn triangles(powers: &[u32], edges: &[u8], exponent: i32, bytes: &mut [u8]) {
        portable::bands::triangles(powers, edges, exponent, bytes);
    }

    /// Adds a source row's pixels, from `left` on, to the sums of a resized row, which has one for
    /// each channel of each target.
    #[inline(always)]
    fn resize_row(packing: Packing, across: &Across, row: &[u8], left: usize, sums: &mut [u32]) {
        portable::resize::add_row(packing, across, row, left, sums);
    }

    /// Halves a whole grey picture to rows of an even `width`, as the resizer would row by row.
    /// With `gamma`, it writes the means' square roots.
    #[inline(always)]
    fn halve_picture(_raw: &[u8], _width: usize, _gamma: bool, _out: &mut [u8]) {}

    /// Turns a table of zeros into the columns' weights, as [`pool_row`](Self::pool_row) reads them.
    #[inline(always)]
    fn list_columns<'t>(across: &Axis, table: &'t mut [u32]) -> Columns<'t> {
        portable::edges::list_columns(across, table)
    }

    /// Pools one row's gradients into two rows of cells, with 4 or 8 `DIRECTIONS`.
    #[inline(always)]
    fn pool_row<const DIRECTIONS: usize>(row: EdgeRow<'_>) {
        portable::edges::pool_row::<DIRECTIONS>(row);
    }

    /// Scales edge levels by `gain`, and writes a byte for the root of each over their start.
    /// `cell_levels` is 0, or else the 4 or 8 levels of a cell, whose gain is then first divided by
    /// the cell's total plus `floor`.
    #[inline(always)]
    fn roots(levels: &mut [u16], gain: u32, cell_levels: usize, floor: u32) {
        portable::roots::roots(levels, gain, cell_levels, floor);
    }
}

/// A processor for which no loop is tuned.
#[cfg(not(any(thumb, riscv)))]
pub(crate) struct Portable;

#[cfg(not(any(thumb, riscv)))]
impl Loops for Portable {}
