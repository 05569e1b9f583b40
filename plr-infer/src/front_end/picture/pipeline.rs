//! Carries a picture's rows through resizing to its means and edges.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque};
use crate::arch::loops::Loops;
use crate::dsp::workspace::{Workspace, words_for};
use crate::error::InputError;
use crate::front_end::parts::{self, Parts, inline_if_embedded};
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::resizer::{Plan, Resizer};
use crate::front_end::picture::stages::Stages;

/// One picture on its way to features. All of its buffers are parts of the workspace.
///
/// Its methods take the layout anew, so that it stays a constant in the code of an embedded model.
pub(crate) struct Pipeline<'w> {
    /// With the resized row that it fills. `None` if rows arrive as the stages take them.
    resizer: Option<(Plan, Resizer<'w>, &'w mut [u8])>,
    stages: Stages<'w>,
}

impl<'w> Pipeline<'w> {
    /// The workspace needed when the resizer reads `read` channels, or with 0 when there is none.
    #[inline(always)]
    pub(super) const fn words(layout: &Layout, read: usize) -> usize {
        let resized_row =
            if read > 0 { words_for(layout.resized.width * layout.channels) } else { 0 };
        read * layout.resized.width + resized_row + Stages::words(layout)
    }

    /// The features of a raw picture, whose length has been checked.
    #[inline(always)]
    pub(super) fn whole<const PARTS: Parts>(
        layout: &Layout,
        raw: &[u8],
        work: &'w mut [u32],
    ) -> Result<&'w [u8], InputError> {
        if PARTS & parts::BLOCKS != 0 && Native::HALVES_PICTURES && layout.is_only_halved() {
            // The smallest models would spend a good part of their time passing rows on.
            let features = Workspace::new(work, Self::words(layout, 1))?.bytes(layout.features());
            Native::halve_picture(raw, layout.resized.width, layout.extension.gamma, features);
            return Ok(features);
        }
        let frame = Frame::new(layout.pixel_format(), layout.source.width, layout.source.height);
        let mut pipeline = Self::idle();
        pipeline.start::<PARTS>(layout, &frame, true, work)?;
        let rows_at_once = pipeline.resizer.as_ref().map_or(1, |(plan, ..)| plan.rows_at_once);
        let mut rest = raw.get(..opaque(raw.len())).or_bug();
        while let Some((row, after)) =
            rest.split_at_checked((rows_at_once * frame.row_bytes()).max(1))
        {
            rest = after;
            pipeline.push::<PARTS>(layout, row);
            keep_rolled();
        }
        Ok(pipeline.finish::<PARTS>(layout))
    }

    /// A pipeline that has yet to be started.
    #[inline(always)]
    pub fn idle() -> Self {
        Self { resizer: None, stages: Stages::default() }
    }

    /// Prepares an idle pipeline for the rows of a checked frame's crop. If `is_whole`, several may
    /// arrive at once.
    #[inline(always)]
    pub(super) fn start<const PARTS: Parts>(
        &mut self,
        layout: &Layout,
        frame: &Frame,
        is_whole: bool,
        work: &'w mut [u32],
    ) -> Result<(), InputError> {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || {
                let is_ready = frame.format == layout.pixel_format()
                    && frame.left == 0
                    && frame.crop.equals(layout.resized);
                let read = match PARTS & parts::RESIZE == 0 || is_ready {
                    true => 0,
                    false if frame.format.is_read_as_grey(layout.channels) => 1,
                    false => 3,
                };
                let mut work = Workspace::new(work, Self::words(layout, read))?;
                self.stages.start::<PARTS>(layout, &mut work);
                if read > 0 {
                    let plan = match PARTS & parts::BLOCKS != 0 && is_whole {
                        true => Plan::for_whole::<PARTS>(frame, layout.resized, layout.channels),
                        false => Plan::new(
                            frame,
                            layout.resized,
                            layout.channels,
                            PARTS & parts::FRAMES != 0,
                        ),
                    };
                    let resized = work.bytes(layout.resized.width * layout.channels);
                    self.resizer = Some((plan, Resizer::new(&plan, &mut work), resized));
                }
                Ok(())
            },
        )
    }

    /// Takes the next row of the crop, as the frame stores it.
    #[inline(always)]
    pub(super) fn push<const PARTS: Parts>(&mut self, layout: &Layout, row: &[u8]) {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || {
                loop {
                    let mut ready = row;
                    let resizer = hidden_for_frames::<PARTS, _>(&mut self.resizer).as_mut();
                    let resizer = resizer.filter(|_| PARTS & parts::RESIZE != 0);
                    let is_resized = resizer.is_some();
                    if let Some((plan, resizer, resized)) = resizer {
                        // With no stage but the means, the resized rows are the features.
                        if PARTS
                            & (parts::EDGES | parts::CONTRAST | parts::MEAN_GRID | parts::COUNTS)
                            == 0
                        {
                            let Stages { means, features, .. } = &mut self.stages;
                            if let Some(means) = means {
                                means.written.push_resized::<PARTS, true>(
                                    layout, plan, resizer, row, features,
                                );
                            }
                            return;
                        }
                        if !resizer.fill_row::<PARTS, true>(plan, row, resized) {
                            return;
                        }
                        ready = resized;
                    }
                    // One call for both ways, because it is inlined.
                    self.stages.push::<PARTS>(layout, ready);
                    if !hidden_for_frames::<PARTS, _>(is_resized) {
                        return;
                    }
                }
            },
        )
    }

    /// The features, after the last row.
    #[inline(always)]
    pub(super) fn finish<const PARTS: Parts>(&mut self, layout: &Layout) -> &'w [u8] {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || self.stages.finish::<PARTS>(layout),
        )
    }
}

/// Hides whether a frame is resized. The compiler would else copy all the stages for each way.
#[inline(always)]
fn hidden_for_frames<const PARTS: Parts, T>(value: T) -> T {
    if PARTS & parts::FRAMES != 0 { core::hint::black_box(value) } else { value }
}
