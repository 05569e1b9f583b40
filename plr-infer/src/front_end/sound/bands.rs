//! From a frame of samples to the logarithm of the power in each band.

use crate::arch::Native;
use crate::arch::loops::Loops;
pub use crate::arch::portable::bands::STEPS_TO_DOUBLE;
use crate::dsp::spectrum::spectrum;

/// The samples in a frame.
pub const FRAME: usize = 256;

/// Writes a byte for each band: 6·log₂ of half its power, which spans all that 16 bits can hold.
///
/// Band i is a triangle that rises from bin `edges[i]` to the next edge, and falls to the one
/// after. Edges must rise.
#[inline(never)]
pub fn bands(frame: &[i16; FRAME], edges: &[u8], work: &mut [u32; FRAME], out: &mut [u8]) {
    let spectrum = spectrum(frame, work);
    Native::triangles(spectrum.powers, edges, spectrum.exponent, out);
}

#[cfg(test)]
mod tests {
    use super::{FRAME, bands};
    use crate::dsp::spectrum::tests::{reference, varied_frame};

    const EDGES: [u8; 22] =
        [3, 5, 8, 11, 14, 17, 20, 24, 28, 33, 38, 43, 49, 55, 62, 69, 77, 85, 94, 104, 114, 125];

    #[test]
    fn bands_within_40_decibels_of_the_loudest_are_within_one_of_the_reference() {
        let mut compared = 0;
        for seed in 0..420 {
            let (frame, mut found) = (varied_frame(seed), [0; 20]);
            bands(&frame, &EDGES, &mut [0; FRAME], &mut found);
            let expected: [f64; 20] = core::array::from_fn(|band| {
                let [low, peak, high] = [0, 1, 2].map(|at| f64::from(EDGES[band + at]));
                let weight =
                    |bin: f64| ((bin - low) / (peak - low)).min((high - bin) / (high - peak));
                let bins = EDGES[band]..EDGES[band + 2];
                let power =
                    bins.map(|bin| weight(bin.into()) * reference(&frame, bin.into())).sum();
                10.0 * libm::log10(power)
            });
            // No byte stands for less than 3 dB, which is 11 dB below the rounding of 16 bits.
            let least = expected.iter().fold(3.0, |least, &band| f64::max(least, band - 40.0));
            for (&byte, &expected) in found.iter().zip(&expected).filter(|pair| *pair.1 >= least) {
                let decibels = (f64::from(byte) + 6.0) * 10.0 * core::f64::consts::LOG10_2 / 6.0;
                assert!((decibels - expected).abs() < 1.0, "seed {seed}: {decibels}, {expected}");
                compared += 1;
            }
        }
        assert!(compared > 5000, "{compared}");
    }
}
