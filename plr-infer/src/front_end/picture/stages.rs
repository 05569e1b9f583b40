//! What takes the resized rows, and where the features lie.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque};
use crate::dsp::workspace::{Workspace, words_for};
use crate::front_end::parts::{self, Parts, inline_if_embedded};
use crate::front_end::picture::contrast::Contrast;
use crate::front_end::picture::counts::Counts;
use crate::front_end::picture::edges::Edges;
use crate::front_end::picture::halves::Halves;
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::means::{self, Means};

/// Local contrast feeds the edges, or the means if there are no edges. All else takes the rows as
/// they are.
#[derive(Default)]
pub(super) struct Stages<'w> {
    pub means: Option<Means<'w>>,
    edges: Option<Edges<'w>>,
    contrast: Option<Contrast<'w>>,
    halves: Option<Halves<'w>>,
    counts: Option<Counts<'w>>,
    /// The means, and then two bytes for each edge feature, which shrink to one at the end. The
    /// counts then follow them.
    pub features: &'w mut [u8],
}

impl<'w> Stages<'w> {
    #[inline(always)]
    pub const fn words(layout: &Layout) -> usize {
        Means::words(layout)
            + Edges::words(layout)
            + Contrast::words(layout)
            + Halves::words(layout)
            + Counts::words(layout)
            + words_for(gap(layout) + room(layout))
    }

    #[inline(always)]
    pub fn start<const PARTS: Parts>(&mut self, layout: &Layout, work: &mut Workspace<'w>) {
        self.features = Self::features(layout, work);
        if PARTS & parts::MEANS != 0 && layout.mean_features() > 0 {
            self.means = Some(Means::new::<PARTS>(layout, work));
        }
        if PARTS & parts::EDGES != 0 && layout.edges.features() > 0 {
            self.edges = Some(Edges::new::<PARTS>(layout, work));
        }
        if PARTS & parts::CONTRAST != 0 && layout.contrast_side() > 0 {
            self.contrast = Some(Contrast::new(layout, work));
        }
        if PARTS & parts::HALVES != 0 && layout.extension.half_planes() > 0 {
            self.halves = Some(Halves::new::<PARTS>(layout, work));
        }
        if PARTS & parts::COUNTS != 0 && layout.extension.count_features() > 0 {
            self.counts = Some(Counts::new(layout, work));
        }
    }

