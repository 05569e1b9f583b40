//! Runs the filters on frames as they arrive.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;
use crate::arch::operands::dense::Dense;
use crate::arch::{Native, portable};
use crate::dsp::shift::shift_down;
use crate::dsp::workspace::Workspace;
use crate::front_end::filters::fields::MAX_LAYERS;
use crate::front_end::filters::layout::{Filters, Walk};
use crate::front_end::filters::pool::Pool;
use crate::front_end::parts::{self, Parts, inline_if_embedded};
use crate::layers::kernel;

/// The frames that each layer still needs, and the windows under way.
pub(crate) struct FilterRun<'w> {
    filters: &'w Filters<'w>,
    /// Each layer's last frames, oldest first, and then the last layer's column.
    history: &'w mut [u8],
    /// The bytes that each layer holds, and a 0 after the last.
    filled: [u16; MAX_LAYERS + 1],
    /// The bytes at which the first layer is full.
    first_bytes: u16,
    pool: Pool<'w>,
    /// An embedded model sets this to its own copy of [`make_columns`](Self::make_columns).
    pub embedded: fn(&mut FilterRun<'_>),
}

impl<'w> FilterRun<'w> {
    /// Takes the filters' `words` of `work`. With `single`, only the first window is pooled.
    #[inline(always)]
    pub fn start(filters: &'w Filters<'w>, work: &mut Workspace<'w>, single: bool) -> Self {
        Self {
            filters,
            history: work.bytes(filters.state_bytes()),
            filled: [0; MAX_LAYERS + 1],
            first_bytes: filters.walk().next_bytes().unwrap_or(0) as u16,
            pool: Pool::new(filters, work, single),
            embedded: |_| _ = holds(false),
        }
    }

    /// Forgets every frame.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.filled = [0; MAX_LAYERS + 1];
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
        if self.filled[0] < self.first_bytes {
            return;
        }
        if PARTS & parts::ANY_ORDER == 0 {
            return (self.embedded)(self);
        }
        inline_if_embedded::<PARTS, _>(|| self.make_columns::<PARTS>(self.filters));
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

    /// Makes a column of the first layer, and of each layer that this fills in turn. `filters` are
    /// its own: if they are a constant, so is every size in this code.
    #[inline(always)]
    pub fn make_columns<const PARTS: Parts>(&mut self, filters: &Filters<'_>) {
        let mut walk = filters.walk();
        let mut history = self.history.get_mut(..filters.state_bytes()).or_bug();
        let [first, second, third, fourth, past] = &mut self.filled;
        // Written out, so that an embedded model's layers each get their own sizes as constants.
        let reached_the_end = make_column::<PARTS>(&mut walk, &mut history, first, second)
            && make_column::<PARTS>(&mut walk, &mut history, second, third)
            && make_column::<PARTS>(&mut walk, &mut history, third, fourth)
            && make_column::<PARTS>(&mut walk, &mut history, fourth, past);
        if reached_the_end {
            self.pool.add::<PARTS>(filters, history);
        }
    }
}

/// Makes a column of the next layer, whose frames start `history`, and moves both past it. It gives
/// `false` if the layer lacks frames. `filled` counts its bytes, and `next` those of the layer after.
#[inline(always)]
fn make_column<const PARTS: Parts>(
    walk: &mut Walk<'_>,
    history: &mut &mut [u8],
    filled: &mut u16,
    next: &mut u16,
) -> bool {
    inline_if_embedded::<PARTS, _>(
        #[inline(always)]
        || {
            let Some(needed) = walk.next_bytes() else { return true };
            if usize::from(*filled) < needed {
                return false;
            }
            let Some(layer) = walk.next() else { return holds(false) };
            let units = layer.dense.shape().units;
            let frames = history.split_off_mut(..needed.next_multiple_of(4)).or_bug();
            let frames = frames.get_mut(..needed).or_bug();
            let start = usize::from(*next);
            // After the last layer, only its column is left.
            if walk.next_bytes().is_some() {
                *next += units as u16;
            }
            let Some(column) = history.get_mut(start..start + units) else { return holds(false) };
            project::<PARTS>(&layer.dense, frames, column);
            shift_down(frames, layer.stride_bytes);
            *filled -= layer.stride_bytes as u16;
            true
        },
    )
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
