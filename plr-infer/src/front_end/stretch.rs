//! Turns features in sixteenths into bytes.

use crate::arch::bugs::holds;

/// The centre and the gain that only round.
const PLAIN: [u8; 2] = [128, 16];

/// Writes each value that it is given to the next of `features`. The first are stretched, each by
/// its centre and gain, so that all have a like spread.
#[inline(always)]
pub(crate) fn stretching(features: &mut [u8], stretch: &[[u8; 2]]) -> impl FnMut(i32) {
    let mut features = features.iter_mut();
    let mut stretch = stretch.iter();
    move |sixteenths| {
        let &[centre, gain] = stretch.next().unwrap_or(&PLAIN);
        let stretched = (sixteenths - 16 * i32::from(centre)) * i32::from(gain);
        match features.next() {
            Some(feature) => *feature = (128 + ((stretched + 128) >> 8)).clamp(0, 255) as u8,
            None => _ = holds(false),
        }
    }
}
