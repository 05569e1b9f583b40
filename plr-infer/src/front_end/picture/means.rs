//! Means: the picture's mean values on a grid.

use crate::arch::Native;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::portable::roots::ROOTS;
use crate::dsp::workspace::Workspace;
use crate::front_end::parts::{self, Parts};
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::resizer::{Plan, Resizer};
use crate::front_end::picture::size::Size;

/// The mean distance from 128 that normalized pixels have.
const CONTRAST: u32 = 40;

pub(super) struct Means<'w> {
    /// `None` when the grid is the picture itself.
    resizer: Option<(Plan, Resizer<'w>)>,
    pub written: Written,
}

/// How many of the means have been written.
pub(super) struct Written(usize);

impl Written {
    /// Writes the rows of means that `resizer` completes with this source row.
    #[inline(always)]
    pub fn push_resized<const PARTS: Parts, const MAY_BE_FRAME: bool>(
        &mut self,
        layout: &Layout,
        plan: &Plan,
        resizer: &mut Resizer<'_>,
        row: &[u8],
        features: &mut [u8],
    ) {
        while let Some(out) = self.next_row(layout, features)
            && resizer.fill_row::<PARTS, MAY_BE_FRAME>(plan, row, out)
        {
            self.0 += out.len();
        }
    }

    /// The next row of means, or `None` after the last.
    #[inline(always)]
    fn next_row<'f>(&self, layout: &Layout, features: &'f mut [u8]) -> Option<&'f mut [u8]> {
        features.get_mut(self.0..self.0 + layout.means.width * layout.channels)
    }
}

impl<'w> Means<'w> {
    #[inline(always)]
    pub const fn words(layout: &Layout) -> usize {
        if layout.means.equals(layout.resized) { 0 } else { layout.means.width * layout.channels }
    }

    #[inline(always)]
    pub fn new<const PARTS: Parts>(layout: &Layout, work: &mut Workspace<'w>) -> Self {
        let mut resizer = None;
        if PARTS & parts::MEAN_GRID != 0 && Self::words(layout) > 0 {
            let plan = plan::<PARTS>(layout);
            resizer = Some((plan, Resizer::new(&plan, work)));
        }
        Self { resizer, written: Written(0) }
    }

    /// Takes the picture's next row.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, layout: &Layout, row: &[u8], features: &mut [u8]) {
        if PARTS & parts::MEAN_GRID != 0
            && let Some((plan, resizer)) = &mut self.resizer
        {
            // The code for frames cannot see what was stored, but an embedded model's plan is a constant.
            let is_constant = PARTS & parts::FRAMES != 0 && PARTS != parts::ALL;
            let plan = if is_constant { &self::plan::<PARTS>(layout) } else { &*plan };
            self.written.push_resized::<PARTS, false>(layout, plan, resizer, row, features);
        } else if let Some(out) = self.written.next_row(layout, features) {
            for (out, &value) in opaque_slice(out).iter_mut().zip(row) {
                *out = value;
                keep_rolled();
            }
            self.written.0 += out.len();
        }
    }
}

/// How the picture becomes the grid.
#[inline(always)]
fn plan<const PARTS: Parts>(layout: &Layout) -> Plan {
    let Size { width, height } = layout.resized;
    let frame = Frame::new(layout.pixel_format_among::<PARTS>(), width, height);
    Plan::new(&frame, layout.means, layout.channels, PARTS == parts::ALL)
}

/// Replaces each value by 16 times its square root, which spreads the dark ones.
#[inline(always)]
pub(super) fn take_roots(values: &mut [u8]) {
    for value in opaque_slice(values) {
        *value = ROOTS[usize::from(*value)];
        keep_rolled();
    }
}

/// Moves the mean to 128 and the mean deviation to [`CONTRAST`].
#[inline(always)]
pub(super) fn normalize(values: &mut [u8]) {
    let count = values.len() as u32;
    // Both are in sixteenths of a grey level.
    let mean = Native::quotient(16 * Native::total(values), count);
    let values = opaque_slice(values);
    let mut deviations = 0;
    for &value in &*values {
        deviations += mean.abs_diff(16 * u32::from(value));
        keep_rolled();
    }
    let deviation = Native::quotient(deviations, count);
    // One grey level is added, so that a flat picture's noise is not blown up without limit.
    let gain = Native::quotient(CONTRAST << 16, deviation + 16);
    let slope = 16 * gain as i32;
    let intercept = (128 << 16) + 0x8000 - (mean * gain) as i32;
    for value in values {
        *value = ((i32::from(*value) * slope + intercept) >> 16).clamp(0, 255) as u8;
        keep_rolled();
    }
}
