//! Carries a picture's rows through resizing and the front ends.

use super::edges::Edges;
use super::means::{self, Means};
use super::resizer::{Plan, Resizer};
use super::workspace::{Workspace, words_for};
use super::{Frame, Input, PixelFormat, inline_if_embedded, uses};
use crate::InputError;
use crate::assembly::{keep_rolled, opaque};

/// One picture on its way to features. All of its buffers are parts of the workspace.
pub(crate) struct Pipeline<'w> {
    /// With the resized row that it fills. `None` if rows arrive as the front ends take them.
    resizer: Option<(Plan, Resizer<'w>, &'w mut [u8])>,
    front_ends: FrontEnds<'w>,
}

struct FrontEnds<'w> {
    input: &'w Input<'w>,
    means: Option<Means<'w>>,
    edges: Option<Edges<'w>>,
    /// The means, and then two bytes for each edge feature, which shrink to one at the end.
    features: &'w mut [u8],
}

impl<'w> Pipeline<'w> {
    /// The workspace needed when the resizer reads `read` channels, or with 0 when there is none.
    pub(super) const fn words(input: &Input<'_>, read: usize) -> usize {
        let resized_row =
            if read > 0 { words_for(input.picture.width * input.channels) } else { 0 };
        read * input.picture.width
            + resized_row
            + Means::words(input)
            + Edges::words(input)
            + words_for(FrontEnds::gap(input) + FrontEnds::feature_bytes(input))
    }

    /// The features of a raw picture, whose length has been checked.
    #[inline(always)]
    pub(super) fn whole<const USES: u8>(
        input: &Input<'_>,
        raw: &[u8],
        work: &'w mut [u32],
    ) -> Result<&'w [u8], InputError> {
        let frame = Frame::new(PixelFormat::of(input), input.source.width, input.source.height);
        let mut pipeline = Pipeline::start::<USES>(input, &frame, true, work)?;
        let rows_at_once = pipeline.resizer.as_ref().map_or(1, |(plan, ..)| plan.rows_at_once);
        let mut rest = raw.get(..opaque(raw.len())).unwrap_or_default();
        while let Some((row, after)) =
            rest.split_at_checked((rows_at_once * frame.row_bytes()).max(1))
        {
            rest = after;
            pipeline.push::<USES>(row);
            keep_rolled();
        }
        pipeline.finish::<USES>();
        // The features lie first in the workspace, which outlives `input`.
        let features = FrontEnds::features(input, &mut Workspace::new(work, work.len())?);
        Ok(features.get(..input.features()).unwrap_or_default())
    }

    /// Prepares for the rows of a camera frame's crop.
    pub fn for_frame<const USES: u8>(
        input: &'w Input<'w>,
        frame: &Frame,
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
        if USES & (uses::MEANS | uses::EDGES) == 0 || input.is_sensor() {
            return Err(InputError::NeedsRow);
        }
        frame.check()?;
        Self::start::<USES>(input, frame, false, work)
    }

    #[inline(always)]
    fn start<const USES: u8>(
        input: &'w Input<'w>,
        frame: &Frame,
        is_whole: bool,
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
        inline_if_embedded::<USES, _>(
            #[inline(always)]
            || Self::arrange::<USES>(input, frame, is_whole, work),
        )
    }

    #[inline(always)]
    fn arrange<const USES: u8>(
        input: &'w Input<'w>,
        frame: &Frame,
        is_whole: bool,
        work: &'w mut [u32],
    ) -> Result<Self, InputError> {
        let is_ready = frame.format == PixelFormat::of(input)
            && frame.left == 0
            && frame.crop.equals(input.picture);
        let read = match USES & uses::RESIZE == 0 || is_ready {
            true => 0,
            false if frame.format.is_read_as_grey(input.channels) => 1,
            false => 3,
        };
        let mut work = Workspace::new(work, Self::words(input, read))?;
        let features = FrontEnds::features(input, &mut work);
        let (mut means, mut edges, mut resizer) = (None, None, None);
        if USES & uses::MEANS != 0 && input.mean_features() > 0 {
            means = Some(Means::new::<USES>(input, &mut work));
        }
        if USES & uses::EDGES != 0 && input.edges.features() > 0 {
            edges = Some(Edges::new(input, &mut work));
        }
        if read > 0 {
            let plan = match USES & uses::BLOCKS != 0 && is_whole {
                true => Plan::for_whole(frame, input.picture, input.channels),
                false => Plan::new(frame, input.picture, input.channels),
            };
            let resized = work.bytes(input.picture.width * input.channels);
            resizer = Some((plan, Resizer::new(&plan, &mut work), resized));
        }
        Ok(Self { resizer, front_ends: FrontEnds { input, means, edges, features } })
    }

    /// Takes the next row of the crop, as the frame stores it.
    #[inline(always)]
    pub fn push<const USES: u8>(&mut self, row: &[u8]) {
        inline_if_embedded::<USES, _>(
            #[inline(always)]
            || self.carry::<USES>(row),
        )
    }

    #[inline(always)]
    fn carry<const USES: u8>(&mut self, row: &[u8]) {
        loop {
            let mut ready = row;
            let resizer = self.resizer.as_mut().filter(|_| USES & uses::RESIZE != 0);
            let is_resized = resizer.is_some();
            if let Some((plan, resizer, resized)) = resizer {
                // Without a front end, the resized rows are the features.
                if USES & (uses::EDGES | uses::MEAN_GRID) == 0 {
                    let FrontEnds { input, means, features, .. } = &mut self.front_ends;
                    if let Some(means) = means {
                        means.written.pour::<USES>(input, plan, resizer, row, features);
                    }
                    return;
                }
                if !resizer.pour::<USES>(plan, row, resized) {
                    return;
                }
                ready = resized;
            }
            // One call for both ways, because it is inlined.
            self.front_ends.push::<USES>(ready);
            if !is_resized {
                return;
            }
        }
    }

    /// The features, after the last row.
    #[inline(always)]
    pub fn finish<const USES: u8>(&mut self) -> &'w [u8] {
        inline_if_embedded::<USES, _>(
            #[inline(always)]
            || self.conclude::<USES>(),
        )
    }

    #[inline(always)]
    fn conclude<const USES: u8>(&mut self) -> &'w [u8] {
        let FrontEnds { input, edges, features, .. } = &mut self.front_ends;
        let features = core::mem::take(features);
        let (means, levels) = FrontEnds::split(input, features);
        let normalize = USES & uses::NORMALIZE != 0 && input.normalize;
        match edges {
            Some(edges) if USES & uses::EDGES != 0 => edges.finish(&input.edges, levels, normalize),
            _ if USES & uses::MEANS != 0 && normalize => means::normalize(means),
            _ => {}
        }
        features.get(..input.features()).unwrap_or_default()
    }
}

