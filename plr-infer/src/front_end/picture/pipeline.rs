//! Carries a picture's rows through resizing to its means and edges.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque};
use crate::dsp::workspace::{Workspace, words_for};
use crate::error::InputError;
use crate::front_end::parts::{self, Parts, inline_if_embedded};
use crate::front_end::picture::edges::Edges;
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::means::{self, Means};
use crate::front_end::picture::resizer::{Plan, Resizer};

/// One picture on its way to features. All of its buffers are parts of the workspace.
pub(crate) struct Pipeline<'w> {
    /// With the resized row that it fills. `None` if rows arrive as the stages take them.
    resizer: Option<(Plan, Resizer<'w>, &'w mut [u8])>,
    stages: Stages<'w>,
}

/// What takes the resized rows.
struct Stages<'w> {
    layout: &'w Layout,
    means: Option<Means<'w>>,
    edges: Option<Edges<'w>>,
    /// The means, and then two bytes for each edge feature, which shrink to one at the end.
    features: &'w mut [u8],
}

impl<'w> Pipeline<'w> {
    /// The workspace needed when the resizer reads `read` channels, or with 0 when there is none.
    pub(super) const fn words(layout: &Layout, read: usize) -> usize {
        let resized_row =
            if read > 0 { words_for(layout.resized.width * layout.channels) } else { 0 };
        read * layout.resized.width
            + resized_row
            + Means::words(layout)
            + Edges::words(layout)
            + words_for(Stages::gap(layout) + Stages::feature_bytes(layout))
    }

    /// The features of a raw picture, whose length has been checked.
    #[inline(always)]
    pub(super) fn whole<const PARTS: Parts>(
        layout: &Layout,
        raw: &[u8],
        work: &'w mut [u32],
    ) -> Result<&'w [u8], InputError> {
        let frame = Frame::new(layout.pixel_format(), layout.source.width, layout.source.height);
        let mut pipeline = Pipeline::start::<PARTS>(layout, &frame, true, work)?;
        let rows_at_once = pipeline.resizer.as_ref().map_or(1, |(plan, ..)| plan.rows_at_once);
        let mut rest = raw.get(..opaque(raw.len())).or_bug();
        while let Some((row, after)) =
            rest.split_at_checked((rows_at_once * frame.row_bytes()).max(1))
        {
            rest = after;
            pipeline.push::<PARTS>(row);
            keep_rolled();
        }
        pipeline.finish::<PARTS>();
        // The features lie first in the workspace, which outlives `layout`.
        let features = Stages::features(layout, &mut Workspace::new(work, work.len())?);
        Ok(features.get(..layout.features()).or_bug())
    }

    /// Prepares for the rows of a checked frame's crop. If `is_whole`, several may arrive at once.
    #[inline(always)]
    pub(super) fn start<const PARTS: Parts>(
        layout: &'w Layout,
        frame: &Frame,
        is_whole: bool,
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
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
                let features = Stages::features(layout, &mut work);
                let mut means = None;
                let mut edges = None;
                let mut resizer = None;
                if PARTS & parts::MEANS != 0 && layout.mean_features() > 0 {
                    means = Some(Means::new::<PARTS>(layout, &mut work));
                }
                if PARTS & parts::EDGES != 0 && layout.edges.features() > 0 {
                    edges = Some(Edges::new(layout, &mut work));
                }
                if read > 0 {
                    let plan = match PARTS & parts::BLOCKS != 0 && is_whole {
                        true => Plan::for_whole(frame, layout.resized, layout.channels),
                        false => Plan::new(frame, layout.resized, layout.channels),
                    };
                    let resized = work.bytes(layout.resized.width * layout.channels);
                    resizer = Some((plan, Resizer::new(&plan, &mut work), resized));
                }
                Ok(Self { resizer, stages: Stages { layout, means, edges, features } })
            },
        )
    }

    /// Takes the next row of the crop, as the frame stores it.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, row: &[u8]) {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || {
                loop {
                    let mut ready = row;
                    let resizer = self.resizer.as_mut().filter(|_| PARTS & parts::RESIZE != 0);
                    let is_resized = resizer.is_some();
                    if let Some((plan, resizer, resized)) = resizer {
                        // With no edges and no coarser grid, the resized rows are the features.
                        if PARTS & (parts::EDGES | parts::MEAN_GRID) == 0 {
                            let Stages { layout, means, features, .. } = &mut self.stages;
                            if let Some(means) = means {
                                means
                                    .written
                                    .push_resized::<PARTS>(layout, plan, resizer, row, features);
                            }
                            return;
                        }
                        if !resizer.fill_row::<PARTS>(plan, row, resized) {
                            return;
                        }
                        ready = resized;
                    }
                    // One call for both ways, because it is inlined.
                    self.stages.push::<PARTS>(ready);
                    if !is_resized {
                        return;
                    }
                }
            },
        )
    }

    /// The features, after the last row.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self) -> &'w [u8] {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || {
                let Stages { layout, edges, features, .. } = &mut self.stages;
                let features = core::mem::take(features);
                let (means, levels) = Stages::split(layout, features);
                let normalize = PARTS & parts::NORMALIZE != 0 && layout.normalize;
                match edges {
                    Some(edges) if PARTS & parts::EDGES != 0 => {
                        edges.finish(&layout.edges, levels, normalize)
                    }
                    _ if PARTS & parts::MEANS != 0 && normalize => means::normalize(means),
                    _ => {}
                }
                features.get(..layout.features()).or_bug()
            },
        )
    }
}

impl Stages<'_> {
    /// The bytes before the means that put the levels at a multiple of two.
    const fn gap(layout: &Layout) -> usize {
        if layout.edges.features() > 0 { layout.mean_features() % 2 } else { 0 }
    }

    #[inline(always)]
    fn features<'w>(layout: &Layout, work: &mut Workspace<'w>) -> &'w mut [u8] {
        let bytes = work.bytes(Self::gap(layout) + Self::feature_bytes(layout));
        bytes.get_mut(Self::gap(layout)..).or_bug()
    }

    #[inline(always)]
    fn split<'f>(layout: &Layout, features: &'f mut [u8]) -> (&'f mut [u8], &'f mut [u16]) {
        let (means, levels) = features.split_at_mut_checked(layout.mean_features()).or_bug();
        let levels = bytemuck::try_cast_slice_mut(levels);
        // With no edges, the empty levels may lie at an odd address, which the cast refuses.
        holds(levels.is_ok() || layout.edges.features() == 0);
        (means, levels.unwrap_or_default())
    }

    const fn feature_bytes(layout: &Layout) -> usize {
        layout.mean_features() + 2 * layout.edges.features()
    }

    #[inline(always)]
    fn push<const PARTS: Parts>(&mut self, row: &[u8]) {
        let (mean_values, levels) = Self::split(self.layout, self.features);
        if PARTS & parts::MEANS != 0
            && let Some(means) = &mut self.means
        {
            means.push::<PARTS>(self.layout, row, mean_values);
        }
        if PARTS & parts::EDGES != 0
            && let Some(edges) = &mut self.edges
        {
            edges.push::<PARTS>(&self.layout.edges, row, levels);
        }
    }
}
