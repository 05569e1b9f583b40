//! Halves the rate, behind a half-band filter. Its gain for an offset is exactly 1.

use core::cell::Cell;

use crate::arch::hints::keep_rolled;

const TAPS: usize = 11;

/// The samples from which this many `halvings` make `count`. There is no padding.
pub(super) const fn needed(count: usize, halvings: u8) -> usize {
    ((count + TAPS - 2) << (halvings & 7)) - (TAPS - 2)
}

/// Writes the samples at half the rate over the start of `samples`, and returns that part.
#[inline(never)]
pub(super) fn halve(samples: &mut [i16]) -> &mut [i16] {
    let cells = Cell::from_mut(&mut *samples).as_slice_of_cells();
    // Two at a time share most of their loads.
    let mut rest = cells;
    for outs in cells.as_chunks::<2>().0 {
        let Some(taps) = rest.first_chunk::<{ TAPS + 2 }>() else { break };
        let pair = [filtered(|at| taps[at].get()), filtered(|at| taps[at + 2].get())];
        outs[0].set(pair[0]);
        outs[1].set(pair[1]);
        rest = &rest[4..];
        keep_rolled();
    }
    let mut count = (cells.len() - rest.len()) / 2;
    if let (Some(taps), Some(out)) = (rest.first_chunk::<TAPS>(), cells.get(count)) {
        out.set(filtered(|at| taps[at].get()));
        count += 1;
    }
    let count = count.min(samples.len());
    &mut samples[..count]
}

/// The maximally flat filter (3, 0, −25, 0, 150, 256, 150, 0, −25, 0, 3)/512.
#[inline(always)]
fn filtered(tap: impl Fn(usize) -> i16) -> i16 {
    let pair = |at: usize| i32::from(tap(at)) + i32::from(tap(TAPS - 1 - at));
    let sum = 3 * pair(0) - 25 * pair(2) + 150 * pair(4) + 256 * i32::from(tap(5));
    ((sum + 256) >> 9).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[cfg(test)]
mod tests {
    use super::{halve, needed};

    /// What is left of a tone at this share of the first rate.
    fn gain(share: f64) -> f64 {
        let tone = |at| 20_000.0 * libm::sin(core::f64::consts::TAU * share * at as f64);
        let mut samples: [i16; needed(401, 1)] = core::array::from_fn(|at| tone(at) as i16);
        let halved = halve(&mut samples);
        assert_eq!(halved.len(), 401);
        let power: f64 = halved.iter().map(|&value| f64::from(value) * f64::from(value)).sum();
        libm::sqrt(2.0 * power / 401.0) / 20_000.0
    }

    #[test]
    fn low_tones_pass_and_those_that_would_fold_onto_them_do_not() {
        assert!((gain(0.03) - 1.0).abs() < 0.01 && (gain(0.1) - 1.0).abs() < 0.02);
        assert!(gain(0.4) < 0.02 && gain(0.47) < 0.001);
    }
}
