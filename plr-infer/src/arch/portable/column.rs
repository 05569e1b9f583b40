//! The values of all units of a projection, as the filters need them many times for each window.

use crate::arch::hints::{IS_MICROCONTROLLER, keep_rolled};
use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::Order;
use crate::arch::portable::dense::unit_value;

/// The bytes of codes that a host's vector instructions take at once.
const LANES: usize = 8;
/// The longest row of a unit that the fast way takes.
const MOST_ROW_BYTES: usize = 128;

/// Fills `column`, one value for each unit, from `features`, whose sum is `total`.
#[inline(always)]
pub(crate) fn column(dense: &Dense<'_>, features: &[u8], total: u32, column: &mut [u8]) {
    let row_bits = dense.shape.features * dense.shape.bits;
    let has_short_rows = row_bits.is_multiple_of(8) && row_bits <= 8 * MOST_ROW_BYTES;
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
    let mut planes = [[0_u16; MOST_ROW_BYTES]; PER_BYTE];
    let groups = features.as_chunks::<PER_BYTE>().0;
    for (place, plane) in planes.iter_mut().enumerate() {
        for (value, group) in plane.iter_mut().zip(groups) {
            *value = group[place].into();
        }
    }
    let row_bytes = groups.len();
    let offset = dense.code_offset(total);
    for (unit, value) in column.iter_mut().enumerate() {
        // The codes that follow a row fill its last vector, and meet zeros. The last row has none.
        let codes = &dense.weights[unit * row_bytes..];
        let sum = dot(&codes[..row_bytes.next_multiple_of(LANES).min(codes.len())], &planes);
        *value = dense.activate((sum as i32).wrapping_sub(offset), dense.word(unit));
    }
}

/// One plain loop of unknown length, which is all that opt-level 2 turns into vector code.
#[inline(always)]
fn dot<const PER_BYTE: usize>(codes: &[u8], planes: &[[u16; MOST_ROW_BYTES]; PER_BYTE]) -> u32 {
    let bits = 8 / PER_BYTE;
    let mask = u16::from(u8::MAX >> (8 - bits));
    let mut sum = 0_u32;
    for at in 0..codes.len().min(MOST_ROW_BYTES) {
        // The products of one byte's codes fit 16 bits together.
        let mut products = 0_u16;
        let mut place = 0;
        while place < PER_BYTE {
            let code = (u16::from(codes[at]) >> (place * bits)) & mask;
            products = products.wrapping_add(code.wrapping_mul(planes[place][at]));
            place += 1;
        }
        sum = sum.wrapping_add(products.into());
    }
    sum
}
