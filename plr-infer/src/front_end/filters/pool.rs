//! Pools the last layer's columns as they come, for every window that is under way.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque_slice};
use crate::arch::loops::Loops;
use crate::arch::operands::order::GROUP_UNITS;
use crate::dsp::workspace::Workspace;
use crate::front_end::filters::fields::Pooling;
use crate::front_end::filters::layout::Filters;
use crate::front_end::parts::{self, Parts};

/// A slot for each window, with a sum or a highest byte for each unit. Slots are used in turn.
/// Every column goes to all of them, since a slot is cleared when its window starts, and is read
/// before a column past that window arrives.
pub(super) struct Pool<'w> {
    slots: &'w mut [u32],
    /// Where the slot of the next window to start lies, and that of the next to end.
    starting: usize,
    ending: usize,
    /// The words of the slots that have been started since a reset.
    started: usize,
    /// The columns that come before the next window starts.
    until_start: u32,
    step_columns: u32,
}

impl<'w> Pool<'w> {
    /// With `single`, no second window starts.
    #[inline(always)]
    pub fn new(filters: &Filters<'_>, work: &mut Workspace<'w>, single: bool) -> Self {
        let slots = work.words(usize::from(filters.slots) * filters.slot_words());
        let used = if single { filters.slot_words() } else { slots.len() };
        Self {
            slots: slots.get_mut(..used).or_bug(),
            starting: 0,
            ending: 0,
            started: 0,
            until_start: 0,
            step_columns: if single { u32::MAX } else { filters.step_columns },
        }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        self.starting = 0;
        self.ending = 0;
        self.started = 0;
        self.until_start = 0;
    }

    #[inline(always)]
    pub fn add<const PARTS: Parts>(&mut self, filters: &Filters<'_>, column: &[u8]) {
        let words = filters.slot_words();
        if self.until_start == 0 {
            self.until_start = self.step_columns;
            self.started = self.started.max(self.starting + words);
            Native::clear_words(next_slot(self.slots, &mut self.starting, words));
        }
        self.until_start -= 1;
        let mut slots = self.slots.get_mut(..self.started).or_bug();
        while let Some(slot) = slots.split_off_mut(..words.max(1)) {
            let slot = opaque_slice(slot);
            if is_max::<PARTS>(filters) {
                Native::keep_highest(slot, bytemuck::try_cast_slice(column).or_bug());
                continue;
            }
            for (sums, values) in slot
                .as_chunks_mut::<GROUP_UNITS>()
                .0
                .iter_mut()
                .zip(column.as_chunks::<GROUP_UNITS>().0)
            {
                for (sum, &value) in sums.iter_mut().zip(values) {
                    // Between two windows, a slot is added to for as long as a step lasts.
                    *sum = sum.wrapping_add(value.into());
                }
                keep_rolled();
            }
        }
    }

    /// Gives each unit's value for the window that has just ended, in sixteenths.
    #[inline(always)]
    pub fn finish<const PARTS: Parts>(&mut self, filters: &Filters<'_>, give: &mut dyn FnMut(i32)) {
        let slot = opaque_slice(next_slot(self.slots, &mut self.ending, filters.slot_words()));
        if is_max::<PARTS>(filters) {
            for &mut highest in bytes_of(slot) {
                give(16 * i32::from(highest));
                keep_rolled();
            }
        } else if let Pooling::Mean { shift } = filters.pooling {
            for &mut sum in slot {
                let scaled = sum.wrapping_shl(u32::from(shift) + 4);
                give(Native::quotient(scaled, filters.columns.into()) as i32);
                keep_rolled();
            }
        }
    }
}

#[inline(always)]
fn is_max<const PARTS: Parts>(filters: &Filters<'_>) -> bool {
    PARTS & parts::MEAN == 0 || PARTS & parts::MAX != 0 && filters.pooling == Pooling::Max
}

/// The slot that lies `at`, which then moves on to the next one.
#[inline(always)]
fn next_slot<'s>(slots: &'s mut [u32], at: &mut usize, words: usize) -> &'s mut [u32] {
    let start = *at;
    let end = start + words;
    *at = if end == slots.len() { 0 } else { end };
    slots.get_mut(start..end).or_bug()
}

#[inline(always)]
fn bytes_of(slot: &mut [u32]) -> &mut [u8] {
    bytemuck::try_cast_slice_mut(slot).or_bug()
}
