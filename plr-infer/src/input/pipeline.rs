//! Carries a picture's rows through resizing and the front ends.

use super::edges::Edges;
use super::means::{self, Means};
use super::resizer::Resizer;
use super::workspace::{Workspace, words_for};
use super::{Frame, Input, PixelFormat, uses};
use crate::InputError;

/// One picture on its way to features. All of its buffers are parts of the workspace.
pub(crate) struct Pipeline<'w> {
    /// With the resized row that it fills. `None` if rows arrive as the front ends take them.
    resizer: Option<(Resizer<'w>, &'w mut [u8])>,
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
            + words_for(FrontEnds::feature_bytes(input))
    }

    /// The features of a raw picture, whose length has been checked.
    #[inline(always)]
    pub(super) fn whole<const USES: u8>(
        input: &Input<'_>,
        raw: &[u8],
        work: &'w mut [u32],
    ) -> Result<&'w [u8], InputError> {
        let frame = Frame::new(PixelFormat::of(input), input.source.width, input.source.height);
        let mut pipeline = Pipeline::start::<USES>(input, &frame, work)?;
        for row in raw.chunks(frame.row_bytes().max(1)) {
            pipeline.push::<USES>(row);
        }
        let count = pipeline.finish::<USES>().len();
        // The features lie first in the workspace, which outlives `input`.
        Ok(Workspace::new(work, words_for(count))?.bytes(count))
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
        Self::start::<USES>(input, frame, work)
    }

    #[inline(always)]
    fn start<const USES: u8>(
        input: &'w Input<'w>,
        frame: &Frame,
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
        let features = work.bytes(FrontEnds::feature_bytes(input));
        let has_means = USES & uses::MEANS != 0 && input.mean_features() > 0;
        let means = has_means.then(|| Means::new(input, &mut work));
        let has_edges = USES & uses::EDGES != 0 && input.edges.features() > 0;
        let edges = has_edges.then(|| Edges::new(input, &mut work));
        let resizer = (read > 0).then(|| {
            let sums = work.words(read * input.picture.width);
            let resizer = Resizer::new(frame, input.picture, input.channels, sums);
            (resizer, work.bytes(input.picture.width * input.channels))
        });
        Ok(Self { resizer, front_ends: FrontEnds { input, means, edges, features } })
    }

    /// Takes the next row of the crop, as the frame stores it.
    pub fn push<const USES: u8>(&mut self, row: &[u8]) {
        match &mut self.resizer {
            Some((resizer, resized)) if USES & uses::RESIZE != 0 => {
                while resizer.pour::<USES>(row, resized) {
                    self.front_ends.push::<USES>(resized);
                }
            }
            _ => self.front_ends.push::<USES>(row),
        }
    }

    /// The features, after the last row.
    pub fn finish<const USES: u8>(self) -> &'w [u8] {
        let FrontEnds { input, edges, features, .. } = self.front_ends;
        let (means, levels) =
            features.split_at_mut_checked(input.mean_features()).unwrap_or_default();
        let normalize = USES & uses::NORMALIZE != 0 && input.normalize;
        match edges {
            Some(edges) if USES & uses::EDGES != 0 => edges.finish(levels, normalize),
            _ if USES & uses::MEANS != 0 && normalize => means::normalize(means),
            _ => {}
        }
        features.get(..input.features()).unwrap_or_default()
    }
}

impl FrontEnds<'_> {
    const fn feature_bytes(input: &Input<'_>) -> usize {
        input.mean_features() + 2 * input.edges.features()
    }

    fn push<const USES: u8>(&mut self, row: &[u8]) {
        let (mean_values, levels) =
            self.features.split_at_mut_checked(self.input.mean_features()).unwrap_or_default();
        if USES & uses::MEANS != 0
            && let Some(means) = &mut self.means
        {
            means.push::<USES>(row, mean_values);
        }
        if USES & uses::EDGES != 0
            && let Some(edges) = &mut self.edges
        {
            edges.push(row, USES & uses::COLOUR != 0 && self.input.channels == 3, levels);
        }
    }
}
