//! Edges of the picture at half its size: in grey, in red − green and in blue − yellow.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::operands::edges::Columns;
use crate::dsp::workspace::{Workspace, words_for};
use crate::front_end::parts::Parts;
use crate::front_end::picture::edge_grid::EdgeGrid;
use crate::front_end::picture::edges::Edges;
use crate::front_end::picture::layout::Layout;
use crate::front_end::picture::pixel_format::luma;

/// Halves the rows as they arrive. An odd last row or column is left out.
pub(super) struct Halves<'w> {
    /// The planes share one grid, and so one table.
    columns: Columns<'w>,
    /// The sums of an even row's pairs, which become the means once the odd row has come.
    means: &'w mut [u16],
    /// A plane's row, and then what the edges of each plane keep.
    memory: &'w mut [u32],
    received: usize,
}

impl<'w> Halves<'w> {
    #[inline(always)]
    pub const fn words(layout: &Layout) -> usize {
        let (grid, planes) = (&layout.half_edges, layout.extension.half_planes());
        if planes == 0 {
            return 0;
        }
        let width = grid.across.pixels();
        grid.across.table_words()
            + words_for(2 * width * layout.channels)
            + words_for(width)
            + planes * Edges::kept_words(grid)
    }

    #[inline(always)]
    pub fn new<const PARTS: Parts>(layout: &Layout, work: &mut Workspace<'w>) -> Self {
        let grid = &layout.half_edges;
        let mut work = Workspace::from(work.zeros(Self::words(layout)));
        let columns = Edges::list_columns::<PARTS>(grid, work.words(grid.across.table_words()));
        let means = work.bytes(2 * grid.across.pixels() * layout.channels);
        let means = bytemuck::try_cast_slice_mut(means).or_bug();
        Self { columns, means, memory: work.rest(), received: 0 }
    }

    /// Takes the picture's next row. Finished cells go to `levels`, a plane after the other. After
    /// the last row, each plane's levels become features, in the first half of the same memory.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, layout: &Layout, row: &[u8], levels: &mut [u16]) {
        let grid = &layout.half_edges;
        // Known lengths spare an embedded model every later check.
        let width = grid.across.pixels();
        let words = words_for(width) + layout.extension.half_planes() * Edges::kept_words(grid);
        if !holds(self.means.len() == width * layout.channels && self.memory.len() == words) {
            return;
        }
        let is_second = self.received % 2 == 1;
        let is_last = self.received + 1 == layout.resized.height;
        match layout.channels {
            3 => add_pairs::<3>(row, is_second, self.means),
            _ => add_pairs::<1>(row, is_second, self.means),
        }
        if is_second || is_last {
            self.each_plane::<PARTS>(layout, levels, is_second, is_last);
        }
        self.received += 1;
    }

    #[inline(always)]
    fn each_plane<const PARTS: Parts>(
        &mut self,
        layout: &Layout,
        mut levels: &mut [u16],
        has_row: bool,
        is_last: bool,
    ) {
        let mut memory = Workspace::from(&mut *self.memory);
        let row = memory.bytes(layout.half_edges.across.pixels());
        for (plane, &gain) in layout.extension.half_gains.iter().take(layout.channels).enumerate() {
            keep_rolled();
            if gain == 0 {
                continue;
            }
            let grid = EdgeGrid { gain: gain.into(), ..layout.half_edges };
            let (own, rest) = levels.split_at_mut_checked(grid.features()).or_bug();
            levels = rest;
            let mut edges = Edges::resume(&grid, self.columns, &mut memory, self.received / 2);
            if has_row {
                fill_plane(layout.channels, plane, self.means, row);
                edges.push_grey::<PARTS>(&grid, row, own);
            }
            if is_last {
                edges.finish::<PARTS>(&grid, own, layout.normalization());
            }
        }
    }
}

/// Starts the sums of blocks of four pixels with a row, or turns them into means with the second.
#[inline(always)]
fn add_pairs<const CHANNELS: usize>(row: &[u8], is_second: bool, means: &mut [u16]) {
    let pairs = row.as_chunks::<CHANNELS>().0.as_chunks::<2>().0;
    let means = means.as_chunks_mut::<CHANNELS>().0;
    for (means, [left, right]) in opaque_slice(means).iter_mut().zip(pairs) {
        for channel in 0..CHANNELS {
            let pair = u16::from(left[channel]) + u16::from(right[channel]);
            means[channel] = if is_second { (means[channel] + pair + 2) >> 2 } else { pair };
        }
        keep_rolled();
    }
}

/// Differences are halved around 128, so that they fit a byte.
#[inline(always)]
fn fill_plane(channels: usize, plane: usize, means: &[u16], row: &mut [u8]) {
    if channels == 1 {
        for (value, &mean) in opaque_slice(row).iter_mut().zip(means) {
            *value = mean as u8;
            keep_rolled();
        }
        return;
    }
    for (value, &[red, green, blue]) in opaque_slice(row).iter_mut().zip(means.as_chunks().0) {
        *value = match plane {
            0 => luma([red as u8, green as u8, blue as u8]),
            1 => ((256 + red - green) >> 1) as u8,
            _ => ((512 + 2 * blue - red - green) >> 2) as u8,
        };
        keep_rolled();
    }
}
