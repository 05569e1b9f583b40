//! Local contrast: how much brighter each pixel is than its neighbourhood, whatever the light.
//!
//! With p a pixel plus 1 and m the mean of those around it, the result is tanh(3 ln(p/m)) on a scale
//! of 0 to 255. That is 255 p⁶/(p⁶ + m⁶), so one division and a table give it.

use crate::arch::Native;
use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque, opaque_slice};
use crate::arch::loops::Loops;
use crate::dsp::workspace::{Workspace, words_for};
use crate::front_end::parts::{self, Parts};
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::pixel_format::luma;

/// The index into [`CURVE`] of a pixel that equals its neighbourhood.
const EVEN: u32 = 128;

/// The contrast for each p/m up to 2, beyond which it hardly grows.
static CURVE: [u8; 256] = {
    let mut curve = [0; 256];
    let mut ratio = 0;
    while ratio < 256 {
        let own = (ratio as u64).pow(6);
        let both = own + (EVEN as u64).pow(6);
        curve[ratio] = ((255 * own + both / 2) / both) as u8;
        ratio += 1;
    }
    curve
};

/// Keeps as many rows as the square has, and lags half a square behind the rows that arrive.
pub(super) struct Contrast<'w> {
    /// The rows in grey. The newest takes the place of the oldest.
    ring: &'w mut [u8],
    /// Each column's sum over the ring, with the border repeated for half a square at both ends.
    columns: &'w mut [u16],
    out: &'w mut [u8],
    /// The place in the ring of the next row.
    next: u8,
    /// The rows in the ring.
    filled: u8,
    /// The calls of `push` so far.
    pushed: u16,
}

impl<'w> Contrast<'w> {
    #[inline(always)]
    pub const fn words(layout: &Layout) -> usize {
        let (side, width) = (layout.contrast_side(), layout.resized.width);
        if side == 0 {
            return 0;
        }
        words_for(side * width) + words_for(2 * (width + side - 1)) + words_for(width)
    }

    #[inline(always)]
    pub fn new(layout: &Layout, work: &mut Workspace<'w>) -> Self {
        let (side, width) = (layout.contrast_side(), layout.resized.width);
        let words = Self::words(layout);
        let mut work = Workspace::from(work.zeros(words));
        let ring = work.bytes(side * width);
        let columns = bytemuck::try_cast_slice_mut(work.bytes(2 * (width + side - 1))).or_bug();
        Self { ring, columns, out: work.bytes(width), next: 0, filled: 0, pushed: 0 }
    }

    /// Whether the picture has ended, and rows of contrast are still to come.
    #[inline(always)]
    pub fn is_behind(&self, layout: &Layout) -> bool {
        usize::from(self.pushed).wrapping_sub(layout.resized.height) < layout.contrast_lag()
    }

    /// Takes the picture's next row, and gives the next row of contrast once there is one. After
    /// the last row, calls with `None` give the rest.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(
        &mut self,
        layout: &Layout,
        row: Option<&[u8]>,
    ) -> Option<&[u8]> {
        let (side, width) = (layout.contrast_side(), layout.resized.width);
        // Known lengths spare an embedded model every later check.
        let lengths = [self.out.len(), self.ring.len(), self.columns.len()];
        if !holds(
            lengths[0] == width && lengths[1] == side * width && lengths[2] == width + side - 1,
        ) {
            return None;
        }
        self.pushed += 1;
        let out = opaque_slice(self.out).iter_mut();
        match row {
            Some(row) if PARTS & parts::COLOUR != 0 && layout.channels == 3 => {
                for (grey, &rgb) in out.zip(row.as_chunks().0) {
                    *grey = luma(rgb);
                    keep_rolled();
                }
            }
            _ => {
                // The last row is also the ones below itself.
                let newest = place_before(self.next, 1, side) * width;
                for (grey, &pixel) in out.zip(row.or(self.ring.get(newest..)).or_bug()) {
                    *grey = pixel;
                    keep_rolled();
                }
            }
        }
        // The first row is also the ones above itself.
        let repeats = if self.filled == 0 { side / 2 + 1 } else { 1 };
        for _ in 0..opaque(repeats) {
            self.enter(side);
            keep_rolled();
        }
        if usize::from(self.filled) < side {
            return None;
        }
        let middle = place_before(self.next, side / 2 + 1, side) * width;
        compare(side, self.ring.get(middle..).or_bug(), self.columns, self.out);
        Some(self.out)
    }

    /// Puts the row in `out` into the ring.
    #[inline(always)]
    fn enter(&mut self, side: usize) {
        let oldest = self.ring.get_mut(usize::from(self.next) * self.out.len()..).or_bug();
        let columns = self.columns.get_mut(side / 2..).or_bug();
        for ((new, old), column) in opaque_slice(self.out).iter().zip(oldest).zip(columns) {
            *column = *column + u16::from(*new) - u16::from(core::mem::replace(old, *new));
            keep_rolled();
        }
        self.next = if usize::from(self.next) + 1 == side { 0 } else { self.next + 1 };
        self.filled = (self.filled + 1).min(side as u8);
    }
}

/// The place in a ring of `side` rows that lies `steps` before `place`.
#[inline(always)]
fn place_before(place: u8, steps: usize, side: usize) -> usize {
    let place = usize::from(place);
    if place < steps { place + side - steps } else { place - steps }
}

/// Writes the contrast of each pixel of `middle` with the sum of `side` columns around it.
#[inline(always)]
fn compare(side: usize, middle: &[u8], columns: &mut [u16], out: &mut [u8]) {
    match columns {
        [before, first, ..] if side == 3 => *before = *first,
        [far, before, first, ..] => [*far, *before] = [*first; 2],
        _ => {}
    }
    match columns {
        [.., last, after] if side == 3 => *after = *last,
        [.., last, after, far] => [*after, *far] = [*last; 2],
        _ => {}
    }
    let area = (side * side) as u32;
    let (start, entering) = columns.split_at_checked(side - 1).or_bug();
    // Each pixel counts one more, so that black has a ratio too.
    let mut total = area;
    for &column in start {
        total += u32::from(column);
        keep_rolled();
    }
    let window = entering.iter().zip(&*columns);
    for ((out, &pixel), (&entering, &leaving)) in
        opaque_slice(out).iter_mut().zip(middle).zip(window)
    {
        total += u32::from(entering);
        let ratio = Native::quotient(EVEN * area * (u32::from(pixel) + 1) + total / 2, total);
        *out = CURVE[ratio.min(255) as usize];
        total -= u32::from(leaving);
        keep_rolled();
    }
}
