//! The power spectrum of a frame of 16-bit values.
//!
//! Even and odd values become the two parts of a complex FFT of half the length. Each frame is
//! scaled to fill that FFT's range, so a quiet one is as precise as a loud one.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::loops::Loops;
use crate::arch::portable::fft::{Complex, RANGE};
use crate::arch::portable::spectrum::{BIN_BITS, WINDOW_BITS};

/// The power in each bin below half the rate.
pub(crate) struct Spectrum<'w> {
    /// The powers from bin 0 up. Each is below 2³⁰.
    pub powers: &'w [u32],
    /// A bin's true power is the one given times two to this power, from -20 to 18.
    pub exponent: i32,
}

/// The spectrum of `frame`, less its rounded mean, under the Hann window sin²(π(n + ½)/N).
/// N is 128 or 256, and only the tables of the length in use are linked.
#[inline(always)]
pub(crate) fn spectrum<'w, const N: usize>(
    frame: &[i16; N],
    work: &'w mut [u32; N],
) -> Spectrum<'w> {
    const { assert!(N == 128 || N == 256, "a frame has 128 or 256 values") };
    let shift = transform(frame, work);
    let exponent = 2 * ((shift + RANGE - BIN_BITS) as i32 - WINDOW_BITS as i32);
    Spectrum { powers: &work[N / 4..3 * N / 4], exponent }
}

/// Leaves the powers in the middle of `work`, and returns the right shift that brought the frame
/// into range.
#[inline(never)]
fn transform<const N: usize>(frame: &[i16; N], work: &mut [u32; N]) -> u32 {
    let shift = Native::fft_start(frame, work);
    let bins = bytemuck::try_cast_slice_mut(work).or_bug();
    if N == 128 {
        join::<4>(bins);
        join::<16>(bins);
    } else {
        join::<8>(bins);
        join::<32>(bins);
    }
    Native::fft_powers(work);
    shift
}

/// Joins each four neighbouring transforms of `LENGTH` values into one.
#[inline(always)]
fn join<const LENGTH: usize>(values: &mut [Complex]) {
    Native::fft_join(values.as_chunks_mut::<LENGTH>().0.as_chunks_mut().0);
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
            assert_eq!(found.powers.len(), N / 2);
            for (bin, (&power, expected)) in found.powers.iter().zip(expected).enumerate() {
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
