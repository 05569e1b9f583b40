//! Runs the filters on frames as they arrive.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;
use crate::arch::operands::dense::Dense;
use crate::arch::{Native, portable};
use crate::dsp::shift::shift_down;
use crate::dsp::workspace::Workspace;
use crate::front_end::filters::fields::MAX_LAYERS;
use crate::front_end::filters::layout::Filters;
use crate::front_end::filters::pool::Pool;
use crate::front_end::parts::{self, Parts};
use crate::layers::kernel;

/// The frames that each layer still needs, and the windows under way.
pub(crate) struct FilterRun<'w> {
    filters: &'w Filters<'w>,
    /// Each layer's last frames, oldest first, and then the last layer's column.
    history: &'w mut [u8],
    /// The bytes that each layer holds.
    filled: [u16; MAX_LAYERS],
    /// The bytes at which the first layer is full.
    first_bytes: u16,
    pool: Pool<'w>,
}

impl<'w> FilterRun<'w> {
    /// Takes the filters' `words` of `work`. With `single`, only the first window is pooled.
    #[inline(always)]
    pub fn start(filters: &'w Filters<'w>, work: &mut Workspace<'w>, single: bool) -> Self {
        Self {
            filters,
            history: work.bytes(filters.history_bytes as usize + filters.features()),
            filled: [0; MAX_LAYERS],
            first_bytes: filters.first_bytes() as u16,
            pool: Pool::new(filters, work, single),
        }
    }

    /// Forgets every frame.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.filled = [0; MAX_LAYERS];
        self.pool.reset();
    }

    /// Where the next bytes go, up to the first layer's next column. It is empty if there are no
    /// filters.
    #[inline(always)]
    pub fn room(&mut self) -> &mut [u8] {
        self.history.get_mut(self.filled[0].into()..self.first_bytes.into()).or_bug()
    }

    /// Takes in the first `count` bytes of the [`room`](Self::room), at least one.
    #[inline(always)]
    pub fn advance<const PARTS: Parts>(&mut self, count: usize) {
        self.filled[0] += count as u16;
        if self.filled[0] == self.first_bytes {
            self.make_columns::<PARTS>();
        }
    }

    /// Takes in one frame.
    #[inline(always)]
    pub fn push<const PARTS: Parts>(&mut self, frame: &[u8]) {
        for (place, &byte) in self.room().iter_mut().zip(frame) {
            *place = byte;
            keep_rolled();
        }
        self.advance::<PARTS>(frame.len());
    }

    /// Gives each unit's pooled value in sixteenths. Call it once at the end of every window.
    #[inline(always)]
    pub fn pool<const PARTS: Parts>(&mut self, give: &mut dyn FnMut(i32)) {
        self.pool.finish::<PARTS>(self.filters, give);
    }

    /// Makes a column of the first layer, and of each layer that this fills in turn.
    #[inline(never)]
    fn make_columns<const PARTS: Parts>(&mut self) {
        let mut walk = self.filters.walk();
        let mut history = &mut *self.history;
        let mut filled = &mut self.filled[..];
        while let (Some(layer), [own, later @ ..]) = (walk.next(), filled) {
            let shape = layer.dense.shape();
            if usize::from(*own) < shape.features {
                return;
            }
            let frames = history.split_off_mut(..shape.features.next_multiple_of(4)).or_bug();
            let frames = frames.get_mut(..shape.features).or_bug();
            // After the last layer, only its column is left.
            let start = match later.first_mut() {
                Some(next) if history.len() > shape.units => {
                    core::mem::replace(next, *next + shape.units as u16).into()
                }
                _ => 0,
            };
            let column = history.get_mut(start..start + shape.units).or_bug();
            project::<PARTS>(&layer.dense, frames, column);
            shift_down(frames, layer.stride_bytes);
            *own -= layer.stride_bytes as u16;
            filled = later;
            keep_rolled();
        }
        self.pool.add::<PARTS>(self.filters, history);
    }
}

#[inline(always)]
fn project<const PARTS: Parts>(dense: &Dense<'_>, frames: &[u8], column: &mut [u8]) {
    if PARTS & parts::ANY_ORDER != 0 && !kernel::is_tuned(dense, dense.is_aligned()) {
        return portable::column::column(dense, frames, Native::total(frames), column);
    }
    match dense.shape().bits {
        8 if PARTS & parts::FILTERS_8 != 0 => Native::column::<8>(dense, frames, column),
        4 if PARTS & parts::FILTERS_4 != 0 => Native::column::<4>(dense, frames, column),
        2 if PARTS & parts::FILTERS_2 != 0 => Native::column::<2>(dense, frames, column),
        _ => _ = holds(false),
    }
}
