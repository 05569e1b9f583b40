//! A channel's power in equal bands, up to half the rate.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::keep_rolled;
use crate::dsp::log::log2;
use crate::dsp::spectrum::{Spectrum, spectrum};
use crate::front_end::parts::{self, Parts};

/// The bits after the point in a sum of powers.
const FRACTION_BITS: i32 = 4;

/// Whether frames of this length can have so many bands. Both are 0 if there is no spectrum.
pub(super) const fn suits(frame: usize, bands: usize) -> bool {
    match frame {
        0 => bands == 0,
        128 | 256 => bands.is_power_of_two() && bands <= frame / 2,
        _ => false,
    }
}

/// The FFT's words, and two for each band's sum.
pub(super) const fn words(frame: usize, bands: usize) -> usize {
    frame + 2 * bands
}

pub(super) const fn parts(frame: usize) -> Parts {
    if frame == 128 { parts::SPECTRUM_128 } else { parts::SPECTRUM_256 }
}

/// With P a band's mean power over frames that overlap by half, it gives log₂(1 + 8P/`frame`)/2.
#[inline(never)]
pub(super) fn give<const PARTS: Parts>(
    mut levels: &[i16],
    frame: usize,
    bands: usize,
    scratch: &mut [u32],
    give: &mut dyn FnMut(i32),
) {
    let (work, sums) = scratch.split_at_mut_checked(frame).or_bug();
    let sums = sums.as_chunks_mut::<2>().0.get_mut(..bands).or_bug();
    let band_bins = (frame / 2).wrapping_shr(bands.trailing_zeros());
    // The 1 under the logarithm is added with each frame, as this much.
    let floor = (band_bins * frame / 8) << FRACTION_BITS;
    let mut all_floors = 0;
    while levels.len() >= frame {
        let Some(spectrum) = of_first_frame::<PARTS>(levels, work) else { return };
        let shift = spectrum.exponent + FRACTION_BITS;
        let mut powers = spectrum.powers();
        for sum in &mut *sums {
            let mut power = 0_u64;
            for bin in powers.by_ref().take(band_bins) {
                power += u64::from(bin);
                keep_rolled();
            }
            let size = shift.unsigned_abs();
            let power = if shift < 0 { power.wrapping_shr(size) } else { power.wrapping_shl(size) };
            let so_far = if all_floors == 0 { 0 } else { bytemuck::cast::<_, u64>(*sum) };
            *sum = bytemuck::cast(so_far + power + floor as u64);
            keep_rolled();
        }
        all_floors += floor as u32;
        levels = levels.get(frame / 2..).or_bug();
    }
    for &mut sum in sums {
        give((log2_long(bytemuck::cast(sum)) - log2(all_floors) as i32) >> 1);
        keep_rolled();
    }
}

#[inline(always)]
fn of_first_frame<'w, const PARTS: Parts>(
    levels: &[i16],
    work: &'w mut [u32],
) -> Option<Spectrum<'w>> {
    match work.len() {
        128 if PARTS & parts::SPECTRUM_128 != 0 => {
            Some(spectrum::<128>(levels.first_chunk()?, work.first_chunk_mut()?))
        }
        256 if PARTS & parts::SPECTRUM_256 != 0 => {
            Some(spectrum::<256>(levels.first_chunk()?, work.first_chunk_mut()?))
        }
        _ => {
            holds(false);
            None
        }
    }
}

fn log2_long(mut value: u64) -> i32 {
    let mut dropped = 0;
    while value >> 32 != 0 {
        value >>= 16;
        dropped += 16;
        keep_rolled();
    }
    log2(value as u32) as i32 + 256 * dropped
}
