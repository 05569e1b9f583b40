//! Resizing by area, a row at a time.
//!
//! Along each axis a source pixel is `to` units long and a target pixel `from` units, so every
//! overlap is a whole number. A target pixel is the mean over its area, with halves rounded up.

use crate::arch::Native;
use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::operands::across::Across;
use crate::dsp::divide::Divisor;
use crate::dsp::workspace::Workspace;
use crate::error::InputError;
use crate::front_end::parts::{self, Parts, inline_if_embedded};
use crate::front_end::picture::blocks;
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::pixel_format::{PixelFormat, luma};
use crate::front_end::picture::row_sums::{self, AddRow};
use crate::front_end::picture::size::Size;

/// Above this many source pixels, 255 times their number no longer fits a u32.
const EXACT_AREA: u32 = 1 << 24;

/// What a resizer does. It is kept apart from the resizer's state, so that it is a constant in the
/// code of an embedded model.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    format: PixelFormat,
    /// The loop of a camera frame. Raw pictures have none, and call theirs directly.
    add_row: Option<AddRow>,
    left: usize,
    from_height: usize,
    to: Size,
    channels: usize,
    across: Across,
    area: Divisor,
    /// The source rows that arrive at once. If more than one, they make one target row.
    pub rows_at_once: usize,
}

impl Plan {
    /// Resizes the crop of `frame` to `to`, with `channels`. Unless it `is_any_frame`, its format
    /// and its sizes are constants.
    #[inline(always)]
    pub fn new(frame: &Frame, to: Size, channels: usize, is_any_frame: bool) -> Self {
        let from = frame.crop;
        let area = from.area() as u32;
        let mut shift = 0;
        while area >> shift > EXACT_AREA {
            shift += 1;
        }
        // The compiler's division is free for constants, but large on a core with no instruction.
        let divide = |dividend: u32, divisor: u32| match is_any_frame {
            false => dividend / divisor.max(1),
            true => Native::quotient(dividend, divisor),
        };
        Self {
            format: frame.format,
            add_row: is_any_frame.then_some(frame.add_row),
            left: frame.left,
            from_height: from.height,
            to,
            channels,
            across: Across::new(from.width, to.width, shift, divide),
            area: Divisor::new(area.wrapping_shr(shift), divide),
            rows_at_once: 1,
        }
    }

    /// The same for a whole picture with no gaps, several of whose rows can arrive at once.
    #[inline(always)]
    pub fn for_whole<const PARTS: Parts>(frame: &Frame, to: Size, channels: usize) -> Self {
        let ratio = frame.crop.width / to.width.max(1);
        let in_blocks = frame.format == PixelFormat::Grey
            && blocks::RATIOS.contains(&ratio)
            && frame.crop.equals(Size { width: ratio * to.width, height: ratio * to.height });
        let rows_at_once = if in_blocks { ratio } else { 1 };
        Self { rows_at_once, ..Self::new(frame, to, channels, PARTS & parts::FRAMES != 0) }
    }

    /// A word for each target column and each channel that is read.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.to.width * if self.format.is_read_as_grey(self.channels) { 1 } else { 3 }
    }
}

pub(super) struct Resizer<'w> {
    sums: &'w mut [u32],
    /// The height still missing from the target row.
    missing: usize,
    /// The height of the source row that is not yet used.
    unused: usize,
}

impl<'w> Resizer<'w> {
    /// Every later call must be given the same `plan`.
    #[inline(always)]
    pub fn new(plan: &Plan, work: &mut Workspace<'w>) -> Self {
        Self { sums: work.zeros(plan.words()), missing: plan.from_height, unused: plan.to.height }
    }

