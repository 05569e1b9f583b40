//! A channel's power in equal bands. No file may ask for it until the FFT is there.

use crate::front_end::parts::{self, Parts};

pub(super) const fn suits(frame: usize, bands: usize) -> bool {
    frame == 0 && bands == 0
}

pub(super) const fn words(_: usize, _: usize) -> usize {
    0
}

pub(super) const fn parts(_: usize) -> Parts {
    parts::SPECTRUM
}

pub(super) fn give<const PARTS: Parts>(
    _: &[i16],
    _: usize,
    _: usize,
    _: &mut [u32],
    _: &mut dyn FnMut(i32),
) {
}
