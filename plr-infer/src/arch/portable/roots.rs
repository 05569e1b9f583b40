//! Turns pooled edge levels into bytes, by a square root.

use crate::arch::bugs::{OrBug, holds};
use crate::arch::hints::keep_rolled;

/// 16 √i, rounded.
pub(crate) static ROOTS: [u8; 256] = {
    let mut roots = [0; 256];
    let mut i = 0;
    while i < 256 {
        roots[i] = (1024 * i as u32).isqrt().div_ceil(2) as u8;
        i += 1;
    }
    roots
};

/// The sum of the levels of whole cells.
#[inline(always)]
pub(crate) fn total(levels: &[u16]) -> u32 {
    let mut total = 0;
    for &[a, b, c, d] in levels.as_chunks().0 {
        total += u32::from(a) + u32::from(b) + u32::from(c) + u32::from(d);
        keep_rolled();
    }
    total
}

/// Whether the levels make up cells of `cell_levels`, where 0 takes them all together.
#[inline(always)]
pub(in crate::arch) fn are_whole_cells(levels: &[u16], cell_levels: usize) -> bool {
    match cell_levels {
        0 | 4 => levels.len().is_multiple_of(4),
        8 => levels.len().is_multiple_of(8),
        _ => false,
    }
}

/// Scales the levels by `gain`, and writes their roots. Unless `cell_levels` is 0, each cell's
/// gain is first divided by its total plus `floor`.
pub(in crate::arch) fn roots(levels: &mut [u16], gain: u32, cell_levels: usize, floor: u32) {
    if !holds(are_whole_cells(levels, cell_levels)) {
        return;
    }
    let sharing = if cell_levels == 0 { levels.len() } else { cell_levels };
    let mut start = 0;
    while let Some(these @ [_, ..]) = levels.get(start..start + sharing) {
        let gain = if cell_levels == 0 { gain } else { gain / (total(these) + floor).max(1) };
        for at in start / 2..(start + sharing) / 2 {
            let pair = levels.as_chunks::<2>().0.get(at).copied().or_bug();
            if let Some(both) = levels.get_mut(at) {
                *both = u16::from_ne_bytes(pair.map(|level| root((u32::from(level) * gain) >> 8)));
            }
        }
        start += sharing;
    }
}

/// √value, saturated at 255, from the top eight bits of the value.
#[inline(always)]
pub(crate) fn root(value: u32) -> u8 {
    match value {
        0..256 => ROOTS[value as usize] >> 4,
        256..4096 => ROOTS[value as usize >> 4] >> 2,
        _ => ROOTS[(value as usize >> 8).min(255)],
    }
}