    #[inline(always)]
    fn features<'f>(layout: &Layout, work: &mut Workspace<'f>) -> &'f mut [u8] {
        let bytes = work.bytes(gap(layout) + room(layout));
        bytes.get_mut(gap(layout)..).or_bug()
    }

    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, layout: &Layout, row: &[u8]) {
        if PARTS & parts::CONTRAST == 0 {
            return self.advance::<PARTS>(layout, Some(row));
        }
        // The contrast catches up after the last row. One call serves both, because it is inlined,
        // and the row is hidden so that the compiler makes no copy of the first turn.
        let mut row = row;
        loop {
            self.advance::<PARTS>(
                layout,
                Some(*core::hint::black_box(&mut row)).filter(|row| !row.is_empty()),
            );
            if !self.contrast.as_ref().is_some_and(|contrast| contrast.is_behind(layout)) {
                return;
            }
            row = &[];
        }
    }

    /// Takes the picture's next row, or with `None` lets the contrast catch up by one.
    #[inline(always)]
    fn advance<const PARTS: Parts>(&mut self, layout: &Layout, row: Option<&[u8]>) {
        inline_if_embedded::<PARTS, _>(
            #[inline(always)]
            || self.hand_out::<PARTS>(layout, row),
        );
    }

    #[inline(always)]
    fn hand_out<const PARTS: Parts>(&mut self, layout: &Layout, row: Option<&[u8]>) {
        if !holds(self.features.len() >= feature_bytes(layout)) {
            return;
        }
        let (mean_values, levels, half_levels) = split::<PARTS>(layout, self.features);
        let compared = match &mut self.contrast {
            Some(contrast) if PARTS & parts::CONTRAST != 0 => contrast.push::<PARTS>(layout, row),
            _ => row,
        };
        let feeds_means = PARTS & parts::CONTRAST != 0 && layout.edges.features() == 0;
        if PARTS & parts::MEANS != 0
            && let Some(means) = &mut self.means
            && let Some(row) = if feeds_means { compared } else { row }
        {
            means.push::<PARTS>(layout, row, mean_values);
        }
        // Each stage is borrowed only where it is used. An optional reference that lives longer
        // keeps the compiler from seeing an embedded model's sizes.
        if PARTS & parts::EDGES != 0
            && let Some(edges) = &mut self.edges
            && let Some(row) = compared
        {
            edges.push::<PARTS>(&layout.edges, row, levels);
        }
        if PARTS & parts::HALVES != 0
            && let Some(halves) = &mut self.halves
            && let Some(row) = row
        {
            halves.push::<PARTS>(layout, row, half_levels);
        }
        if PARTS & parts::COUNTS != 0
            && let Some(counts) = &mut self.counts
            && let Some(row) = row
        {
            counts.push::<PARTS>(layout, row);
        }
    }

    /// The features, after the last row.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, layout: &Layout) -> &'w [u8] {
        let features = core::mem::take(&mut self.features);
        let (means, levels, _) = split::<PARTS>(layout, features);
        if PARTS & parts::GAMMA != 0 && layout.extension.gamma {
            means::take_roots(means);
        }
        let normalization = layout.normalization().filter(|_| PARTS & parts::NORMALIZE != 0);
        match &mut self.edges {
            Some(edges) if PARTS & parts::EDGES != 0 => {
                edges.finish::<PARTS>(&layout.edges, levels, normalization)
            }
            _ if PARTS & parts::MEANS != 0 && normalization.is_some() => means::normalize(means),
            _ => {}
        }
        if PARTS & parts::HALVES != 0 && self.halves.is_some() {
            close_gaps(
                features.get_mut(layout.mean_features()..feature_bytes(layout)).or_bug(),
                layout.edges.features(),
            );
        }
        if PARTS & parts::COUNTS != 0
            && let Some(counts) = &mut self.counts
        {
            let first = layout.mean_features() + layout.edge_features();
            counts.finish::<PARTS>(layout, features.get_mut(first..).or_bug());
        }
        features.get(..layout.features()).or_bug()
    }
}

/// The bytes before the means that put the levels at a multiple of two.
const fn gap(layout: &Layout) -> usize {
    if layout.edges.features() > 0 { layout.mean_features() % 2 } else { 0 }
}

#[inline(always)]
const fn feature_bytes(layout: &Layout) -> usize {
    layout.mean_features() + 2 * layout.edge_features()
}

/// The bytes that hold those, and later the features.
#[inline(always)]
const fn room(layout: &Layout) -> usize {
    if layout.features() > feature_bytes(layout) {
        layout.features()
    } else {
        feature_bytes(layout)
    }
}

/// The means, the levels of the edges at full size, and those at half size.
#[inline(always)]
fn split<'f, const PARTS: Parts>(
    layout: &Layout,
    features: &'f mut [u8],
) -> (&'f mut [u8], &'f mut [u16], &'f mut [u16]) {
    let features = features.get_mut(..feature_bytes(layout)).or_bug();
    let (means, levels) = features.split_at_mut_checked(layout.mean_features()).or_bug();
    let levels = bytemuck::try_cast_slice_mut(levels);
    // With no edges, the empty levels may lie at an odd address, which the cast refuses.
    holds(levels.is_ok() || layout.edges.features() == 0);
    let levels = levels.unwrap_or_default();
    if PARTS & parts::HALVES == 0 {
        return (means, levels, &mut []);
    }
    let (levels, half_levels) = levels.split_at_mut_checked(layout.edges.features()).or_bug();
    (means, levels, half_levels)
}

/// Each plane's `length` features lie at the start of twice that many bytes. This joins them.
#[inline(always)]
fn close_gaps(planes: &mut [u8], length: usize) {
    let mut joined = length;
    while let Some((before, plane @ [_, ..])) = planes.split_at_mut_checked(2 * joined) {
        for (to, &from) in before.iter_mut().skip(joined).take(opaque(length)).zip(&*plane) {
            *to = from;
            keep_rolled();
        }
        joined += length;
    }
}
