//! Turns pooled edge levels into bytes: an optional contrast normalization, then a square root.

use super::EdgeGrid;
use crate::assembly::{keep_rolled, opaque_slice};
use crate::input::divide::quotient;

/// Keeps normalization from blowing up the noise of a flat picture.
const NOISE_LEVEL: u32 = 16;

/// 16 √i, rounded.
static ROOTS: [u8; 256] = {
    let mut roots = [0; 256];
    let mut i = 0;
    while i < 256 {
        roots[i] = (1024 * i as u32).isqrt().div_ceil(2) as u8;
        i += 1;
    }
    roots
};

/// Writes a byte for each level over the start of the levels.
#[inline(always)]
pub(super) fn to_features(grid: &EdgeGrid, normalize: bool, levels: &mut [u16]) {
    if !normalize {
        return roots(levels, grid.gain, 0, 0);
    }
    // A cell's own contrast undoes shadows; the picture's keeps empty cells empty.
    let cells = (grid.across.cells * grid.down.cells) as u32;
    let typical = quotient(total(opaque_slice(levels)), cells);
    roots(levels, grid.gain << 10, grid.directions, typical + NOISE_LEVEL);
}

#[inline(always)]
fn total(levels: &[u16]) -> u32 {
    let mut total = 0;
    for &[a, b, c, d] in levels.as_chunks().0 {
        total += u32::from(a) + u32::from(b) + u32::from(c) + u32::from(d);
        keep_rolled();
    }
    total
}

/// Scales the levels by `gain`, and writes their roots. Unless `cell_levels` is 0, each cell's
/// gain is first divided by its total plus `floor`.
#[cfg(not(kernel))]
fn roots(levels: &mut [u16], gain: u32, cell_levels: usize, floor: u32) {
    let sharing = if cell_levels == 0 { levels.len() } else { cell_levels };
    let mut start = 0;
    while let Some(these @ [_, ..]) = levels.get(start..start + sharing) {
        let gain = if cell_levels == 0 { gain } else { quotient(gain, total(these) + floor) };
        for at in start / 2..(start + sharing) / 2 {
            let pair = levels.as_chunks::<2>().0.get(at).copied().unwrap_or_default();
            if let Some(both) = levels.get_mut(at) {
                *both = u16::from_ne_bytes(pair.map(|level| root((u32::from(level) * gain) >> 8)));
            }
        }
        start += sharing;
    }
}

/// √value, saturated at 255, from the top eight bits of the value.
#[cfg(not(kernel))]
#[inline(always)]
fn root(value: u32) -> u8 {
    match value {
        0..256 => ROOTS[value as usize] >> 4,
        256..4096 => ROOTS[value as usize >> 4] >> 2,
        _ => ROOTS[(value as usize >> 8).min(255)],
    }
}

/// The same in assembly.
#[cfg(kernel)]
#[inline(always)]
#[allow(unsafe_code)]
fn roots(levels: &mut [u16], gain: u32, cell_levels: usize, floor: u32) {
    unsafe extern "C" {
        fn plr_infer_roots(_: *mut u16, end: *mut u16, _: u32, _: &[u8; 256], _: usize, _: u32);
    }
    let levels = levels.as_mut_ptr_range();
    if !levels.is_empty() {
        // SAFETY: the levels are those of a whole grid, so they are whole cells of 4 or 8.
        unsafe { plr_infer_roots(levels.start, levels.end, gain, &ROOTS, cell_levels, floor) };
    }
}