    /// Adds a source row until a target row is complete, and then writes that to `out` and returns
    /// true. Call it with the same row until it returns false. Unless it `MAY_BE_FRAME`, the row is
    /// one of the model's own picture.
    #[inline(always)]
    pub fn fill_row<const PARTS: Parts, const MAY_BE_FRAME: bool>(
        &mut self,
        plan: &Plan,
        row: &[u8],
        out: &mut [u8],
    ) -> bool {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || {
                if PARTS & parts::BLOCKS != 0 && plan.rows_at_once > 1 {
                    // The first call uses the rows up, and the second says so.
                    self.unused = if self.unused == 0 { 1 } else { 0 };
                    if self.unused == 0 {
                        blocks::shrink(plan.rows_at_once, row, out);
                    }
                    return self.unused == 0;
                }
                let is_any_frame =
                    PARTS & parts::FRAMES != 0 && (MAY_BE_FRAME || PARTS == parts::ALL);
                let height = self.unused.min(self.missing);
                let grey = PARTS & parts::COLOUR == 0 && !is_any_frame
                    || plan.format.is_read_as_grey(plan.channels);
                if height > 0 {
                    let across = plan.across.with_height(height as u32);
                    match plan.add_row {
                        Some(add) if is_any_frame => add(&across, row, plan.left, self.sums),
                        _ if is_any_frame => _ = holds(false),
                        _ if grey => row_sums::add_grey(&across, row, 0, self.sums),
                        _ => row_sums::add_triples(&across, row, 0, self.sums),
                    }
                }
                self.unused -= height;
                self.missing -= height;
                if self.missing > 0 {
                    self.unused = plan.to.height;
                    return false;
                }
                self.missing = plan.from_height;
                if is_any_frame && plan.format == PixelFormat::Bgr888 {
                    for [first, _, third] in triples(self.sums) {
                        core::mem::swap(first, third);
                        keep_rolled();
                    }
                }
                self.write_row(
                    plan.area,
                    grey,
                    PARTS & parts::COLOUR != 0 && (PARTS != parts::ALL || plan.channels == 3),
                    out,
                );
                true
            },
        )
    }

    /// Writes the means of a complete target row, and clears its sums.
    #[inline(always)]
    fn write_row(&mut self, area: Divisor, from_grey: bool, to_colour: bool, out: &mut [u8]) {
        let mean = |sum: &mut u32| {
            keep_rolled();
            area.mean(core::mem::take(sum))
        };
        let out = opaque_slice(out);
        match (from_grey, to_colour) {
            (true, false) | (false, true) => {
                for (out, sum) in out.iter_mut().zip(&mut *self.sums) {
                    *out = mean(sum);
                }
            }
            (true, true) => {
                for (out, sum) in triples(out).zip(&mut *self.sums) {
                    *out = [mean(sum); 3];
                }
            }
            (false, false) => {
                for (out, [red, green, blue]) in out.iter_mut().zip(triples(self.sums)) {
                    *out = luma([mean(red), mean(green), mean(blue)]);
                }
            }
        }
    }
}

/// Unlike `as_chunks_mut`, it does not divide, which is slow and large on the M0.
#[inline(always)]
fn triples<T>(mut values: &mut [T]) -> impl Iterator<Item = &mut [T; 3]> {
    core::iter::from_fn(move || {
        let (triple, rest) = core::mem::take(&mut values).split_first_chunk_mut()?;
        values = rest;
        Some(triple)
    })
}

/// Resizes a frame by area to `width` × `height` with 1 or 3 `channels`, exactly as a model does.
/// Colour is resized first, and then turned to grey by Rec. 601.
///
/// `work` needs `3 * width` words, or `width` if the frame is grey.
///
/// ```
/// use plr_infer::{Frame, PixelFormat};
///
/// let checkerboard = [0, 255, 0, 255, 255, 0, 255, 0, 0, 255, 0, 255, 255, 0, 255, 0];
/// let mut small = [0; 4];
/// let frame = Frame::new(PixelFormat::Grey, 4, 4);
/// plr_infer::resize(&frame, &checkerboard, 2, 2, 1, &mut [0; 6], &mut small)?;
/// assert_eq!(small, [128; 4]);
/// # Ok::<(), plr_infer::InputError>(())
/// ```
pub fn resize(
    frame: &Frame,
    bytes: &[u8],
    width: usize,
    height: usize,
    channels: usize,
    work: &mut [u32],
    out: &mut [u8],
) -> Result<(), InputError> {
    frame.check()?;
    let to = Size { width, height };
    if !to.is_within(Size::new(65_535, 65_535)) || !matches!(channels, 1 | 3) {
        return Err(InputError::InvalidFrame);
    }
    let expected = to.area().saturating_mul(channels);
    if out.len() != expected {
        return Err(InputError::WrongLength { expected, found: out.len() });
    }
    let plan = Plan::new(frame, to, channels, true);
    let mut resizer = Resizer::new(&plan, &mut Workspace::new(work, plan.words())?);
    let mut targets = out.chunks_mut((width * channels).max(1));
    let mut target = targets.next().or_bug();
    let cropped = frame.cropped_rows();
    for row in frame.rows(bytes)?.take(cropped.end).skip(cropped.start) {
        while resizer.fill_row::<{ parts::ALL }, true>(&plan, row, target) {
            // After the last target there is none, and the resizer completes no more.
            target = targets.next().unwrap_or_default();
        }
    }
    Ok(())
}
