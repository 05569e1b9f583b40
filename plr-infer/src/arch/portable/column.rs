//! The values of all units of a projection, as the filters need them many times for each window.

use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled};
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::Order;
use crate::arch::portable::dense::unit_value;

/// The bytes of codes that a host's vector instructions take at once.
const LANES: usize = 8;
/// The most such vectors in a unit's row that the fast way takes.
const MOST_VECTORS: usize = 16;

/// Fills `column`, one value for each unit, from `features`, whose sum is `total`.
#[inline(always)]
pub(crate) fn column(dense: &Dense<'_>, features: &[u8], total: u32, column: &mut [u8]) {
    let row_bits = dense.shape.features * dense.shape.bits;
    let has_short_rows = row_bits.is_multiple_of(8) && row_bits <= 8 * LANES * MOST_VECTORS;
    if !IS_MICROCONTROLLER && dense.order == Order::Rows && has_short_rows {
        return match dense.shape.bits {
            8 => by_planes::<1>(dense, features, total, column),
            4 => by_planes::<2>(dense, features, total, column),
            _ => by_planes::<4>(dense, features, total, column),
        };
    }
    for (unit, value) in column.iter_mut().enumerate() {
        *value = unit_value(dense, unit, features, total);
        keep_rolled();
    }
}

/// Sorts the features by the place that their codes have in a byte, once for all units. A shift and
/// a mask then line up a whole vector of codes with them.
fn by_planes<const PER_BYTE: usize>(
    dense: &Dense<'_>,
    features: &[u8],
    total: u32,
    column: &mut [u8],
) {
    let row_bytes = features.len() / PER_BYTE;
    let mut planes = [[[0_u16; LANES]; PER_BYTE]; MOST_VECTORS];
    let planes = &mut planes[..row_bytes.div_ceil(LANES)];
    for (planes, features) in planes.iter_mut().zip(features.chunks(LANES * PER_BYTE)) {
        for (lane, features) in features.as_chunks::<PER_BYTE>().0.iter().enumerate().take(LANES) {
            for (plane, &feature) in planes.iter_mut().zip(features) {
                plane[lane] = feature.into();
            }
        }
    }
    let offset = dense.code_offset(total);
    for (unit, value) in column.iter_mut().enumerate() {
        // The codes that follow a row meet zeros. The last rows have too few after them.
        let codes = &dense.weights[unit * row_bytes..];
        let sum = match codes.as_chunks().0.get(..planes.len()) {
            Some(vectors) => dot(vectors, planes),
            None => {
                let mut vectors = [[0; LANES]; MOST_VECTORS];
                vectors.as_flattened_mut()[..row_bytes].copy_from_slice(&codes[..row_bytes]);
                dot(&vectors, planes)
            }
        };
        *value = dense.activate((sum as i32).wrapping_sub(offset), dense.word(unit));
    }
}

#[inline(always)]
fn dot<const PER_BYTE: usize>(vectors: &[[u8; LANES]], planes: &[[[u16; LANES]; PER_BYTE]]) -> u32 {
    let bits = 8 / PER_BYTE;
    let mask = u16::from(u8::MAX >> (8 - bits));
    let mut sums = [0_u32; LANES];
    for (codes, planes) in vectors.iter().zip(planes) {
        // The products of one byte's codes fit 16 bits together.
        let mut products = [0_u16; LANES];
        for (place, plane) in planes.iter().enumerate() {
            for lane in 0..LANES {
                let code = (u16::from(codes[lane]) >> (place * bits)) & mask;
                products[lane] = products[lane].wrapping_add(code.wrapping_mul(plane[lane]));
            }
        }
        for lane in 0..LANES {
            sums[lane] = sums[lane].wrapping_add(products[lane].into());
        }
    }
    sums.into_iter().fold(0, u32::wrapping_add)
}
