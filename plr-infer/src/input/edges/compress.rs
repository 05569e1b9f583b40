//! Turns pooled edge levels into bytes: an optional contrast normalization, then a square root.

use super::EdgeGrid;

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

/// √value, saturated at 255, from the top eight bits of the value.
#[inline(always)]
fn root(value: u32) -> u8 {
    match value {
        0..256 => ROOTS[value as usize] >> 4,
        256..4096 => ROOTS[value as usize >> 4] >> 2,
        _ => ROOTS[(value as usize >> 8).min(255)],
    }
}

/// Reads little-endian u16 levels from `bytes`, and writes a feature for each over their start.
pub(super) fn to_features(grid: &EdgeGrid, normalize: bool, bytes: &mut [u8]) {
    let level_at =
        |bytes: &[u8], at| bytes.as_chunks().0.get(at).map_or(0, |&l| u16::from_le_bytes(l).into());
    let total = |bytes: &[u8], range: core::ops::Range<usize>| {
        range.map(|at| level_at(bytes, at)).sum::<u32>()
    };
    let cells = grid.across.cells * grid.down.cells;
    let typical =
        if normalize { total(bytes, 0..grid.features()) / (cells as u32).max(1) } else { 0 };
    for cell in 0..cells {
        let range = cell * grid.directions..(cell + 1) * grid.directions;
        let gain = if normalize {
            // A cell's own contrast undoes shadows; the picture's keeps empty cells empty.
            (grid.gain << 10) / (total(bytes, range.clone()) + typical).saturating_add(NOISE_LEVEL)
        } else {
            grid.gain
        };
        for at in range {
            let feature = root((level_at(bytes, at) * gain) >> 8);
            if let Some(byte) = bytes.get_mut(at) {
                *byte = feature;
            }
        }
    }
}
