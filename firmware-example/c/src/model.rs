//! The user's model, and its labels as C strings.

use core::ffi::{c_char, c_int};
use core::ptr;

include!(concat!(env!("OUT_DIR"), "/sizes.rs"));

pub static MODEL: plr_infer::Model<INPUTS, CLASSES> = plr_infer::include_model!(env!("MODEL"));

/// The classes that firmware may add.
#[cfg(any(feature = "learn", streams))]
pub const SPARE_CLASSES: usize = if cfg!(learns = "classes") { 8 } else { 0 };
#[cfg(any(feature = "learn", streams))]
pub const MOST_CLASSES: usize = match CLASSES + SPARE_CLASSES {
    wanted @ ..plr_infer::format::MAX_CLASSES => wanted,
    _ => plr_infer::format::MAX_CLASSES,
};

/// The labels where the model holds them, with a zero byte between each two.
pub const TEXT: &[u8] = MODEL.info().label_bytes();

/// Where the label after the one at `start` begins.
const fn next(mut start: usize) -> usize {
    while start < TEXT.len() && TEXT[start] != 0 {
        start += 1;
    }
    start + 1
}

const fn start_of(class: usize) -> usize {
    let mut start = 0;
    let mut passed = 0;
    while passed < class {
        start = next(start);
        passed += 1;
    }
    start
}

/// A table gives the start of every so many labels, and so has at most 32 entries.
const APART: usize = CLASSES.div_ceil(32).next_power_of_two();

/// The bytes that a place in the text needs.
const WIDTH: usize = (TEXT.len() | 1).ilog2() as usize / 8 + 1;

/// Each has its lowest byte first.
static STARTS: [[u8; WIDTH]; CLASSES.div_ceil(APART)] = {
    let mut starts = [[0; _]; _];
    let mut at = 0;
    while at < starts.len() {
        starts[at].copy_from_slice(start_of(at * APART).to_le_bytes().split_at(WIDTH).0);
        at += 1;
    }
    starts
};

/// No zero follows the last label in the model, so that one is copied.
static LAST: [u8; TEXT.len() - start_of(CLASSES - 1) + 1] = {
    let last = TEXT.split_at(start_of(CLASSES - 1)).1;
    let mut copy = [0; _];
    copy.split_at_mut(last.len()).0.copy_from_slice(last);
    copy
};

/// The label of `class`, which is below [`CLASSES`].
#[inline(always)]
pub fn label(class: usize) -> *const c_char {
    match STARTS.get(class / APART) {
        Some(start) if class != CLASSES - 1 => {
            let start = start.iter().rfold(0, |high, &low| high << 8 | usize::from(low));
            let start = (class / APART * APART..class).fold(start, |start, _| next(start));
            TEXT.as_ptr().wrapping_add(start).cast()
        }
        _ => LAST.as_ptr().cast(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn plr_c_label(index: c_int) -> *const c_char {
    if (index as usize) < CLASSES { label(index as usize) } else { ptr::null() }
}
