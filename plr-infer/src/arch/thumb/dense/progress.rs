//! What the drivers of all cores share: the way through W, and the assembly that reads it.

use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::Order;

/// The order that this core's assembly reads.
pub(in crate::arch::thumb) const ORDER: Order = if cfg!(thumb = "mve") {
    Order::Helium
} else if cfg!(thumb = "dsp") {
    Order::Dsp
} else {
    Order::Pairs
};

/// The features, and how far W has been read. `dense` is aligned and in [`ORDER`], and `features`
/// has its length.
pub(super) struct Progress<'a> {
    pub dense: &'a Dense<'a>,
    pub features: &'a [u8],
    /// The sum of the features.
    pub total: u32,
    /// The next group's tiles.
    pub tiles: *const u8,
    /// The next of the codes that lie side by side after all tiles, in bits from W's start.
    pub rest: usize,
}

/// Writes each of a group's units' Σ code·x over `count` features to `sums`, and returns the next
/// group's weights. `count` is a multiple of the order's step, above 0, and `total` is their sum.
pub(super) type Project = unsafe extern "C" fn(
    weights: *const u8,
    features: *const u8,
    count: usize,
    sums: *mut i32,
    total: u32,
) -> *const u8;

/// Names the assembly's [`Project`] for `$bits` and a group of `$units`.
macro_rules! project {
    ($bits:expr, $units:literal) => {
        match $bits {
            8 => project!(@ 8, $units),
            4 => project!(@ 4, $units),
            _ => project!(@ 2, $units),
        }
    };
    (@ $bits:literal, $units:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("plr_infer_project_", $bits, "_", $units)]
            fn project(_: *const u8, _: *const u8, _: usize, _: *mut i32, _: u32) -> *const u8;
        }
        project as $crate::arch::thumb::dense::progress::Project
    }};
}
pub(super) use project;

/// The sum of all `bytes`.
#[inline(always)]
pub(in crate::arch::thumb) fn total(bytes: &[u8]) -> u32 {
    unsafe extern "C" {
        fn plr_infer_total(bytes: *const u8, count: usize) -> u32;
    }
    // SAFETY: it reads just these bytes, and needs at least one.
    if bytes.is_empty() { 0 } else { unsafe { plr_infer_total(bytes.as_ptr(), bytes.len()) } }
}
