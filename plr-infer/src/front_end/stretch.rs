//! Turns features in sixteenths into bytes.

use crate::arch::Native;
use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;
use crate::arch::portable::signal::stretched;

/// The centre and the gain that only round.
const PLAIN: [u8; 2] = [128, 16];

/// Takes a window's features in their order, in sixteenths.
pub(crate) trait Sink {
    fn give(&mut self, sixteenths: i32);

    #[inline(always)]
    fn give_all(&mut self, sixteenths: &[i32]) {
        give_each(self, sixteenths);
    }
}

#[inline(always)]
fn give_each(sink: &mut (impl Sink + ?Sized), sixteenths: &[i32]) {
    for &feature in sixteenths {
        sink.give(feature);
        keep_rolled();
    }
}

impl Sink for dyn FnMut(i32) + '_ {
    fn give(&mut self, sixteenths: i32) {
        self(sixteenths);
    }
}

/// Writes each value that it is given to the next of `features`. The first are stretched, each by
/// its centre and gain, so that all have a like spread.
pub(crate) struct Stretcher<'a> {
    pub features: &'a mut [u8],
    pub stretch: &'a [[u8; 2]],
}

impl Sink for Stretcher<'_> {
    #[inline(never)]
    fn give(&mut self, sixteenths: i32) {
        let &stretch = self.stretch.split_off_first().unwrap_or(&PLAIN);
        match self.features.split_off_first_mut() {
            Some(feature) => *feature = stretched(sixteenths, stretch),
            None => _ = holds(false),
        }
    }

    #[inline(always)]
    fn give_all(&mut self, sixteenths: &[i32]) {
        let count = sixteenths.len();
        // A model need not stretch all of these.
        let Some(stretch) = self.stretch.split_off(..count) else {
            return give_each(self, sixteenths);
        };
        Native::stretch(sixteenths, stretch, self.features.split_off_mut(..count).or_bug());
    }
}
