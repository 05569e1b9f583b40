//! The sums of one group of units, from its tiles in [`Order::Pairs`].
//!
//! Codes of 8 bits are loaded one by one. With fewer bits, a mask keeps one code in each half of a
//! word, so one multiplication serves a pair of units.

use crate::arch::bugs::OrBug;
use crate::arch::hints::keep_rolled;
use crate::arch::operands::order::Order;

pub(super) const ORDER: Order = Order::Pairs;

/// The products of a byte and a code of 4 bits that half a word can hold.
const LANE_CAPACITY: usize = 16;

/// Repeats `$body` for each `$index` below `$count`, which is a constant of at most 16. The
/// compiler would unroll a loop at some opt-levels only.
macro_rules! unrolled {
    ($index:ident in $count:expr => $body:block) => {
        unrolled!($index, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident, $count:expr, $body:block, $($value:literal)*) => {$({
        let $index: usize = $value;
        if const { $value < $count } $body
    })*};
}

/// Adds Σ code·x to the sum of each of `UNITS`. `features` fill whole tiles, which are `words`.
#[inline(never)]
pub(super) fn add<const BITS: usize, const UNITS: usize>(
    words: &[u32],
    features: &[u8],
    sums: &mut [u32; UNITS],
) {
    // A round takes at least eight features, or for 8 bits four. Single tiles take what is left.
    let tile = const { tile_features(BITS, UNITS) };
    let done = match const { BITS == 8 } {
        true => rounds::<BITS, UNITS, 4>(words, features, sums),
        false if tile <= 8 => rounds::<BITS, UNITS, 8>(words, features, sums),
        false => rounds::<BITS, UNITS, 16>(words, features, sums),
    };
    let words = words.get(done * UNITS * BITS / 32..).or_bug();
    let features = features.get(done..).or_bug();
    match tile {
        1 => rounds::<BITS, UNITS, 1>(words, features, sums),
        2 => rounds::<BITS, UNITS, 2>(words, features, sums),
        4 if BITS < 8 => rounds::<BITS, UNITS, 4>(words, features, sums),
        _ => 0,
    };
}

const fn tile_features(bits: usize, units: usize) -> usize {
    32_usize.div_ceil(bits * units)
}

/// Takes as many whole rounds of `ROUND` features as there are, and returns their features' number.
#[inline(always)]
fn rounds<const BITS: usize, const UNITS: usize, const ROUND: usize>(
    words: &[u32],
    features: &[u8],
    sums: &mut [u32; UNITS],
) -> usize {
    const { assert!(ROUND <= LANE_CAPACITY) };
    let features = features.as_chunks::<ROUND>().0;
    let mut kept = *sums;
    for (words, features) in words.chunks_exact((ROUND * UNITS * BITS / 32).max(1)).zip(features) {
        let mut lanes = [0; 4];
        unrolled!(feature in ROUND => {
            let x = features.get(feature).map_or(0, |&x| u32::from(x));
            add_feature::<BITS, UNITS>(words, feature, x, &mut kept, &mut lanes);
        });
        unrolled!(pair in if BITS < 8 { UNITS / 2 } else { 0 } => {
            let both = lanes.get(pair).copied().or_bug();
            add_to(&mut kept, 2 * pair, both & 0xFFFF);
            add_to(&mut kept, 2 * pair + 1, both >> 16);
        });
        keep_rolled();
    }
    *sums = kept;
    features.len() * ROUND
}

/// Adds the products of a round's `feature`, whose value is `x`, to `sums` or to `lanes`.
#[inline(always)]
fn add_feature<const BITS: usize, const UNITS: usize>(
    words: &[u32],
    feature: usize,
    x: u32,
    sums: &mut [u32; UNITS],
    lanes: &mut [u32; 4],
) {
    let top_code = const { (1 << BITS) - 1 };
    let word = |at: usize| words.get(at).copied().or_bug();
    if UNITS == 1 {
        let bit = feature * BITS;
        add_to(sums, 0, (word(bit / 32) >> (bit % 32) & top_code) * x);
    }
    unrolled!(pair in UNITS / 2 => {
        let used = (feature * (UNITS / 2) + pair) * BITS;
        let shift = 16 - BITS - used % 16;
        if BITS == 8 {
            let bytes: &[u8] = bytemuck::try_cast_slice(words).or_bug();
            let code = |half: usize| bytes.get(used / 16 * 4 + half * 2 + shift / 8).copied().or_bug();
            add_to(sums, 2 * pair, u32::from(code(0)) * x);
            add_to(sums, 2 * pair + 1, u32::from(code(1)) * x);
        } else {
            add_to(lanes, pair, (word(used / 16) >> shift & (top_code * 0x0001_0001)) * x);
        }
    });
}

#[inline(always)]
fn add_to(sums: &mut [u32], at: usize, product: u32) {
    if let Some(sum) = sums.get_mut(at) {
        *sum = sum.wrapping_add(product);
        // Left to itself, the compiler makes all products first, and runs out of registers.
        // SAFETY: the assembly is empty.
        #[allow(unsafe_code)]
        unsafe {
            core::arch::asm!("/* {} */", inout(reg) * sum, options(nostack));
        }
    }
}
