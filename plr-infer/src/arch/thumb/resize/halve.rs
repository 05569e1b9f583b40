//! Calls `halve.s`.

use crate::arch::bugs::holds;
use crate::arch::portable::roots::ROOTS;

unsafe extern "C" {
    fn plr_infer_halve(raw: *const u8, width: usize, out: *mut u8, end: *mut u8, _: &[u8; 256]);
    fn plr_infer_halve_roots(_: *const u8, width: usize, _: *mut u8, end: *mut u8, _: &[u8; 256]);
}

#[inline(always)]
pub(in crate::arch::thumb) fn picture(raw: &[u8], width: usize, gamma: bool, out: &mut [u8]) {
    let has_rows = width > 0 && !out.is_empty() && out.len().is_multiple_of(width);
    if holds(has_rows && width.is_multiple_of(2) && raw.len() / 4 == out.len()) {
        let halve = if gamma { plr_infer_halve_roots } else { plr_infer_halve };
        let out = out.as_mut_ptr_range();
        // SAFETY: `out` holds whole rows of pairs, at least one, and `raw` four pixels for each.
        unsafe { halve(raw.as_ptr(), width, out.start, out.end, &ROOTS) };
    }
}
