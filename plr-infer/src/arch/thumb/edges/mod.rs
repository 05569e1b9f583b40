//! Calls the assembly that pools gradients and takes the roots of their levels.

#[cfg(thumb = "mve")]
pub(super) mod helium;

use crate::arch::bugs::holds;
use crate::arch::operands::edges::{EdgeRow, Sums};
use crate::arch::portable::roots::{ROOTS, are_whole_cells};

/// The last argument of the assembly that pools a row.
#[repr(C)]
struct Pooling {
    columns: *const u32,
    sums: *mut Sums,
    weights: [u32; 2],
    /// Where the table's entries for the cells end.
    cells_end: *const u8,
    #[cfg(thumb = "mve")]
    width: usize,
}

unsafe extern "C" {
    fn plr_infer_pool_row_4(below: *const u8, above: *mut u8, middle: *const u8, _: &Pooling);
    fn plr_infer_pool_row_8(below: *const u8, above: *mut u8, middle: *const u8, _: &Pooling);
    fn plr_infer_roots(_: *mut u16, end: *mut u16, _: u32, _: &[u8; 256], _: usize, _: u32);
}

#[inline(always)]
pub(super) fn pool_row<const DIRECTIONS: usize>(row: EdgeRow<'_>) {
    const { assert!(matches!(DIRECTIONS, 4 | 8)) };
    if !holds(row.fits(DIRECTIONS)) {
        return;
    }
    let pool = if DIRECTIONS == 4 { plr_infer_pool_row_4 } else { plr_infer_pool_row_8 };
    let EdgeRow { above, middle, below, columns, sums, weights } = row;
    let table = columns.table.as_ptr_range();
    let pooling = Pooling {
        columns: table.start,
        #[cfg(not(thumb = "mve"))]
        cells_end: table.end.cast(),
        #[cfg(thumb = "mve")]
        cells_end: table.start.cast::<u8>().wrapping_add(sums.len() / DIRECTIONS * 2),
        sums: sums.as_mut_ptr(),
        weights,
        #[cfg(thumb = "mve")]
        width: columns.width,
    };
    // SAFETY: the table lists at least one column, and `fits` found the rows long enough for its
    // columns and the sums for its cells.
    unsafe { pool(below.as_ptr(), above.as_mut_ptr().add(1), middle.as_ptr(), &pooling) };
}

#[inline(always)]
pub(super) fn roots(levels: &mut [u16], gain: u32, cell_levels: usize, floor: u32) {
    if holds(!levels.is_empty() && are_whole_cells(levels, cell_levels)) {
        let levels = levels.as_mut_ptr_range();
        // SAFETY: the levels are whole cells, at least one.
        unsafe { plr_infer_roots(levels.start, levels.end, gain, &ROOTS, cell_levels, floor) };
    }
}