impl FrontEnds<'_> {
    /// The bytes before the means that put the levels at a multiple of two.
    const fn gap(input: &Input<'_>) -> usize {
        if input.edges.features() > 0 { input.mean_features() % 2 } else { 0 }
    }

    #[inline(always)]
    fn features<'w>(input: &Input<'_>, work: &mut Workspace<'w>) -> &'w mut [u8] {
        let bytes = work.bytes(Self::gap(input) + Self::feature_bytes(input));
        bytes.get_mut(Self::gap(input)..).unwrap_or_default()
    }

    #[inline(always)]
    fn split<'f>(input: &Input<'_>, features: &'f mut [u8]) -> (&'f mut [u8], &'f mut [u16]) {
        let (means, levels) =
            features.split_at_mut_checked(input.mean_features()).unwrap_or_default();
        (means, bytemuck::try_cast_slice_mut(levels).unwrap_or_default())
    }

    const fn feature_bytes(input: &Input<'_>) -> usize {
        input.mean_features() + 2 * input.edges.features()
    }

    #[inline(always)]
    fn push<const USES: u8>(&mut self, row: &[u8]) {
        let (mean_values, levels) = Self::split(self.input, self.features);
        if USES & uses::MEANS != 0
            && let Some(means) = &mut self.means
        {
            means.push::<USES>(self.input, row, mean_values);
        }
        if USES & uses::EDGES != 0
            && let Some(edges) = &mut self.edges
        {
            edges.push::<USES>(&self.input.edges, row, levels);
        }
    }
}
