//! What comes before and after the FFT of a frame: the window, and the powers.

use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_order, keep_rolled};
use crate::arch::portable::fft::{
    Complex, RANGE, shift_and_join, sum_and_difference, turn, turned,
};

pub(crate) const WINDOW_BITS: u32 = 14;
/// The bits that a bin keeps, so that its square fits a word.
pub(crate) const BIN_BITS: u32 = 15;
/// The bits of the twiddle factors that part the even values' transform from the odd ones'.
const PARTING_BITS: u32 = 30 - RANGE;

/// The window's weight for value `at` of a frame of `length`.
pub(in crate::arch) const fn weight(length: usize, at: usize) -> i16 {
    // Half a frame on, the window is what it lacks of 1 here.
    let [cos, _] = turn(2 * (at % (length / 2)) + 1, 2 * length, WINDOW_BITS - 1);
    (1 << (WINDOW_BITS - 1)) + if at < length / 2 { -cos } else { cos }
}

/// Where pair `at` of a frame of `length` goes for the FFT, in complex values.
pub(in crate::arch) const fn place(length: usize, at: usize) -> usize {
    at.reverse_bits() >> (usize::BITS + 1 - length.ilog2())
}

/// The twiddle factor that parts `bin` from its mirror image.
pub(in crate::arch) const fn parting(length: usize, bin: usize) -> [i16; 2] {
    turn(bin, length, PARTING_BITS)
}

/// What frames of 4·`QUARTER` values need.
struct Tables<const QUARTER: usize>;

impl<const QUARTER: usize> Tables<QUARTER> {
    const WINDOW: &[[i16; 3]; QUARTER] = &{
        let (mut table, length) = ([[0; 3]; _], 4 * QUARTER);
        let mut at = 0;
        while at < QUARTER {
            let bytes = size_of::<Complex>() * place(length, at);
            table[at] = [weight(length, 2 * at), weight(length, 2 * at + 1), bytes as i16];
            at += 1;
        }
        table
    };

    const PARTING: &[[i16; 2]; QUARTER] = &{
        let mut table = [[0; 2]; _];
        let mut at = 0;
        while at < QUARTER {
            table[at] = parting(4 * QUARTER, QUARTER - at);
            at += 1;
        }
        table
    };
}

/// For each pair of values in a frame's first half, their weights and their place in bytes.
#[inline(always)]
pub(in crate::arch) const fn window_table<const N: usize>() -> &'static [[i16; 3]] {
    if N == 128 { Tables::<32>::WINDOW } else { Tables::<64>::WINDOW }
}

/// The factors of [`parting`], from the middle bin down to bin 1.
#[inline(always)]
pub(in crate::arch) const fn parting_table<const N: usize>() -> &'static [[i16; 2]] {
    if N == 128 { Tables::<32>::PARTING } else { Tables::<64>::PARTING }
}

/// A windowed value's size over 256, rounded down.
#[inline(always)]
fn magnitude(product: i32) -> u32 {
    (product ^ (product >> 31)) as u32 >> 8
}

/// The right shift that brings a frame with this sum of magnitudes into the FFT's range.
#[inline(always)]
pub(in crate::arch) fn shift_for<const N: usize>(magnitudes: u32) -> u32 {
    // A 64th is left for what the FFT's rounding adds.
    let bound = magnitudes + (magnitudes >> 6) + N as u32;
    (u32::BITS + 8 - bound.leading_zeros()).saturating_sub(RANGE)
}

/// Leaves the FFT's first 16 transforms in `work`, and returns the shift that they were given.
#[inline(always)]
pub(crate) fn start<const N: usize>(frame: &[i16; N], work: &mut [u32; N]) -> u32 {
    let bins: &mut [Complex] = bytemuck::try_cast_slice_mut(work).or_bug();
    let shift = shift_for::<N>(apply_window(frame, bins));
    shift_and_join(bins, shift);
    shift
}

/// Also takes the FFT's first step. Returns the sum of the windowed values' magnitudes.
#[inline(always)]
fn apply_window<const N: usize>(frame: &[i16; N], bins: &mut [Complex]) -> u32 {
    let mut total = N as i32 / 2;
    for group in frame.as_chunks::<8>().0 {
        total += group.iter().map(|&value| i32::from(value)).sum::<i32>();
        keep_rolled();
    }
    let mean = total >> N.ilog2();

    let mut magnitudes = 0;
    let mut weigh = |value: i16, weight: i32| {
        let product = (i32::from(value) - mean) * weight;
        magnitudes += magnitude(product);
        product
    };
    let (early, late) = frame.as_chunks::<2>().0.split_at(N / 4);
    let outs = bins.as_chunks_mut::<2>().0;
    for ((&[first, second, place], early), late) in window_table::<N>().iter().zip(early).zip(late)
    {
        let Some(out) = outs.get_mut(place as usize / 16 % (N / 4)) else { break };
        for (part, weight) in [first, second].into_iter().enumerate() {
            let early = weigh(early[part], i32::from(weight));
            let late = weigh(late[part], (1 << WINDOW_BITS) - i32::from(weight));
            out[0][part] = early + late;
            out[1][part] = early - late;
            keep_order();
        }
        keep_rolled();
    }
    magnitudes
}

#[inline(always)]
fn power([re, im]: Complex) -> u32 {
    let (re, im) = (re >> (31 - BIN_BITS), im >> (31 - BIN_BITS));
    (re * re + im * im) as u32
}

/// Turns the complex transform into the real one's powers, two mirrored bins at a time. They go
/// from the middle outwards, so each power takes the place of a bin that has been read.
#[inline(always)]
pub(crate) fn powers<const N: usize>(work: &mut [u32; N]) {
    for (at, &twiddle) in (0..N / 4).zip(parting_table::<N>()) {
        let bin = |word: usize| [work[word] as i32, work[word + 1] as i32];
        let ([low_re, low_im], [high_re, high_im]) = (bin(N / 2 - 2 * at), bin(N / 2 + 2 * at));
        let even = [(low_re + high_re) << PARTING_BITS, (low_im - high_im) << PARTING_BITS];
        let odd = turned([low_im + high_im, high_re - low_re], twiddle);
        let (sum, difference) = sum_and_difference(even, odd);
        work[N / 2 + at] = power(difference);
        work[N / 2 - at] = power(sum);
        keep_rolled();
    }
    lowest_power(work);
}

/// Bin 0 has no mirror image, and no other power takes its place.
#[inline(always)]
pub(in crate::arch) fn lowest_power<const N: usize>(work: &mut [u32; N]) {
    work[N / 4] = power([(work[0].wrapping_add(work[1]) as i32) << (31 - RANGE), 0]);
}
