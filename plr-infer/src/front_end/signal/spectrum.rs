//! A channel's power in equal bands, up to half the rate.
//!
//! If a step is a whole number of hops, a frame is the same in every window that holds it. Each
//! step's frames are then summed in a slot of their own, and a stream transforms only the new ones.

use crate::arch::Native;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;
use crate::dsp::spectrum::{Spectrum, spectrum};
use crate::front_end::parts::{self, Parts, when};

/// The bits after the point in a sum of powers.
const FRACTION_BITS: i32 = 4;

/// The sizes of a spectrum. All are 0 if there is none.
#[derive(Clone, Copy, Debug)]
pub struct Bands {
    frame: u16,
    bands: u8,
    /// The frames in a window, which overlap by half.
    frames: u8,
    /// The frames that a stream transforms in each step after its first window.
    new_frames: u8,
    slots: u8,
}

/// Which of each channel's slots is the oldest, and whether they hold an earlier window's frames.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    oldest: u8,
    has_frames: bool,
}

impl Bands {
    /// `None` unless frames of this length fit the window, and can have so many bands.
    pub(super) const fn new(
        frame: usize,
        bands: usize,
        window: usize,
        step: usize,
    ) -> Option<Self> {
        let hop_bits = match frame {
            0 if bands == 0 => {
                return Some(Self { frame: 0, bands: 0, frames: 0, new_frames: 0, slots: 0 });
            }
            128 => 6,
            256 => 7,
            _ => return None,
        };
        if frame > window || !bands.is_power_of_two() || bands > frame / 2 {
            return None;
        }
        let frames = (window >> hop_bits) - 1;
        let (mut new_frames, mut slots) = (frames, 1);
        let hops = step >> hop_bits;
        if hops > 0 && hops < frames && hops << hop_bits == step {
            // The slots may take as much memory as the window's levels.
            let needed = frames.div_ceil(hops);
            if 4 * needed * bands <= window {
                (new_frames, slots) = (hops, needed);
            }
        }
        Some(Self {
            frame: frame as u16,
            bands: bands as u8,
            frames: frames as u8,
            new_frames: new_frames as u8,
            slots: slots as u8,
        })
    }

    /// The features of one channel.
    pub(super) const fn features(&self) -> usize {
        self.bands as usize
    }

    const fn slot_words(&self) -> usize {
        2 * self.features()
    }

    /// The words that a channel keeps from one window to the next.
    pub(super) const fn kept_words(&self) -> usize {
        if self.slots > 1 { self.slots as usize * self.slot_words() } else { 0 }
    }

    /// The FFT's words, and a slot if none is kept.
    pub(super) const fn scratch_words(&self) -> usize {
        self.frame as usize + if self.slots > 1 { 0 } else { self.slot_words() }
    }

    pub(super) const fn parts(&self) -> Parts {
        when(self.frame == 128, parts::SPECTRUM_128) | when(self.frame == 256, parts::SPECTRUM_256)
    }

    /// With P a band's mean power over a channel's frames, it finds log₂(1 + 8P/frame)/2. `None`
    /// is a bug.
    #[inline(always)]
    pub(super) fn of<'s, const PARTS: Parts>(
        &self,
        levels: &[i16],
        progress: Progress,
        kept: &mut [u32],
        scratch: &'s mut [u32],
    ) -> Option<&'s [i32]> {
        let [frames, new_frames] = [self.frames, self.new_frames].map(usize::from);
        let frame = usize::from(self.frame);
        let (work, spare) = scratch.split_at_mut_checked(frame)?;
        let slots = if self.slots > 1 { kept } else { spare.get_mut(..self.slot_words())? };
        let known = if progress.has_frames { frames - new_frames } else { 0 };
        let mut place = usize::from(progress.oldest) * self.slot_words();
        let mut first = 0;
        while first < opaque(frames) {
            let slot = slots.get_mut(place..place + self.slot_words())?;
            if first >= known {
                Native::clear_words(slot);
            }
            for at in first.max(known)..frames.min(first + new_frames) {
                let levels = levels.get(at * frame / 2..)?;
                let spectrum = of_first_frame::<PARTS>(levels, work)?;
                Native::add_powers(spectrum.powers, spectrum.exponent + FRACTION_BITS, slot);
                keep_rolled();
            }
            place += self.slot_words();
            place = if place == slots.len() { 0 } else { place };
            first += new_frames;
            keep_rolled();
        }
        // The 1 under the logarithm, in the units of the sums.
        let band_bins = (frame / 2).wrapping_shr(self.bands.trailing_zeros());
        let floor = (frames * band_bins * frame / 8) << FRACTION_BITS;
        let found = bytemuck::try_cast_slice_mut(work.get_mut(..self.features())?).ok()?;
        Native::band_levels(slots, floor as u32, found);
        Some(found)
    }

    /// The progress after a window.
    #[inline(always)]
    pub(super) fn after(&self, progress: Progress) -> Progress {
        let next = progress.oldest + 1;
        Progress { oldest: if next < self.slots { next } else { 0 }, has_frames: true }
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
        _ => None,
    }
}
