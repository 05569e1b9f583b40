//! The pixel front end: the picture's mean values on a grid.

use super::divide::quotient;
use super::resizer::{Plan, Resizer};
use super::workspace::Workspace;
use super::{Frame, Input, PixelFormat, Size, uses};
use crate::assembly::{keep_rolled, opaque_slice};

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
    pub fn pour<const USES: u8>(
        &mut self,
        input: &Input<'_>,
        plan: &Plan,
        resizer: &mut Resizer<'_>,
        row: &[u8],
        features: &mut [u8],
    ) {
        while let Some(out) = self.next_row(input, features)
            && resizer.pour::<USES>(plan, row, out)
        {
            self.0 += out.len();
        }
    }

    #[inline(always)]
    fn next_row<'f>(&self, input: &Input<'_>, features: &'f mut [u8]) -> Option<&'f mut [u8]> {
        features.get_mut(self.0..self.0 + input.means.width * input.channels)
    }
}

impl<'w> Means<'w> {
    pub const fn words(input: &Input<'_>) -> usize {
        if input.means.equals(input.picture) { 0 } else { input.means.width * input.channels }
    }

    #[inline(always)]
    pub fn new<const USES: u8>(input: &Input<'_>, work: &mut Workspace<'w>) -> Self {
        let mut resizer = None;
        if USES & uses::MEAN_GRID != 0 && Self::words(input) > 0 {
            let Size { width, height } = input.picture;
            let frame = Frame::new(PixelFormat::of(input), width, height);
            let plan = Plan::new(&frame, input.means, input.channels);
            resizer = Some((plan, Resizer::new(&plan, work)));
        }
        Self { resizer, written: Written(0) }
    }

    /// Takes the picture's next row.
    #[inline(always)]
    pub fn push<const USES: u8>(&mut self, input: &Input<'_>, row: &[u8], features: &mut [u8]) {
        if USES & uses::MEAN_GRID != 0
            && let Some((plan, resizer)) = &mut self.resizer
        {
            self.written.pour::<USES>(input, plan, resizer, row, features);
        } else if let Some(out) = self.written.next_row(input, features) {
            for (out, &value) in opaque_slice(out).iter_mut().zip(row) {
                *out = value;
                keep_rolled();
            }
            self.written.0 += out.len();
        }
    }
}

impl PixelFormat {
    /// The format of a model's own pictures.
    pub(super) const fn of(input: &Input<'_>) -> Self {
        if input.channels == 3 { Self::Rgb888 } else { Self::Grey }
    }
}

/// Moves the mean to 128 and the mean deviation to [`CONTRAST`].
#[inline(always)]
pub(super) fn normalize(values: &mut [u8]) {
    let count = values.len() as u32;
    // Both are in sixteenths of a grey level.
    let mean = quotient(16 * crate::kernel::total(values), count);
    let values = opaque_slice(values);
    let mut deviations = 0;
    for &value in &*values {
        deviations += mean.abs_diff(16 * u32::from(value));
        keep_rolled();
    }
    let deviation = quotient(deviations, count);
    // One grey level is added, so that a flat picture's noise is not blown up without limit.
    let gain = quotient(CONTRAST << 16, deviation + 16);
    let (slope, intercept) = (16 * gain as i32, (128 << 16) + 0x8000 - (mean * gain) as i32);
    for value in values {
        *value = ((i32::from(*value) * slope + intercept) >> 16).clamp(0, 255) as u8;
        keep_rolled();
    }
}
