//! Calls the assembly that adds a source row to the sums of a resized row.

#[cfg(any(thumb = "dsp", thumb = "mve"))]
pub(super) mod halve;
#[cfg(thumb = "mve")]
mod helium;
#[cfg(not(thumb = "mve"))]
mod scalar;

use crate::arch::bugs::holds;
use crate::arch::operands::across::Across;
use crate::arch::operands::packing::Packing;
use crate::arch::portable;
#[cfg(thumb = "mve")]
use crate::arch::thumb::resize::helium::try_to_add;
#[cfg(not(thumb = "mve"))]
use crate::arch::thumb::resize::scalar::try_to_add;

/// What no assembly takes, such as a row that grows, takes the portable loop.
#[inline(always)]
pub(super) fn add_row(
    packing: Packing,
    across: &Across,
    row: &[u8],
    left: usize,
    sums: &mut [u32],
) {
    let end = left + across.pixels();
    let bytes = match packing {
        Packing::Yuv(_) => 4 * end.div_ceil(2),
        _ => packing.bytes() * end,
    };
    if !holds(sums.len() == across.length as usize * packing.channels() && row.len() >= bytes) {
        return;
    }
    // SAFETY: there are sums for every target, and the row has their pixels.
    if across.whole == 0 || !unsafe { try_to_add(packing, across, row, left, sums) } {
        portable::resize::add_row(packing, across, row, left, sums);
    }
}
