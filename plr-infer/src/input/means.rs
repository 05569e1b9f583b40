//! The pixel front end: the picture's mean values on a grid.

use super::resizer::Resizer;
use super::workspace::Workspace;
use super::{Frame, Input, PixelFormat};

/// The mean distance from 128 that normalized pixels have.
const CONTRAST: u32 = 40;

pub(super) struct Means<'w> {
    /// `None` when the grid is the picture itself.
    resizer: Option<Resizer<'w>>,
    row_bytes: usize,
    written: usize,
}

impl<'w> Means<'w> {
    pub const fn words(input: &Input<'_>) -> usize {
        if input.means.equals(input.picture) { 0 } else { input.means.width * input.channels }
    }

    pub fn new(input: &Input<'_>, work: &mut Workspace<'w>) -> Self {
        let words = Self::words(input);
        let resizer = (words > 0).then(|| {
            let frame =
                Frame::new(PixelFormat::of(input), input.picture.width, input.picture.height);
            Resizer::new(&frame, input.means, input.channels, work.words(words))
        });
        Self { resizer, row_bytes: input.means.width * input.channels, written: 0 }
    }

    /// Takes the picture's next row.
    pub fn push<const USES: u8>(&mut self, row: &[u8], features: &mut [u8]) {
        while let Some(out) = features.get_mut(self.written..self.written + self.row_bytes) {
            let Some(resizer) = &mut self.resizer else {
                out.iter_mut().zip(row).for_each(|(out, &value)| *out = value);
                self.written += self.row_bytes;
                return;
            };
            if !resizer.pour::<USES>(row, out) {
                return;
            }
            self.written += self.row_bytes;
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
pub(super) fn normalize(values: &mut [u8]) {
    let count = (values.len() as u32).max(1);
    // Both are in sixteenths of a grey level.
    let mean = values.iter().map(|&value| 16 * u32::from(value)).sum::<u32>() / count;
    let deviation =
        values.iter().map(|&value| mean.abs_diff(16 * u32::from(value))).sum::<u32>() / count;
    // One grey level is added, so that a flat picture's noise is not blown up without limit.
    let gain = (CONTRAST << 16) / deviation.saturating_add(16);
    for value in values {
        let centred = 16 * i32::from(*value) - mean as i32;
        *value = (((centred * gain as i32 + 0x8000) >> 16) + 128).clamp(0, 255) as u8;
    }
}
