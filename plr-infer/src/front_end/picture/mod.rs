//! The front end for pictures and camera frames: resizing, local contrast, mean values, edges and counts.

mod blocks;
mod contrast;
mod counts;
mod edge_grid;
mod edges;
pub(crate) mod frame;
mod halves;
mod layout;
mod means;
pub(crate) mod pipeline;
pub(crate) mod pixel_format;
pub(crate) mod resizer;
mod row_sums;
mod size;
mod stages;

use crate::error::{InputError, LoadError, attempt};
use crate::format::fields::Fields;
use crate::front_end::parts::{self, Parts, when};
use crate::front_end::picture::frame::Frame;
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::means::Means;
use crate::front_end::picture::pipeline::Pipeline;

/// How a picture becomes features.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    layout: Layout,
}

impl Picture {
    pub(super) const fn check(fields: &Fields<'_>) -> Result<Self, LoadError> {
        Ok(Self { layout: attempt!(Layout::check(fields)) })
    }

    pub(super) const fn inputs(&self) -> usize {
        self.layout.source.area() * self.layout.channels
    }

    pub(super) const fn features(&self) -> usize {
        self.layout.features()
    }

    /// A raw picture's width, height and channels.
    pub(crate) const fn source_size(&self) -> (usize, usize, usize) {
        (self.layout.source.width, self.layout.source.height, self.layout.channels)
    }

    pub(super) const fn parts(&self) -> Parts {
        if self.is_its_own_features() {
            return parts::NONE;
        }
        let layout = &self.layout;
        when(self.resizes(), parts::RESIZE | parts::BLOCKS)
            | when(layout.channels == 3, parts::COLOUR)
            | when(layout.mean_features() > 0, parts::MEANS)
            | when(Means::words(layout) > 0, parts::MEAN_GRID)
            | when(layout.edges.features() > 0, parts::EDGES)
            | when(layout.normalize, parts::NORMALIZE)
            | when(layout.contrast_side() > 0, parts::CONTRAST)
            | when(layout.extension.half_planes() > 0, parts::HALVES)
            | when(layout.extension.gamma, parts::GAMMA)
            | when(layout.extension.counts_colours(), parts::COLOUR_COUNTS)
            | when(layout.extension.counts_patterns(), parts::PATTERNS)
    }

    /// A frame may have any size and format, and arrives a row at a time.
    pub(super) const fn frame_parts(&self) -> Parts {
        let own = if self.is_its_own_features() { parts::MEANS } else { self.parts() };
        own & !parts::BLOCKS
            | parts::RESIZE
            | parts::FRAMES
            | when(self.layout.channels == 3, parts::COLOUR)
    }

    pub(super) const fn sample_words(&self) -> usize {
        if self.is_its_own_features() {
            return 0;
        }
        Pipeline::words(&self.layout, if self.resizes() { self.layout.channels } else { 0 })
    }

    pub(super) const fn workspace_words(&self) -> usize {
        Pipeline::words(&self.layout, 3)
    }

    /// The features of a raw picture whose length has been checked.
    #[inline(always)]
    pub(super) fn of_bytes<'w, const PARTS: Parts>(
        &self,
        pixels: &'w [u8],
        work: &'w mut [u32],
    ) -> Result<&'w [u8], InputError> {
        let has_pipeline = PARTS & (parts::MEANS | parts::EDGES | parts::COUNTS) != 0;
        if !has_pipeline || (PARTS == parts::ALL && self.is_its_own_features()) {
            return Ok(pixels);
        }
        Pipeline::whole::<PARTS>(&self.layout, pixels, work)
    }

    /// Prepares for the rows of a camera frame's crop.
    #[inline(always)]
    pub(super) fn start_frame<'w, const PARTS: Parts>(
        &'w self,
        frame: &Frame,
        work: &'w mut [u32],
        pipeline: &mut Pipeline<'w>,
    ) -> Result<(), InputError> {
        frame.check()?;
        pipeline.start::<PARTS>(&self.layout, frame, false, work)
    }

    #[inline(always)]
    pub(super) fn push_row<const PARTS: Parts>(&self, pipeline: &mut Pipeline<'_>, row: &[u8]) {
        pipeline.push::<PARTS>(&self.layout, row);
    }

    #[inline(always)]
    pub(super) fn finish_frame<'w, const PARTS: Parts>(
        &self,
        pipeline: &mut Pipeline<'w>,
    ) -> &'w [u8] {
        pipeline.finish::<PARTS>(&self.layout)
    }

    const fn resizes(&self) -> bool {
        !self.layout.source.equals(self.layout.resized)
    }

    const fn is_its_own_features(&self) -> bool {
        self.layout.is_plain() && !self.resizes() && !self.layout.extension.gamma
    }
}
