//! The power spectrum of a frame of 16-bit values.
//!
//! Even and odd values become the two parts of a complex FFT of half the length. Each frame is
//! scaled to fill that FFT's range, so a quiet one is as precise as a loud one.

use core::ops::Range;

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_order, keep_rolled};
use crate::arch::portable::fft::{Complex, sum_and_difference, turned};
use crate::dsp::fft::{RANGE, transform, turn};

const WINDOW_BITS: u32 = 14;
/// The bits of the twiddle factors that part the even values' transform from the odd ones'.
const PARTING_BITS: u32 = 30 - RANGE;
/// The bits that a bin keeps, so that its square fits a word.
const BIN_BITS: u32 = 15;

/// The power in each bin below half the rate.
pub(crate) struct Spectrum<'w> {
    /// The first of each pair is a power.
    bins: &'w [Complex],
    /// A bin's true power is the one given times two to this power, which is at least -20.
    pub exponent: i32,
}

impl<'w> Spectrum<'w> {
    /// The powers from bin 0 up. Each is below 2³⁰.
    #[inline(always)]
    pub fn powers(&self) -> impl Iterator<Item = u32> + use<'w> {
        self.powers_in(0..self.bins.len())
    }

    /// The powers of some `bins`, which must all exist.
    #[inline(always)]
    pub fn powers_in(&self, bins: Range<usize>) -> impl Iterator<Item = u32> + use<'w> {
        self.bins.get(bins).or_bug().iter().map(|bin| bin[0] as u32)
    }
}

/// The spectrum of `frame`, less its rounded mean, under the Hann window sin²(π(n + ½)/N).
/// N is 128 or 256, and only the tables of the length in use are linked.
#[inline(always)]
pub(crate) fn spectrum<'w, const N: usize>(
    frame: &[i16; N],
    work: &'w mut [u32; N],
) -> Spectrum<'w> {
    const { assert!(N == 128 || N == 256, "a frame has 128 or 256 values") };
    let bins: &mut [Complex] = bytemuck::try_cast_slice_mut(work).or_bug();
    let shift = if N == 128 { powers::<32>(frame, bins) } else { powers::<64>(frame, bins) };
    Spectrum { bins, exponent: 2 * ((shift + RANGE - BIN_BITS) as i32 - WINDOW_BITS as i32) }
}

/// What frames of 4·`QUARTER` values need. Each table serves both halves.
struct Tables<const QUARTER: usize> {
    /// The weights of a pair of values, and half of the place where it goes for the FFT.
    window: [[i16; 3]; QUARTER],
    parting: [[i16; 2]; QUARTER],
}

impl<const QUARTER: usize> Tables<QUARTER> {
    const ALL: &Self = &{
        let mut tables = Self { window: [[0; 3]; _], parting: [[0; 2]; _] };
        let mut at = 0;
        while at < 2 * QUARTER {
            let [cos, _] = turn(2 * at + 1, 8 * QUARTER, WINDOW_BITS - 1);
            tables.window[at / 2][at % 2] = (1 << (WINDOW_BITS - 1)) - cos;
            at += 1;
        }
        at = 0;
        while at < QUARTER {
            tables.window[at][2] = (at.reverse_bits() >> (usize::BITS - QUARTER.ilog2())) as i16;
            tables.parting[at] = turn(at + 1, 4 * QUARTER, PARTING_BITS);
            at += 1;
        }
        tables
    };
}

/// Leaves the powers in `bins`, and returns the right shift that brought the frame into range.
#[inline(never)]
fn powers<const QUARTER: usize>(frame: &[i16], bins: &mut [Complex]) -> u32 {
    if !holds(frame.len() == 4 * QUARTER && bins.len() == 2 * QUARTER) {
        return 0;
    }
    // A known address would be built anew in every turn of a loop.
    let tables = core::hint::black_box(Tables::<QUARTER>::ALL);
    let magnitudes = apply_window(frame, tables, bins);
    // A 64th is left for what the FFT's rounding adds.
    let bound = magnitudes + (magnitudes >> 6) + 4 * QUARTER as u32;
    let shift = (u32::BITS + 8 - bound.leading_zeros()).saturating_sub(RANGE);
    transform(bins, shift);
    part_and_square(tables, bins);
    shift
}

/// Also takes the FFT's first step. Returns the sum of the windowed values' magnitudes, each over 256 and rounded down.
#[inline(always)]
fn apply_window<const QUARTER: usize>(
    frame: &[i16],
    tables: &Tables<QUARTER>,
    bins: &mut [Complex],
) -> u32 {
    let mut total = 2 * QUARTER as i32;
    for group in frame.as_chunks::<8>().0 {
        total += group.iter().map(|&value| i32::from(value)).sum::<i32>();
        keep_rolled();
    }
    let mean = total >> (2 + QUARTER.ilog2());

    let mut magnitudes = 0;
    let mut weigh = |value: i16, weight: i32| {
        let product = (i32::from(value) - mean) * weight;
        magnitudes += (product ^ (product >> 31)) as u32 >> 8;
        product
    };
    let pairs = frame.as_chunks::<2>().0;
    for at in 0..QUARTER {
        let [first, second, place] = &tables.window[at];
        let out = &mut bins[*place as usize % QUARTER * 2..];
        for (part, weight) in [first, second].into_iter().enumerate() {
            // Half a frame on, the window is what it lacks of 1 here.
            let early = weigh(pairs[at][part], i32::from(*weight));
            let late = weigh(pairs[at + QUARTER][part], (1 << WINDOW_BITS) - i32::from(*weight));
            out[0][part] = early + late;
            out[1][part] = early - late;
            keep_order();
        }
        keep_rolled();
    }
    magnitudes
}

/// Turns the complex transform into the real one's powers, two mirrored bins at a time.
#[inline(always)]
fn part_and_square<const QUARTER: usize>(tables: &Tables<QUARTER>, bins: &mut [Complex]) {
    let power = |[re, im]: Complex| {
        let (re, im) = (re >> (31 - BIN_BITS), im >> (31 - BIN_BITS));
        re * re + im * im
    };
    bins[0][0] = power([(bins[0][0] + bins[0][1]) << (31 - RANGE), 0]);
    for at in 0..QUARTER {
        let (low, high) = (at + 1, 2 * QUARTER - 1 - at);
        let ([low_re, low_im], [high_re, high_im]) = (bins[low], bins[high]);
        let even = [(low_re + high_re) << PARTING_BITS, (low_im - high_im) << PARTING_BITS];
        let odd = turned([low_im + high_im, high_re - low_re], tables.parting[at]);
        let (sum, difference) = sum_and_difference(even, odd);
        bins[high][0] = power(difference);
        bins[low][0] = power(sum);
        keep_rolled();
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use core::f64::consts::{PI, TAU};

    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::spectrum;

    /// The power in one bin, straight from the definition.
    pub(crate) fn reference(frame: &[i16], bin: usize) -> f64 {
        let length = frame.len() as f64;
        let mean = libm::floor(frame.iter().map(|&x| f64::from(x)).sum::<f64>() / length + 0.5);
        let (mut re, mut im) = (0.0, 0.0);
        for (at, &value) in frame.iter().enumerate() {
            let sine = libm::sin(PI * (at as f64 + 0.5) / length);
            let (sin, cos) = libm::sincos(TAU * (at * bin) as f64 / length);
            re += (f64::from(value) - mean) * sine * sine * cos;
            im += (f64::from(value) - mean) * sine * sine * sin;
        }
        re * re + im * im
    }

    /// Tones, noise, clicks and clipped waves, from the faintest to the loudest, with offsets.
    pub(crate) fn varied_frame<const N: usize>(seed: u64) -> [i16; N] {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let size = libm::exp2(rng.random_range(1.0..17.0));
        let offset =
            if seed.is_multiple_of(3) { rng.random_range(-20_000.0..20_000.0) } else { 0.0 };
        let (pitch, click) = (rng.random_range(0.1..3.0), rng.random_range(0..N));
        let mut rumble = 0.0;
        core::array::from_fn(|at| {
            let (tone, noise) = (libm::sin(pitch * at as f64), rng.random_range(-1.0..1.0));
            rumble = 0.95 * rumble + 0.3 * noise;
            let wave = match seed % 7 {
                0 => tone,
                1 => noise,
                2 => tone + 0.03 * noise,
                3 => rumble,
                4 => f64::from(at == click),
                5 => [1.0, -1.0][at % 2] + 0.1 * noise,
                _ => tone.signum(),
            };
            (size * wave + offset) as i16
        })
    }

    fn check<const N: usize>() {
        for seed in 0..140 {
            let (frame, mut work) = (varied_frame::<N>(seed), [u32::MAX; N]);
            let found = spectrum(&frame, &mut work);
            let expected: [f64; N] = core::array::from_fn(|bin| libm::sqrt(reference(&frame, bin)));
            let largest = expected.iter().copied().fold(0.0, f64::max);
            assert_eq!(found.powers().count(), N / 2);
            for (bin, (power, expected)) in found.powers().zip(expected).enumerate() {
                // Rounding down leans every value the same way, which all ends in bin 0.
                let share = if bin == 0 { 0.005 } else { 0.002 };
                let size = libm::sqrt(libm::scalbn(f64::from(power), found.exponent));
                assert!((size - expected).abs() < share * largest + 0.01, "seed {seed}");
            }
        }
    }

    #[test]
    fn the_spectrum_follows_its_definition() {
        check::<128>();
        check::<256>();
    }
}
